-- One row per scoring: the whole sample pooled (micro) and the mean of its languages (macro).
with macros as (
    select
        scoring_id,
        max(rate) filter (metric = 'wer') as macro_wer,
        max(low) filter (metric = 'wer') as macro_wer_low,
        max(high) filter (metric = 'wer') as macro_wer_high,
        max(rate) filter (metric = 'cer') as macro_cer,
        max(low) filter (metric = 'cer') as macro_cer_low,
        max(high) filter (metric = 'cer') as macro_cer_high
    from _macro_averages()
    group by scoring_id
),

languages as (
    select
        scoring_id,
        count(*) as languages,
        case when bool_and(primary_metric = 'cer') then 'cer' else 'wer' end as primary_metric
    from base.scoring_languages
    group by scoring_id
)

select
    heads.*,
    languages.languages,
    languages.primary_metric,
    total.wer as micro_wer,
    total.wer_low as micro_wer_low,
    total.wer_high as micro_wer_high,
    total.cer as micro_cer,
    total.cer_low as micro_cer_low,
    total.cer_high as micro_cer_high,
    macros.* exclude (scoring_id),
    total.* exclude (scoring_id, kind, language, dimension, value, wer, wer_low, wer_high, cer, cer_low, cer_high),
    scorings.missing,
    scorings.empty,
    runs.extra,
    scorings.aligner,
    scorings.signature
from _heads() as heads
inner join base.scorings as scorings on heads.scoring_id = scorings.scoring_id
inner join base.runs as runs on scorings.run_id = runs.run_id
left join languages on heads.scoring_id = languages.scoring_id
left join (from _measures() where kind = 'total') as total on heads.scoring_id = total.scoring_id
left join macros on heads.scoring_id = macros.scoring_id
