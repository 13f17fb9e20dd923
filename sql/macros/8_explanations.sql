-- Why a rate changed between two scorings.

-- For analysts: the candidate minus the baseline by cause, on the utterances that both scored. Each
-- language's rows add up to its difference in paired_differences, and those without a language to
-- the micro average's.
create or replace macro cause_differences(old_id, new_id) as table
with _shared as (
    select position, unnest([language, null]) as language, metric,
        sum(baseline_size) as baseline_size, sum(candidate_size) as candidate_size
    from _compared_counts(old_id, new_id)
    group by position, language, metric
),

_judged_rows as (
    select _shared.*
    from _shared
    inner join _metrics() as metrics
        on _shared.language is not distinct from metrics.language and _shared.metric = metrics.metric
    where metrics.scoring_id = new_id
),

_sizes as (
    select language, sum(baseline_size) as baseline_size, sum(candidate_size) as candidate_size
    from _judged_rows group by language
),

_errors as (
    select
        language,
        metric,
        _cause(cause) as cause,
        coalesce(sum(case when metric = 'cer' then char_errors else errors end) filter (scoring_id = old_id), 0) as before,
        coalesce(sum(case when metric = 'cer' then char_errors else errors end) filter (scoring_id = new_id), 0) as now
    from base.error_spans inner join _judged_rows using (position)
    where scoring_id in (old_id, new_id)
    group by all
)

select
    _errors.language,
    metric,
    cause,
    before / baseline_size as baseline,
    now / candidate_size as candidate,
    round(candidate - baseline, 14) + 0 as difference
from _errors
inner join _sizes on _errors.language is not distinct from _sizes.language
where baseline_size > 0 and candidate_size > 0 and before + now > 0
order by _errors.language, difference desc, cause;

-- The shared counts in the micro average's metric, each with its part in the difference.
create or replace macro _changes(old_id, new_id) as table
select
    *,
    candidate_errors / sum(candidate_size) over () - baseline_errors / sum(baseline_size) over () as points
from _compared_counts(old_id, new_id)
where metric = (select metric from _metrics() where scoring_id = new_id and language is null);

-- Whether a group changed more than the whole sample did. `source` has rows of _changes, once with
-- a NULL dimension and once for each dimension and value that they are in.
--
-- An even change may add the same points everywhere or multiply every rate alike, so a group must
-- stand out on both scales. The group is part of the whole, hence the variance of their difference:
-- it is exact where no cluster is on both sides, and too large otherwise.
create or replace macro _uneven_changes(source) as table
with _whole as (
    select candidate_id, coalesce(_ratio(sum(candidate_errors), sum(baseline_errors)), 1) as growth
    from query_table(source) where dimension is null group by candidate_id
),

_scaled as (
    select
        candidate_id as owner_id, {'dimension': dimension, 'value': value, 'scale': scale} as slice,
        1 as side, 1 as stratum, 1 as weight, cluster_kind, cluster,
        sum(candidate_errors) - sum(baseline_errors) * case when scale = 'ratio' then max(growth) else 1 end as errors,
        sum(baseline_size) as size,
        sum(abs(candidate_errors - baseline_errors)) as events,
        _moments(candidate_errors - baseline_errors * case when scale = 'ratio' then growth else 1 end, baseline_size) as moments
    from query_table(source) inner join _whole using (candidate_id)
    cross join (values ('points'), ('ratio')) as scales (scale)
    group by candidate_id, dimension, value, scale, cluster_kind, cluster
),

_estimates as materialized (
    select owner_id, unnest(slice), size, first_side as change, se, df from _jackknife('_scaled')
),

_contrasts as (
    select
        owner_id,
        part.dimension,
        part.value,
        part.size / whole.size as share,
        part.change - whole.change as excess,
        sqrt(greatest((1 - 2 * share) * pow(part.se, 2) + pow(whole.se, 2), pow((1 - share) * part.se, 2))) as spread,
        greatest(least(part.df, (whole.df + 1) * (1 - share) - 1), 1) as freedom
    from _estimates as part
    inner join _estimates as whole using (owner_id, scale)
    where part.dimension is not null and whole.dimension is null and part.se > 0 and part.size < whole.size
)

-- Bonferroni's adjustment, for having searched all the groups.
select
    owner_id as candidate_id,
    dimension,
    value,
    max(share) as share,
    case when min(excess) > 0 then 1 when max(excess) < 0 then -1 else 0 end as direction,
    least(1, _p_value(min(abs(excess) / spread), 1, max(freedom)) * count(*) over (partition by owner_id)) as p_value
from _contrasts
group by owner_id, dimension, value;
