-- Each group's rate minus that of the largest group in the same language. A row
-- without a language averages one such gap over the languages.
--   against: The largest group, which is subtracted.
--   against_rate: That group's rate.
--   difference: rate minus against_rate.
--   place: The order of a range, from 0; NULL for other values.
create or replace macro group_gaps(of_id, wanted, edges) as table
with _labelled as (
    select
        {'dimension': dimension, 'metric': metric} as filter_id, language, {'value': value, 'place': place} as value,
        cluster_kind, cluster, errors, size
    from steps.metric_counts
    inner join steps.primary_metrics using (scoring_id, language, metric)
    inner join _groups(of_id, wanted, edges) using (position)
    where scoring_id = of_id and is_given
),

-- One dimension's gaps are read together, in all languages.
_tests as (
    select
        unnest(filter_id),
        unnest(value),
        * exclude (value) replace (struct_extract(against, 'value') as against),
        struct_extract(filter_id, 'dimension') as family,
        null::double as floor
    from _gaps('_labelled')
)

select
    dimension, language, metric, value, against, rate, against_rate, difference, low, high, p_value, verdict,
    clusters, interval_unit, place
from _verdicts('_tests')
order by dimension, language nulls first, metric, place, value;
