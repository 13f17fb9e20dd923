-- Groups of utterances: by duration, by an attribute, or by two of those crossed.
-- `wanted` lists dimensions, such as ['duration', 'accent', 'gender × accent'], and `edges` the
-- seconds at which durations are cut.

-- A value as a number. A code with a leading zero is a label.
create or replace macro _number(value) as case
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
    from (select name, value, _number(value) as number from query_table(source))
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

-- One row per utterance and dimension. `place` orders ranges, and is NULL for other values.
create or replace macro _groups(of_id, wanted, edges) as table
with _asked as (
    select dimension, split_part(dimension, ' × ', 1) as first_name, split_part(dimension, ' × ', 2) as second_name
    from (select distinct unnest(wanted::varchar[]) as dimension)
),

_values as (
    select position, name, value from _attributes()
    where scoring_id = of_id and name in (select unnest([first_name, second_name]) from _asked)
),

_placed as (
    select position, name, value, cuts, '' as unit,
        case when cuts is not null then _range_place(_number(value), cuts) end as place
    from _values left join _cuts('_values') using (name)
    union all
    select position, 'duration', null, edges::double[], ' s', _range_place(duration, edges::double[])
    from base.counts
    where scoring_id = of_id and opens_utterance
),

_labels as (
    select position, name, place,
        case when place is null then coalesce(value, '(not given)') else _range_name(place, cuts, unit) end as value
    from _placed
)

select
    one.position,
    dimension,
    concat_ws(' × ', one.value, other.value) as value,
    case when second_name = '' then one.place end as place,
    one.value != '(not given)' and other.value is distinct from '(not given)' as is_given
from _asked
inner join _labels as one on first_name = one.name
left join _labels as other on second_name = other.name and one.position = other.position;

-- For analysts: slice_scores, with numeric attributes in ranges and with attributes crossed.
create or replace macro group_scores(of_id, wanted, edges) as table
with _grouped as (
    select
        {'language': unnest([null, language]), 'dimension': dimension, 'value': value, 'place': place} as slice,
        counts.*
    from base.counts as counts inner join _groups(of_id, wanted, edges) using (position)
    where scoring_id = of_id
)

select
    heads.*,
    measures.* exclude (scoring_id),
    _ratio(words, sum(words) over (partition by dimension, language)) as word_share
from _heads() as heads
inner join (select unnest(slice), * exclude (slice) from _measures('_grouped')) as measures using (scoring_id);

-- The gaps to test. `source` has the cells of single groups, whose slices hold language and value.
-- In each language, every group is set against the largest. Where two groups meet in several
-- languages, a slice without a language averages their gaps, each weighted by how much it can tell.
create or replace macro _contrasts(source) as table
with _alone as (
    select owner_id, unnest(slice), size, clusters, df, se * sqrt(df + 1) as deviation
    from _jackknife(source) where size > 0
),

_totalled as (select *, sum(size) over (partition by owner_id, value) as all_size from _alone),

_rivals as (
    select
        * replace (first_value(deviation) over largest as deviation, first_value(df) over largest as df),
        first_value(value) over largest as against,
        least(clusters, first_value(clusters) over largest) as fewest,
        1 / (1 / size + 1 / first_value(size) over largest) as weight,
        first_value(value) over (partition by owner_id order by all_size desc, value) as top
    from _totalled
    window largest as (partition by owner_id, language order by size desc, value)
    qualify value != against
),

-- The whole sample's largest group is always the one subtracted, so that signs agree between languages.
_turned as (
    select
        *,
        case when value = top then against else value end as one,
        case when value = top then value else against end as other
    from _rivals
)

select owner_id, {'language': language, 'value': one, 'against': other} as slice, language, weight, deviation, df, fewest
from _turned
union all
select owner_id, {'language': null, 'value': one, 'against': other} as slice, language, weight, deviation, df, fewest
from _turned
where other = top and fewest > 1 and deviation is not null
qualify count(*) over (partition by owner_id, slice) > 1;

-- Those gaps, tested. `source` has owner_id, language, value, cluster_kind, cluster, errors and size.
-- A few speakers who happen to be alike would seem to differ from everyone else. So the standard
-- error is at least what it would be if the group's speakers varied as the largest group's do.
create or replace macro _gaps(source) as table
with _group_cells as (
    select
        owner_id, {'language': language, 'value': value} as slice, 1 as side, language as stratum, 1 as weight,
        cluster_kind, cluster, sum(errors)::bigint as errors, sum(size)::bigint as size, sum(errors)::bigint as events,
        _moments(errors, size) as moments
    from query_table(source)
    group by owner_id, language, value, cluster_kind, cluster
),

_wanted as (from _contrasts('_group_cells')),

_gap_cells as (
    select cells.* replace (gaps.slice as slice, sides.side as side, gaps.weight as weight)
    from _wanted as gaps
    cross join (values (1), (-1)) as sides (side)
    inner join _group_cells as cells on gaps.owner_id = cells.owner_id and cells.slice = {
        'language': gaps.language,
        'value': case when sides.side = 1 then gaps.slice.value else gaps.slice.against end
    }
),

_largest as (
    select
        owner_id,
        slice,
        _sum(weight * deviation * deviation) / _sum(weight) as variance,
        _sum(df) as largest_df,
        sum(fewest)::bigint as fewest
    from _wanted
    group by owner_id, slice
),

_tested as (
    select
        *,
        round(first_side - second_side, 14) + 0 as difference,
        case when se + variance is not null then greatest(se, sqrt(variance * imbalance) / weights) end as gap_se,
        2 / (1 / df + 1 / largest_df) as gap_df
    from _jackknife('_gap_cells') inner join _largest using (owner_id, slice)
)

select
    owner_id,
    unnest(slice),
    first_side as rate,
    second_side as against_rate,
    difference,
    difference - _t975(gap_df) * gap_se as low,
    difference + _t975(gap_df) * gap_se as high,
    _p_value(difference, gap_se, gap_df) as p_value,
    fewest as clusters,
    interval_unit
from _tested;

-- For analysts: each group's rate minus that of the largest group in the same language. A row
-- without a language averages one such gap over the languages.
create or replace macro group_gaps(of_id, wanted, edges) as table
with _labelled as (
    select
        {'dimension': dimension, 'metric': metric} as owner_id, language, {'value': value, 'place': place} as value,
        cluster_kind, cluster, errors, size
    from _metric_counts()
    inner join _metrics() using (scoring_id, language, metric)
    inner join _groups(of_id, wanted, edges) using (position)
    where scoring_id = of_id and is_given
),

-- One dimension's gaps are read together, in all languages.
_tests as (
    select
        unnest(owner_id),
        unnest(value),
        * exclude (value) replace (struct_extract(against, 'value') as against),
        struct_extract(owner_id, 'dimension') as family,
        null::double as floor
    from _gaps('_labelled')
)

select
    dimension, language, metric, value, against, rate, against_rate, difference, low, high, p_value, verdict,
    clusters, interval_unit, place
from _judged('_tests')
order by dimension, language nulls first, metric, place, value;

-- For analysts: paired_differences for each group, with the languages pooled.
create or replace macro paired_group_differences(old_id, new_id, wanted, edges) as table
with _the_pair as (from _pair(old_id, new_id)),

_counts as materialized (
    select counts.*, {'dimension': dimension, 'value': value, 'place': place} as slice, 1 as stratum, 1 as weight
    from _compared_counts(old_id, new_id) as counts
    inner join _groups(new_id, wanted, edges) using (position)
    where metric = (select metric from _metrics() where scoring_id = new_id and language is null)
),

_tests as (
    select unnest(slice), *, struct_extract(slice, 'dimension') as family, null::double as floor
    from _differences('_counts') left join _transcribed_rates('_counts', [old_id, new_id]) using (baseline_id, candidate_id, slice)
)

select
    dimension, value, metric, baseline, candidate, difference, low, high, p_value,
    case
        when not is_alike then 'not_comparable'
        when _is_reversed(verdict, difference, transcribed_difference, noise) then 'unsettled'
        else verdict
    end as verdict,
    clusters, interval_unit, size, place, baseline_where_transcribed, candidate_where_transcribed
from _judged('_tests') cross join _the_pair
order by dimension, place, size desc, value;
