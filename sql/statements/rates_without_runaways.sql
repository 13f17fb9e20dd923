-- For each row of a comparison that has runaways: how many, and both rates on the other utterances.
-- With a $traffic_mix, the micro row is weighted by it.
with mixes as (select $candidate as scoring_id, $traffic_mix::varchar as mix),

scoped as (
    select counts.* replace (
        case when is_weighted then declared.stratum else counts.stratum end as stratum,
        case when is_weighted then declared.weight else counts.weight end as weight
    )
    from (select *, slice.scope = 'micro' and $traffic_mix is not null as is_weighted from _scoped_counts($baseline, $candidate)) as counts
    left join _mix_strata('mixes') as declared using (language)
),

counts as (
    select *, position in (
        select position from steps.runaway_utterances where scoring_id in ($baseline, $candidate) and runs_away
    ) as runs_away
    from scoped where weight > 0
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
