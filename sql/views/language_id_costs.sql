-- One row per detected-language scoring that has a forced twin, language and duration bucket.
-- A NULL language or bucket pools all of them. The twin is the same version, test set revision,
-- signature and vocabulary, on the nearest date.
--   language: The language tag; NULL pools all languages.
--   p_value: The p value of the cost, by the test that `scorecard compare` uses. It is not adjusted for the other rows.
with pairs as (from steps.language_twins),

spread as (
    select
        *,
        unnest([
            {'language': language, 'duration_bucket': _duration_bucket(duration)},
            {'language': language, 'duration_bucket': null},
            {'language': null, 'duration_bucket': _duration_bucket(duration)},
            {'language': null, 'duration_bucket': null}
        ]) as slice
    from _paired_counts('pairs')
),

costs as (select unnest(slice), * exclude (slice) from _differences('spread'))

select
    scoring_columns.*,
    costs.baseline_id as forced_scoring_id,
    costs.language,
    costs.duration_bucket,
    costs.metric as primary_metric,
    costs.baseline as forced_rate,
    costs.candidate as detected_rate,
    costs.difference as cost,
    costs.low as cost_low,
    costs.high as cost_high,
    costs.p_value,
    costs.interval_unit,
    costs.clusters
from steps.scoring_columns
inner join costs on scoring_columns.scoring_id = costs.candidate_id
inner join steps.primary_metrics as metrics
    on
        costs.candidate_id = metrics.scoring_id
        and costs.language is not distinct from metrics.language
        and costs.metric = metrics.metric
