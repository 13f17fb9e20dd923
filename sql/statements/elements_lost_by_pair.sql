-- The counts behind the last row of paired_element_differences.
with _the_pair as (from _pair($baseline, $candidate)),

_all_elements as (from _paired_elements('_the_pair'))

select
    count(*) as elements,
    coalesce(list_sort(list(distinct element_type)), []) as element_types,
    coalesce(sum(baseline_errors), 0)::bigint as baseline_lost,
    coalesce(sum(candidate_errors), 0)::bigint as candidate_lost
from _where_covered('_all_elements', $baseline, $candidate)
