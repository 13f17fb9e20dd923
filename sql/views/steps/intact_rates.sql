-- One row per scoring, language and element type: how many decisive elements arrived intact.
-- A NULL language or type stands for all of them.
with spread as (
    select
        scoring_id as filter_id,
        unnest([
            {'language': language, 'element_type': element_type},
            {'language': language, 'element_type': null},
            {'language': null, 'element_type': element_type},
            {'language': null, 'element_type': null}
        ]) as slice,
        cluster,
        cluster_kind,
        outcome
    from base.element_results
),

spoken as (select *, outcome = 'intact' as hit from spread where outcome != 'unspoken'),

unspoken as (select filter_id, slice, count(*) as terms from spread where outcome = 'unspoken' group by all)

select
    filter_id as scoring_id,
    struct_extract(slice, 'language') as language,
    struct_extract(slice, 'element_type') as element_type,
    coalesce(size, 0) as elements,
    coalesce(hits, 0) as intact,
    share as intact_rate,
    low as intact_rate_low,
    high as intact_rate_high,
    interval_unit,
    clusters,
    coalesce(terms, 0) as unspoken
from _shares('spoken') full join unspoken using (filter_id, slice)
