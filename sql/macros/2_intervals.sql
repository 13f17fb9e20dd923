-- For analysts: a rate with its 95% speaker interval on any grouping.
-- `source` names a table, view or CTE with the columns slice, speaker, errors and words.
create or replace macro speaker_intervals(source) as table
with speakers as (
    select slice, sum(errors)::bigint as errors, sum(words)::bigint as words
    from query_table(source)
    group by slice, speaker
),

shifted as (
    select *, _shift(errors, words, sum(errors) over whole, sum(words) over whole) as shift
    from speakers
    window whole as (partition by slice)
),

pooled as (
    select
        slice,
        count(*) as speakers,
        sum(errors)::bigint as all_errors,
        sum(words)::bigint as all_words,
        _ratio(sum(errors), sum(words)) as rate,
        _rate_se(errors, words, shift) as se,
        _df(words) as df
    from shifted
    group by slice
)

select
    slice,
    speakers,
    all_errors as errors,
    all_words as words,
    rate,
    _rate_low(rate, se, df) as low,
    _rate_high(rate, se, df, all_words) as high
from pooled;

-- A share of things that went well, with an interval inside 0 to 1.
-- `source` has one row per thing: owner_id, slice, cluster, cluster_kind and hit.
create or replace macro _shares(source) as table
with clusters as (
    select owner_id, slice, cluster_kind, count(*) filter (hit) as hits, count(*) as size
    from query_table(source)
    group by owner_id, slice, cluster_kind, cluster
),

shifted as (
    select *, _shift(hits, size, sum(hits) over whole, sum(size) over whole) as shift
    from clusters
    window whole as (partition by owner_id, slice)
),

pooled as (
    select
        owner_id,
        slice,
        count(*) as clusters,
        _interval_unit(cluster_kind) as interval_unit,
        sum(hits)::bigint as all_hits,
        sum(size)::bigint as all_size,
        _ratio(sum(hits), sum(size)) as share,
        _jackknife(shift, size, 0) as se,
        _df(size) as df
    from shifted
    group by owner_id, slice
),

-- With no variation to measure the clustering by, each cluster counts as one observation.
effective as (
    select
        *,
        case
            when se is null then null
            when share in (0, 1) then pow(1.96, 2) / (df + 1)
            else pow(_t975(df), 2) * greatest(1 / all_size, se * se / (share * (1 - share)))
        end as pull
    from pooled
)

select
    owner_id,
    slice,
    clusters,
    interval_unit,
    all_hits as hits,
    all_size as size,
    share,
    case when pull is not null then least(share, _wilson(share, pull, -1)) end as low,
    case when pull is not null then greatest(share, _wilson(share, pull, 1)) end as high
from effective;
