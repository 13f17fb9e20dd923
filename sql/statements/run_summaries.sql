-- The headline figures of some scorings ($1), with the gate's outcome, for `list` and `rescore`.
with gated as (
    select scoring_id, outcome as gate, outcome is null as lapsed from gate_standings
)

select
    scoring_id, scores.system, scores.version, scores.date, scores.test_set, revision,
    scores.language_mode, scores.custom_vocabulary, scores.normalizer, scores.is_primary,
    scores.signature, utterances, languages, primary_metric,
    micro_wer, macro_wer, micro_cer, macro_cer, notice,
    gate,
    coalesce(lapsed, false) as gate_lapsed,
    language_mode_stated,
    scores.system || '@' || scores.version in (
        select system || '@' || version from steps.versions_in_use
    ) as is_in_use
from run_scores as scores
inner join scorings using (scoring_id)
left join gated using (scoring_id)
where list_contains($1::integer[], scoring_id)
order by scores.system, scores.date, min(arrival) over (partition by run_id), arrival
