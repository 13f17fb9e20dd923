-- How few utterances make up $share of the change from $baseline to $candidate, taking those that
-- changed most first, whichever way.
with changes as (
    select position, _sum(points) as points, sum(candidate_errors - baseline_errors) as errors
    from _parts_of_change($baseline, $candidate)
    group by position
),

running as (
    select
        errors,
        row_number() over largest as taken,
        sum(points::decimal(38, 24)) over () as whole,
        (sum(points::decimal(38, 24)) over largest)::double as reached
    from changes
    window largest as (order by abs(points) desc, position)
)

select
    min(taken) filter (reached / whole >= $share) as utterances,
    arg_min(reached, taken) filter (reached / whole >= $share) as difference,
    count(*) as of_utterances,
    count(*) filter (errors > 0) as worse,
    count(*) filter (errors < 0) as better,
    arg_min(reached, taken) as largest
from running
