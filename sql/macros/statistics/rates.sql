-- Rates and shares with their 95% intervals. A source can have any number of rows per cluster.

-- The rates of the jackknife's cells. The cap on the exponent only keeps a useless bound finite.
-- Gives one row per filter_id and slice: rate, low, high, errors, size, df, clusters and interval_unit.
create or replace macro _rates_of_cells(source) as table
select
    filter_id, slice, clusters, interval_unit, errors, size, df,
    first_side as rate,
    case when rate > 0 then rate * exp(-margin / rate) when margin is not null then 0 end as low,
    case
        when margin is null then null
        when rate > 0 then rate * exp(least(margin / rate, 100))
        else 3.69 * per_error
    end as high
from (select *, _t975(df) * se as margin from _jackknife(source));

-- A weighted mean of strata's rates, such as the macro average.
-- `source` has filter_id, slice, stratum, weight, cluster_kind, cluster, errors and size.
create or replace macro _mean_rates(source) as table
with _rate_cells as (
    select
        filter_id, slice, 1 as side, stratum, weight::double as weight, cluster_kind, cluster,
        sum(errors)::bigint as errors, sum(size)::bigint as size, sum(errors)::bigint as events,
        _moments(errors, size) as moments
    from query_table(source)
    group by filter_id, slice, stratum, weight, cluster_kind, cluster
)

from _rates_of_cells('_rate_cells');

-- A pooled rate. `source` has filter_id, slice, cluster_kind, cluster, errors and size.
create or replace macro _rates(source) as table
with _one_stratum as (select *, 1 as stratum, 1 as weight from query_table(source))

select * replace (_ratio(errors, size) as rate) from _mean_rates('_one_stratum');

-- A share of things, with an interval inside 0 to 1.
-- `source` has one row per thing: filter_id, slice, cluster_kind, cluster and hit.
-- `is_rare` is for mishaps that are expected in a few things in a hundred at most.
-- Gives one row per filter_id and slice: share, low, high, hits, size, clusters and interval_unit.
create or replace macro _shares(source, is_rare := false) as table
with _share_cells as (
    select
        filter_id, slice, 1 as side, 1 as stratum, 1 as weight, cluster_kind, cluster,
        count(*) filter (hit) as errors, count(*) as size, 0 as events,
        _moments_of_one(count(*) filter (hit), count(*)) as moments
    from query_table(source)
    group by filter_id, slice, cluster_kind, cluster
),

-- With no variation to measure the clustering by, each cluster counts as one observation.
-- For a rare mishap that would give none a far higher bound than one, so each thing counts there.
_pulled as (
    select
        *,
        errors / size as share,
        case
            when se is null then null
            when share = 0 and is_rare then pow(_t975(df), 2) / size
            when share in (0, 1) then pow(1.96, 2) / (df + 1)
            else pow(_t975(df), 2) * greatest(1 / size, se * se / (share * (1 - share)))
        end as pull
    from _jackknife('_share_cells')
)

select
    filter_id, slice, clusters, interval_unit, errors as hits, size, share,
    case when pull is not null then least(share, _wilson(share, pull, -1)) end as low,
    case when pull is not null then greatest(share, _wilson(share, pull, 1)) end as high
from _pulled;
