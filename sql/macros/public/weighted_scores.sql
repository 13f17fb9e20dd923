-- The weighted rates of a list of scorings on any mix, jackknifed as a whole.
--   weighted_wer: The mean of the languages' word error rates, weighted by the mix.
--   weighted_cer: The mean of the languages' character error rates, weighted by the mix.
create or replace macro weighted_scores(ids, traffic_mix) as table
with chosen_mixes as (select unnest(ids) as scoring_id, traffic_mix::varchar as mix),

weighted_counts as (
    select scoring_id as filter_id, metric as slice, *
    from steps.metric_counts inner join _mix_strata('chosen_mixes') using (scoring_id, language)
    where weight > 0
)

select
    filter_id as scoring_id,
    max(rate) filter (slice = 'wer') as weighted_wer,
    max(low) filter (slice = 'wer') as weighted_wer_low,
    max(high) filter (slice = 'wer') as weighted_wer_high,
    max(rate) filter (slice = 'cer') as weighted_cer,
    max(low) filter (slice = 'cer') as weighted_cer_low,
    max(high) filter (slice = 'cer') as weighted_cer_high
from _mean_rates('weighted_counts')
group by filter_id;
