-- The candidate minus the baseline by cause, on the utterances that both scored. Each
-- language's rows add up to its difference in paired_differences, and those without a language to
-- the micro average's. A difference in phonemes has no rows, as causes are found in words.
--   baseline: The cause's part of the baseline's rate.
--   candidate: The cause's part of the candidate's rate.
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
    inner join _metrics_of(old_id, new_id) as metrics
        on _shared.language is not distinct from metrics.language and _shared.metric = metrics.metric
    where metrics.metric != 'per'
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
        coalesce(sum(case when metric = 'cer' then char_errors else errors end) filter (scoring_id = old_id), 0) as baseline_errors,
        coalesce(sum(case when metric = 'cer' then char_errors else errors end) filter (scoring_id = new_id), 0) as candidate_errors
    from base.error_spans inner join _judged_rows using (position)
    where scoring_id in (old_id, new_id)
    group by all
)

select
    _errors.language,
    metric,
    cause,
    baseline_errors / baseline_size as baseline,
    candidate_errors / candidate_size as candidate,
    round(candidate - baseline, 14) + 0 as difference
from _errors
inner join _sizes on _errors.language is not distinct from _sizes.language
where baseline_size > 0 and candidate_size > 0 and baseline_errors + candidate_errors > 0
order by _errors.language, difference desc, cause;
