-- Groups of utterances: by duration, by an attribute, or by two of those crossed.
-- `wanted` lists dimensions, such as ['duration', 'accent', 'gender × accent'], and `edges` the
-- seconds at which durations are cut.

-- One row per utterance (position) and dimension, with its value. `place` orders ranges, and is NULL
-- for other values. `is_given` is false where the utterance lacks an attribute.
create or replace macro _groups(of_id, wanted, edges) as table
with _asked as (
    select dimension, split_part(dimension, ' × ', 1) as first_name, split_part(dimension, ' × ', 2) as second_name
    from (select distinct unnest(wanted::varchar[]) as dimension)
),

_values as (
    select position, name, value from steps.scoring_attributes
    where scoring_id = of_id and name in (select unnest([first_name, second_name]) from _asked)
),

_placed as (
    select position, name, value, cuts, '' as unit,
        case when cuts is not null then _range_place(_as_number(value), cuts) end as place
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
    first_label.position,
    dimension,
    concat_ws(' × ', first_label.value, second_label.value) as value,
    case when second_name = '' then first_label.place end as place,
    first_label.value != '(not given)' and second_label.value is distinct from '(not given)' as is_given
from _asked
inner join _labels as first_label on first_name = first_label.name
left join _labels as second_label on second_name = second_label.name and first_label.position = second_label.position;

-- The rows of slice_scores and of group_scores: each group in each language, and in all of them.
-- `source` has rows of base.counts, each with a dimension, a value and a place.
create or replace macro _group_totals(source) as table
with _in_each_language as not materialized (
    select {'language': unnest([null, language]), 'dimension': dimension, 'value': value, 'place': place} as slice, *
    from query_table(source)
)

select
    scoring_columns.*,
    totals.* exclude (scoring_id),
    _ratio(words, sum(words) over (partition by scoring_columns.scoring_id, dimension, language)) as word_share
from steps.scoring_columns
inner join (select unnest(slice), * exclude (slice) from _slice_totals('_in_each_language')) as totals
    on scoring_columns.scoring_id = totals.scoring_id;
