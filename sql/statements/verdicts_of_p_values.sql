-- The adjusted p value and the verdict of each row of a comparison, from p values found elsewhere.
-- $1 are the p values, $2 the differences and $3 the floors.
with tests as (
    select
        unnest(range(len($1))) as place,
        unnest($1::double[]) as p_value,
        unnest($2::double[]) as difference,
        unnest($3::double[]) as floor
),

in_families as (select *, _family(place::varchar, count(*) over (), 2) as family from tests)

select p_value, verdict from _verdicts('in_families') order by place
