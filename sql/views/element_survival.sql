-- One row per scoring and unit (utterance, and call where recordings are named): the share of
-- units with decisive elements in which every element is intact.
with placed as (
    select
        results.*,
        unnest([
            {'unit': 'utterance', 'name': utterances.id}, {'unit': 'call', 'name': utterances.recording}
        ]) as place
    from steps.all_scorings as scorings
    inner join base.element_results as results on scorings.scoring_id = results.scoring_id
    inner join base.utterances as utterances
        on scorings.test_set_id = utterances.test_set_id and results.position = utterances.position
    where results.outcome != 'unspoken'
),

-- A unit with several speakers is a cluster of its own.
units as (
    select
        scoring_id as filter_id,
        struct_extract(place, 'unit') as slice,
        case when count(distinct cluster) = 1 then min(cluster) else struct_extract(place, 'name') end as unit_cluster,
        case when count(distinct cluster) = 1 then min(cluster_kind) else 'recording' end as unit_kind,
        bool_and(outcome = 'intact') as hit
    from placed
    where struct_extract(place, 'name') is not null
    group by scoring_id, place
),

clustered as (select filter_id, slice, unit_cluster as cluster, unit_kind as cluster_kind, hit from units)

select
    scoring_columns.*,
    shares.slice as unit,
    shares.size as units,
    shares.hits as survived,
    shares.share as survival_rate,
    shares.low as survival_rate_low,
    shares.high as survival_rate_high,
    shares.interval_unit
from steps.scoring_columns
inner join _shares('clustered') as shares on scoring_columns.scoring_id = shares.filter_id
