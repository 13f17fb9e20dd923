-- The candidate minus the baseline in the share of decisive elements lost, by type and then in all.
create or replace macro paired_element_differences(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id)),

_failures as materialized (from _untranscribed([old_id, new_id])),

_all_elements as (from _paired_elements('_the_pair')),

_elements as materialized (
    select *, unnest([element_type, '']) as slice, 1 as stratum, 1 as weight
    from _where_covered('_all_elements', old_id, new_id)
),

_floors as (
    select slice, avg((human.outcome = 'lost')::integer) as floor
    from _elements
    inner join base.element_results as human using (position, element_type, text, occurrence)
    inner join steps.human_scorings as humans on human.scoring_id = humans.human_id
    where humans.scoring_id = new_id and human.outcome != 'unspoken'
    group by slice
),

_sums as materialized (from _sums_by_failure('_elements', '_failures')),

_tests as (
    select *, _family(slice, count(*) over (), 1) as family
    from _differences_of_sums('_sums') left join _floors using (slice)
    left join _transcribed_rates('_sums') using (baseline_id, candidate_id, slice)
)

-- A share cannot move by more than the whole.
select
    nullif(slice, '') as element_type,
    coalesce(element_type, 'All elements') as label,
    metric, baseline, candidate, difference,
    case when low < -1 then -1 else low end as low,
    case when high > 1 then 1 else high end as high,
    p_value,
    floor,
    case
        when not is_alike then 'not_comparable'
        else _unless_reversed(verdict, difference, transcribed_difference, noise)
    end as verdict,
    clusters,
    interval_unit,
    size as elements,
    baseline_where_transcribed,
    candidate_where_transcribed
from _verdicts('_tests') cross join _the_pair
order by element_type is null, elements desc, element_type;
