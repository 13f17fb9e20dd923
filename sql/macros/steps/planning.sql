-- What a pilot tells about the sample that a comparison needs.

-- How far the difference between two sides moves from one cluster to the next.
-- `source` has filter_id, slice, cluster_kind, cluster, baseline_errors, candidate_errors and size.
-- Gives one row per filter_id and slice: clusters, interval_unit, spread and df.
create or replace macro _spreads_of_differences(source) as table
with _difference_cells as (
    select
        filter_id, slice, 1 as side, 1 as stratum, 1 as weight, cluster_kind, cluster,
        sum(candidate_errors - baseline_errors)::bigint as errors,
        sum(size)::bigint as size,
        sum(abs(candidate_errors - baseline_errors))::bigint as events,
        _moments(candidate_errors - baseline_errors, size) as moments
    from query_table(source)
    group by filter_id, slice, cluster_kind, cluster
)

select filter_id, slice, clusters, interval_unit, se * sqrt(clusters) as spread, df
from _jackknife('_difference_cells');
