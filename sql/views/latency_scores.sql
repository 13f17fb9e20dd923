-- One row per run and language that has latencies and durations. The real-time factor is an
-- utterance's latency over its duration: at 0.1, a minute of audio takes six seconds.
--   language: The language tag; NULL pools all languages.
--   timed_utterances: Utterances with a latency and a duration above zero.
--   rtf_median: The median real-time factor.
--   rtf_p90: The real-time factor that nine utterances in ten stay under.
select heads.*, latencies.* exclude (scoring_id)
from _heads() as heads
inner join _latencies() as latencies on heads.scoring_id = latencies.scoring_id
where heads.is_primary
