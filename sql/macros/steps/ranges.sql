-- Numbers cut into ranges, and the names of those ranges. A name such as `2-5 s` is also the
-- range's code: settings protect a range by it, and report/labels.py words it in other languages.

-- Which of the ranges between rising edges holds x, from 0, and what that range is called.
create or replace macro _range_place(x, edges) as
case when x is not null then len(list_filter(edges, lambda edge: edge <= x)) end;

create or replace macro _numeral(x) as printf('%.10g', x::double);

create or replace macro _range_name(place, edges, unit) as case
    when place is null then '(not given)'
    when place = 0 then 'under ' || _numeral(edges[1]) || unit
    when place = len(edges) then _numeral(edges[place]) || unit || ' or more'
    else _numeral(edges[place]) || case when edges[1] < 0 then ' to ' else '-' end || _numeral(edges[place + 1]) || unit
end;

-- The views' own buckets, which no setting moves.
create or replace macro _duration_bucket(seconds) as case
    when seconds < 2 then 'under 2 s'
    when seconds < 5 then '2-5 s'
    when seconds < 15 then '5-15 s'
    when seconds >= 15 then '15 s or more'
    else '(not given)'
end;

-- A value as a number. A code with a leading zero is a label.
create or replace macro _as_number(value) as case
    when not regexp_matches(value, '^0[0-9]') and isfinite(try_cast(value as double)) then try_cast(value as double)
end;

-- Where to cut each attribute that is a number nine times in ten and has more than eight values:
-- near its quartiles, or those of its distinct values if one value fills the middle.
create or replace macro _cuts(source) as table
with _quartiles as (
    select
        name,
        min(number) as least_number,
        quantile_disc(number, [0.25, 0.5, 0.75]) as usual,
        case when usual[1] < usual[3] then usual else quantile_disc(distinct number, [0.25, 0.5, 0.75]) end as quartiles
    from (select name, value, _as_number(value) as number from query_table(source))
    group by name
    having count(number) >= 0.9 * count(value) and count(distinct number) > 8
),

_rounded as (
    select name, least_number, quartiles, -floor(log10((quartiles[3] - quartiles[1]) / 4))::integer as digits
    from _quartiles
)

select
    name,
    list_sort(list_distinct(list_filter(
        list_transform(quartiles, lambda cut: round(cut, digits) + 0), lambda cut: cut > least_number
    ))) as cuts
from _rounded
where len(cuts) > 0;
