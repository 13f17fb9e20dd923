-- One row per scoring: the whole sample pooled (micro) and the mean of its languages (macro).
with whole as not materialized (select 1 as slice, * from base.counts),

by_language as (
    select scoring_id as owner_id, metric as slice, language as stratum, 1 as weight, *
    from _metric_counts()
),

macros as (
    select
        owner_id as scoring_id,
        max(rate) filter (slice = 'wer') as macro_wer,
        max(low) filter (slice = 'wer') as macro_wer_low,
        max(high) filter (slice = 'wer') as macro_wer_high,
        max(rate) filter (slice = 'cer') as macro_cer,
        max(low) filter (slice = 'cer') as macro_cer_low,
        max(high) filter (slice = 'cer') as macro_cer_high
    from _mean_rates('by_language')
    group by owner_id
),

languages as (select scoring_id, count(*) as languages from base.scoring_languages group by all)

select
    heads.*,
    languages.languages,
    metrics.metric as primary_metric,
    total.wer as micro_wer,
    total.wer_low as micro_wer_low,
    total.wer_high as micro_wer_high,
    total.cer as micro_cer,
    total.cer_low as micro_cer_low,
    total.cer_high as micro_cer_high,
    macros.* exclude (scoring_id),
    total.* exclude (scoring_id, slice, wer, wer_low, wer_high, cer, cer_low, cer_high),
    scorings.missing,
    scorings.empty,
    runs.extra,
    scorings.aligner,
    scorings.signature
from _heads() as heads
inner join base.scorings as scorings on heads.scoring_id = scorings.scoring_id
inner join base.runs as runs on scorings.run_id = runs.run_id
left join languages on heads.scoring_id = languages.scoring_id
left join (from _metrics() where language is null) as metrics on heads.scoring_id = metrics.scoring_id
left join _measures('whole') as total on heads.scoring_id = total.scoring_id
left join macros on heads.scoring_id = macros.scoring_id
