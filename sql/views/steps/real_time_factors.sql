-- One row per scoring and language that has latencies and durations. A NULL language pools all.
-- A request that failed comes back at once, which says nothing of the system's speed.
with timed as (
    select scoring_id, unnest([counts.language, null]) as language, latency / utterances.duration as rtf
    from steps.all_scorings
    inner join base.hypotheses using (run_id)
    inner join base.utterances as utterances using (test_set_id, position)
    inner join base.counts as counts using (scoring_id, position)
    where opens_utterance and latency is not null and utterances.duration > 0
        and hypothesis is not null and hypotheses.failed is not true
)

select
    scoring_id, language, count(*) as timed_utterances,
    quantile_cont(rtf, 0.5) as rtf_median, quantile_cont(rtf, 0.9) as rtf_p90
from timed
group by scoring_id, language
