-- One row per scoring: the whole sample pooled (micro) and the mean of its languages (macro).
--   traffic_mix: The weights that were declared when the scoring was made, as JSON. If none were, NULL until `rescore` adds them.
--   weighted_wer: The mean of the languages' word error rates, weighted by the mix.
--   weighted_cer: The mean of the languages' character error rates, weighted by the mix.
--   micro_wer_as_written: micro_wer before anything is forgiven.
--   micro_cer_as_written: micro_cer before anything is forgiven.
--   macro_wer_as_written: macro_wer before anything is forgiven.
--   macro_cer_as_written: macro_cer before anything is forgiven.
with whole as not materialized (select 1 as slice, * from base.counts),

mixes as (select scoring_id, weights as mix from base.scorings where weights is not null),

strata as (
    select scoring_id, language, 'macro' as average, language as stratum, 1 as weight from base.scoring_languages
    union all
    select scoring_id, language, 'weighted', stratum, weight from _mix_strata('mixes') where weight > 0
),

stratified as (
    select scoring_id as filter_id, average || '_' || metric as slice, *
    from steps.metric_counts inner join strata using (scoring_id, language)
),

averages as (
    select
        filter_id as scoring_id,
        max(rate) filter (slice = 'macro_wer') as macro_wer,
        max(low) filter (slice = 'macro_wer') as macro_wer_low,
        max(high) filter (slice = 'macro_wer') as macro_wer_high,
        max(rate) filter (slice = 'macro_cer') as macro_cer,
        max(low) filter (slice = 'macro_cer') as macro_cer_low,
        max(high) filter (slice = 'macro_cer') as macro_cer_high,
        max(rate) filter (slice = 'weighted_wer') as weighted_wer,
        max(low) filter (slice = 'weighted_wer') as weighted_wer_low,
        max(high) filter (slice = 'weighted_wer') as weighted_wer_high,
        max(rate) filter (slice = 'weighted_cer') as weighted_cer,
        max(low) filter (slice = 'weighted_cer') as weighted_cer_low,
        max(high) filter (slice = 'weighted_cer') as weighted_cer_high
    from _mean_rates('stratified')
    group by filter_id
),

written as (
    select
        scoring_id,
        sum(errors_as_written)::bigint as errors_as_written,
        _ratio(sum(errors_as_written), sum(words)) as micro_wer_as_written,
        list_avg(list_sort(list(_ratio(errors_as_written, words)))) as macro_wer_as_written,
        sum(chars_as_written)::bigint as chars_as_written,
        sum(char_errors_as_written)::bigint as char_errors_as_written,
        _ratio(sum(char_errors_as_written), sum(chars_as_written)) as micro_cer_as_written,
        list_avg(list_sort(list(_ratio(char_errors_as_written, chars_as_written)))) as macro_cer_as_written,
        _ratio(sum(other_script_words), sum(words)) as other_script_share
    from steps.written_totals
    group by scoring_id
),

languages as (select scoring_id, count(*) as languages from base.scoring_languages group by all)

select
    scoring_columns.*,
    languages.languages,
    metrics.metric as primary_metric,
    total.wer as micro_wer,
    total.wer_low as micro_wer_low,
    total.wer_high as micro_wer_high,
    total.cer as micro_cer,
    total.cer_low as micro_cer_low,
    total.cer_high as micro_cer_high,
    macro_wer, macro_wer_low, macro_wer_high,
    macro_cer, macro_cer_low, macro_cer_high,
    total.* exclude (scoring_id, slice, wer, wer_low, wer_high, cer, cer_low, cer_high),
    scorings.missing,
    scorings.empty,
    runs.extra,
    scorings.aligner,
    scorings.signature,
    scorings.weights as traffic_mix,
    weighted_wer, weighted_wer_low, weighted_wer_high,
    weighted_cer, weighted_cer_low, weighted_cer_high,
    coalesce(failures.failed, 0) as failed,
    written.* exclude (scoring_id)
from steps.scoring_columns
inner join base.scorings as scorings on scoring_columns.scoring_id = scorings.scoring_id
inner join base.runs as runs on scorings.run_id = runs.run_id
left join steps.failed_requests as failures on runs.run_id = failures.run_id
left join languages on scoring_columns.scoring_id = languages.scoring_id
left join (from steps.primary_metrics where language is null) as metrics on scoring_columns.scoring_id = metrics.scoring_id
left join _slice_totals('whole') as total on scoring_columns.scoring_id = total.scoring_id
left join written on scoring_columns.scoring_id = written.scoring_id
left join averages on scoring_columns.scoring_id = averages.scoring_id
