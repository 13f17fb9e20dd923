-- For each row of a comparison that has runaways: how many, and both rates on the other utterances.
with counts as (
    select *, position in (
        select position from steps.runaway_utterances where scoring_id in ($baseline, $candidate) and runs_away
    ) as runs_away
    from _scoped_counts($baseline, $candidate)
),

counted as (select slice, count(distinct position) as runaways from counts where runs_away group by slice),

calm as (
    select
        slice, weight,
        _ratio(sum(baseline_errors), sum(baseline_size)) as baseline,
        _ratio(sum(candidate_errors), sum(candidate_size)) as candidate
    from counts where not runs_away
    group by slice, stratum, weight
    having baseline + candidate is not null
)

select
    slice.scope,
    slice.language,
    runaways,
    _sum(weight * baseline) / sum(weight) as baseline_without_runaways,
    _sum(weight * candidate) / sum(weight) as candidate_without_runaways
from calm inner join counted using (slice)
group by slice, runaways
