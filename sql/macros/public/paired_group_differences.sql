-- The rows of paired_differences for each group, with the languages pooled.
--   place: The order of a range, from 0; NULL for other values.
--   size: The group's words, or its characters or phonemes if the metric is cer or per.
create or replace macro paired_group_differences(old_id, new_id, wanted, edges) as table
with _the_pair as (from _pair(old_id, new_id)),

_failures as materialized (from _untranscribed([old_id, new_id])),

_counts as not materialized (
    select counts.*, {'dimension': dimension, 'value': value, 'place': place} as slice, 1 as stratum, 1 as weight
    from _compared_counts(old_id, new_id) as counts
    inner join _groups(new_id, wanted, edges) using (position)
    where metric = (select metric from _metrics_of(old_id, new_id) where language is null)
),

_sums as materialized (from _sums_by_failure('_counts', '_failures')),

_tests as (
    select unnest(slice), *, struct_extract(slice, 'dimension') as family, null::double as floor
    from _differences_of_sums('_sums') left join _transcribed_rates('_sums') using (baseline_id, candidate_id, slice)
)

select
    dimension, value, metric, baseline, candidate, difference, low, high, p_value,
    case
        when not is_alike then 'not_comparable'
        else _unless_reversed(verdict, difference, transcribed_difference, noise)
    end as verdict,
    clusters, interval_unit, size, place, baseline_where_transcribed, candidate_where_transcribed
from _verdicts('_tests') cross join _the_pair
order by dimension, place, size desc, value;
