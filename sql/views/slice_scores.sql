-- One row per scoring, dimension, value and language. Rows whose language is NULL pool all
-- languages; the others cross the slice with one. Filter on language before summing.
--   language: The language tag; NULL pools all languages.
--   dimension: duration, or an attribute's name.
--   value: The duration bucket or the attribute's value; (not given) where there is none.
--   word_share: The fraction of the words of this dimension and language.
with labelled as not materialized (
    select 'duration' as dimension, _duration_bucket(duration) as value, *
    from base.counts
    -- A sample without durations has no duration slices.
    qualify count(duration) over (partition by scoring_id) > 0
    union all
    select attributes.name, coalesce(attributes.value, '(not given)'), counts.*
    from base.counts as counts
    inner join steps.scoring_attributes as attributes using (scoring_id, position)
),

unordered as not materialized (select *, null::bigint as place from labelled)

select * exclude (place) from _group_totals('unordered')
