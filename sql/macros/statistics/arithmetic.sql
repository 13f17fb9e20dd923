-- Division, exact sums and distributions. Nothing in this folder reads the store's tables.

-- A quotient, or NULL where there is nothing to divide by.
create or replace macro _ratio(part, whole) as part::double / nullif(whole, 0);

-- A sum of doubles depends on the order in which threads finish. A sum of whole numbers does not,
-- so each is scaled by 2^80 first. That is written as a constant, which is quicker to plan.
create or replace macro _sum(x) as sum((x * 1.2089258196146292e24)::hugeint)::double / 1.2089258196146292e24;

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

-- The share of the normal distribution above z, to within 1e-7 (Abramowitz and Stegun, 26.2.17).
create or replace macro _tail_series(t) as
t * (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));

create or replace macro _normal_tail(z) as
0.5 - sign(z) * (0.5 - exp(-z * z / 2) / sqrt(2 * pi()) * _tail_series(1 / (1 + 0.2316419 * abs(z))));

-- A Wilson bound, with the sample size cut down to what the clustering leaves of it.
create or replace macro _wilson(share, pull, side) as least(1, greatest(
    0, (share + pull / 2 + side * sqrt(pull * share * (1 - share) + pull * pull / 4)) / (1 + pull)
));

-- The weakest kind of cluster in a slice.
create or replace macro _interval_unit(cluster_kind) as case
    when bool_or(cluster_kind = 'block') then 'block'
    when bool_or(cluster_kind = 'utterance') then 'utterance'
    when bool_or(cluster_kind = 'group') then 'group'
    when bool_or(cluster_kind = 'recording') then 'recording'
    else 'speaker'
end;

-- The sums that tell how far single utterances scatter, where each has x of something in n.
create or replace macro _moments(x, n) as {
    'utterances': count(*),
    'x': sum(x::double),
    'xx': sum(x::double * x),
    'xn': sum(x::double * n),
    'nn': sum(n::double * n)
};


-- The same sums for a cluster that counts as one utterance.
create or replace macro _moments_of_one(x, n) as
{'utterances': 1, 'x': x::double, 'xx': x::double * x, 'xn': x::double * n, 'nn': n::double * n};
