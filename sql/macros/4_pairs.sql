-- Paired differences, candidate minus baseline, leaving out one cluster from both at a time.
-- `source` has one row per thing scored twice: baseline_id, candidate_id, slice, metric, cluster,
-- cluster_kind, stratum, and errors and size for each side. A slice's rate is the plain mean of
-- its strata's rates: one stratum gives the pooled rate, one per language the macro average.
create or replace macro _differences(source) as table
with cells as (
    select
        baseline_id,
        candidate_id,
        slice,
        metric,
        stratum,
        cluster_kind,
        cluster,
        sum(baseline_errors)::bigint as b_errors,
        sum(baseline_size)::bigint as b_size,
        sum(candidate_errors)::bigint as c_errors,
        sum(candidate_size)::bigint as c_size,
        sum(abs(candidate_errors - baseline_errors))::bigint as changes
    from query_table(source)
    group by baseline_id, candidate_id, slice, metric, stratum, cluster_kind, cluster
),

totalled as (
    select
        *,
        sum(b_errors) over whole as all_b_errors,
        sum(b_size) over whole as all_b_size,
        sum(c_errors) over whole as all_c_errors,
        sum(c_size) over whole as all_c_size
    from cells
    window whole as (partition by baseline_id, candidate_id, slice, metric, stratum)
),

clusters as (
    select
        baseline_id,
        candidate_id,
        slice,
        metric,
        cluster_kind,
        sum(b_size) as size,
        _sum(b_errors / all_b_size) as b_rates,
        _sum(c_errors / all_c_size) as c_rates,
        _sum(c_errors / all_c_size - b_errors / all_b_size) as gap,
        _sum(b_size / all_b_size) as weight,
        _sum(changes / pow(all_b_size, 2)) as variance,
        case when bool_and(b_size < all_b_size and c_size < all_c_size) then _sum(
            _shift(c_errors, c_size, all_c_errors, all_c_size) - _shift(b_errors, b_size, all_b_errors, all_b_size)
        ) end as shift
    from totalled
    where all_b_size > 0 and all_c_size > 0
    group by baseline_id, candidate_id, slice, metric, cluster_kind, cluster
),

-- Rounding at the 15th place removes only the dust that dividing before summing leaves.
pooled as (
    select
        baseline_id,
        candidate_id,
        slice,
        metric,
        count(*) as clusters,
        _interval_unit(cluster_kind) as interval_unit,
        sum(size)::bigint as all_size,
        _sum(b_rates) / round(sum(weight)) as baseline,
        _sum(c_rates) / round(sum(weight)) as candidate,
        round(_sum(gap) / round(sum(weight)), 15) + 0 as difference,
        _jackknife(shift, weight, sqrt(_sum(variance))) / round(sum(weight)) as se,
        _weighted_df(weight) as df
    from clusters
    group by baseline_id, candidate_id, slice, metric
)

select
    * exclude (all_size, se, df),
    all_size as size,
    difference - _t975(df) * se as low,
    difference + _t975(df) * se as high,
    _p_value(difference, se, df) as p_value
from pooled;

-- The counts that two scorings share, once per metric. `pairs` has baseline_id and candidate_id.
create or replace macro _paired_counts(pairs) as table
select
    pair.baseline_id,
    pair.candidate_id,
    c.position,
    c.language,
    c.duration,
    c.cluster,
    c.cluster_kind,
    unnest(['wer', 'cer']) as metric,
    unnest([b.substitutions + b.deletions + b.insertions, b.char_errors]) as baseline_errors,
    unnest([b.words, b.chars]) as baseline_size,
    unnest([c.substitutions + c.deletions + c.insertions, c.char_errors]) as candidate_errors,
    unnest([c.words, c.chars]) as candidate_size
from (from query_table(pairs)) as pair
inner join base.counts as c on pair.candidate_id = c.scoring_id
inner join base.counts as b
    on pair.baseline_id = b.scoring_id and c.position = b.position and c.cluster = b.cluster;

-- The same for the decisive elements that both scorings looked for. An error is a lost one.
create or replace macro _paired_elements(pairs) as table
select
    pair.baseline_id,
    pair.candidate_id,
    c.position,
    c.occurrence,
    c.text,
    c.element_type,
    c.language,
    c.cluster,
    c.cluster_kind,
    'elements' as metric,
    (b.outcome = 'lost')::integer as baseline_errors,
    1 as baseline_size,
    (c.outcome = 'lost')::integer as candidate_errors,
    1 as candidate_size
from (from query_table(pairs)) as pair
inner join base.element_results as c on pair.candidate_id = c.scoring_id
inner join base.element_results as b
    on
        pair.baseline_id = b.scoring_id
        and (c.position, c.element_type, c.text, c.occurrence) = (b.position, b.element_type, b.text, b.occurrence)
where b.outcome != 'unspoken' and c.outcome != 'unspoken';

-- For each scoring of a system, the second transcribers' scorings made the same way.
create or replace macro _human_scorings() as table
select machine.scoring_id, max(human.scoring_id) as human_id
from _scorings() as machine
inner join _scorings() as human
    on
        machine.test_set_id = human.test_set_id
        and machine.signature = human.signature
        and machine.slice_by = human.slice_by
where human.is_human and not machine.is_human
group by machine.scoring_id, human.run_id;
