-- One row per run and language that has latencies and durations. The real-time factor is an
-- utterance's latency over its duration: at 0.1, a minute of audio takes six seconds.
--   language: The language tag; NULL pools all languages.
select scoring_columns.*, latencies.* exclude (scoring_id)
from steps.scoring_columns
inner join steps.real_time_factors as latencies on scoring_columns.scoring_id = latencies.scoring_id
where scoring_columns.is_primary
