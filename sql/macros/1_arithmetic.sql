-- Macros whose names start with an underscore serve the views and may change between releases.

create or replace macro _ratio(part, whole) as part::double / nullif(whole, 0);

-- A sum of doubles depends on the order in which threads finish. A sum of decimals does not.
create or replace macro _exact(x) as x::decimal(38, 24);
create or replace macro _sum(x) as sum(_exact(x))::double;

-- The 97.5% point of Student's t for any df of at least 1. Its logarithm is fitted as a
-- polynomial in 1/df, with a relative error under 2e-8.
create or replace macro _t975(df) as exp(list_dot_product(
    [
        0.67292608762, 1.21036755356, 0.70745308638, 0.15447900487, -0.2536586605, 0.02061396687,
        -0.08182852834, 0.30758618894, -0.31126914455, 0.14022928314, -0.02480840224
    ]::double[],
    list_transform(range(11), lambda i: pow(coalesce(df, 1), -i))
));

-- Two-sided p value of Student's t. With t = sqrt(df) tan(angle) the density is a power of the
-- cosine, which the midpoint rule integrates well.
create or replace macro _angle_p(angle, df) as greatest(
    0,
    1 - 2 * exp(lgamma((df + 1) / 2) - lgamma(df / 2)) / sqrt(pi()) * angle
    * list_avg(list_transform(range(1000), lambda i: pow(cos(angle * (i + 0.5) / 1000), df - 1)))
);
create or replace macro _p_value(difference, se, df) as case
    when se is null then null
    when difference = 0 then 1
    else _angle_p(atan(abs(difference) / se / sqrt(df)), df)
end;

-- How far a rate moves when one cluster is left out.
create or replace macro _shift(errors, size, all_errors, all_size) as
_ratio(all_errors - errors, all_size - size) - _ratio(all_errors, all_size);

-- Aggregates over one row per cluster. Fewer than three clusters give no interval.
create or replace macro _jackknife(shift, size, smallest) as case
    when count(*) filter (size > 0) >= 3 and count(shift) = count(*)
        then greatest(sqrt((count(*) - 1) / count(*) * _sum(shift * shift)), smallest)
end;
create or replace macro _rate_se(errors, size, shift) as
_jackknife(shift, size, _ratio(sqrt(sum(errors)), sum(size)));
create or replace macro _df(size) as greatest(_ratio(pow(sum(size), 2), sum(size::hugeint * size)) - 1, 1);
create or replace macro _weighted_df(weight) as greatest(pow(_sum(weight), 2) / _sum(weight * weight) - 1, 1);

create or replace macro _rate_low(rate, se, df) as case
    when se is null then null
    when rate = 0 then 0
    else rate * exp(-_t975(df) * se / rate)
end;
-- The cap on the exponent only keeps a useless bound finite.
create or replace macro _rate_high(rate, se, df, size) as case
    when se is null then null
    when rate = 0 then 3.69 / size
    else rate * exp(least(_t975(df) * se / rate, 100))
end;

-- A Wilson bound, with the sample size cut down to what the clustering leaves of it.
create or replace macro _wilson(share, pull, side) as least(1, greatest(
    0, (share + pull / 2 + side * sqrt(pull * share * (1 - share) + pull * pull / 4)) / (1 + pull)
));

create or replace macro _duration_bucket(seconds) as case
    when seconds < 2 then 'under 2 s'
    when seconds < 5 then '2-5 s'
    when seconds < 15 then '5-15 s'
    when seconds >= 15 then '15 s or more'
    else '(not given)'
end;

-- One part dominates when it holds most of the whole, or a quarter and five times its even share.
create or replace macro _dominates(share, parts) as
parts > 1 and (share > 0.5 and share > 1.5 / parts or share > 0.25 and share > 5 / parts);

-- The weakest kind of cluster in a slice.
create or replace macro _interval_unit(cluster_kind) as case
    when bool_or(cluster_kind = 'utterance') then 'utterance'
    when bool_or(cluster_kind = 'recording') then 'recording'
    else 'speaker'
end;
