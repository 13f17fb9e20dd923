-- For each row of a comparison that has runaways: how many, and both rates on the other utterances.
with counts as (
    select *, position in (
        select position from steps.runaway_utterances where scoring_id in ($baseline, $candidate) and runs_away
    ) as runs_away
    from _scoped_counts($baseline, $candidate)
),

calm as (from counts where not runs_away),

counted as (select slice, count(distinct position) as runaways from counts where runs_away group by slice)

select
    slice.scope,
    slice.language,
    runaways,
    baseline as baseline_without_runaways,
    candidate as candidate_without_runaways
from _mean_differences('calm') inner join counted using (slice)
