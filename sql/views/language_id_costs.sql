-- One row per detected-language scoring that has a forced twin, language and duration bucket.
-- A NULL language or bucket pools all of them. The twin is the same version, test set revision,
-- signature and vocabulary, on the nearest date.
--   language: The language tag; NULL pools all languages.
with pairs as (
    select forced.scoring_id as baseline_id, detected.scoring_id as candidate_id
    from _scorings() as detected
    inner join _scorings() as forced
        on
            (detected.system, detected.version, detected.test_set_id, detected.signature, detected.slice_by)
            = (forced.system, forced.version, forced.test_set_id, forced.signature, forced.slice_by)
            and detected.custom_vocabulary is not distinct from forced.custom_vocabulary
    where detected.language_mode = 'detected' and forced.language_mode = 'forced' and not forced.is_human
    qualify row_number() over (
        partition by detected.scoring_id
        order by abs(detected.date - forced.date), forced.is_primary desc, forced.scoring_id desc
    ) = 1
),

metrics as (
    select scoring_id, language, case when bool_and(primary_metric = 'cer') then 'cer' else 'wer' end as metric
    from base.scoring_languages
    group by grouping sets ((scoring_id, language), (scoring_id))
),

spread as (
    select
        *,
        1 as stratum,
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
    heads.*,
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
from _heads() as heads
inner join costs on heads.scoring_id = costs.candidate_id
inner join metrics
    on
        costs.candidate_id = metrics.scoring_id
        and costs.language is not distinct from metrics.language
        and costs.metric = metrics.metric
