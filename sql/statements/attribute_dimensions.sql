-- One row per attribute of $scoring: how many groups it makes, and what its values are like.
with labels as (from steps.scoring_attributes where scoring_id = $scoring)

select
    name,
    coalesce(len(cuts) + 1, count(distinct coalesce(value, ''))) as groups,
    coalesce(max(length(value)), 0) as longest,
    cuts is not null or count(value) = count(_as_number(value)) as is_numeric
from labels left join _cuts('labels') using (name)
group by name, cuts
order by name
