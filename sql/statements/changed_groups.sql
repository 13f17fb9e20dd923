-- The languages and groups that moved further in $direction (1 or -1) than the whole sample did,
-- the largest part of the change first.
with changes as materialized (from _parts_of_change($baseline, $candidate)),

grouped as materialized (
    select null::varchar as dimension, null::varchar as value, * from changes
    union all
    select 'language', language, * from changes
    union all
    select dimension, value, changes.*
    from changes inner join _groups($candidate, $dimensions, $edges) using (position)
    where is_given
)

select dimension, value, share, difference, p_value
from _uneven_changes('grouped')
inner join (select dimension, value, _sum(points) as difference from grouped group by all) using (dimension, value)
where p_value < 0.05 and direction = $direction
order by difference * $direction desc, share, dimension, value
