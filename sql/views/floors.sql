-- One row per scoring and language that has a human floor: the disagreement of all second
-- transcribers with the reference, scored the same way, in the language's primary metric.
with disagreements as (
    select humans.scoring_id as filter_id, {'language': language, 'metric': metric} as slice, counts.*
    from steps.human_scorings as humans
    inner join steps.metric_counts as counts on humans.human_id = counts.scoring_id
),

measured as (select filter_id as scoring_id, unnest(slice), rate, low, high from _rates('disagreements'))

select
    scoring_columns.*,
    languages.language,
    languages.primary_metric,
    max(rate) filter (metric = primary_metric) as floor,
    max(low) filter (metric = primary_metric) as floor_low,
    max(high) filter (metric = primary_metric) as floor_high,
    max(rate) filter (metric = 'wer') as wer,
    max(rate) filter (metric = 'cer') as cer,
    max(rate) filter (metric = 'per') as per
from steps.scoring_columns
inner join base.scoring_languages as languages on scoring_columns.scoring_id = languages.scoring_id
inner join measured on languages.scoring_id = measured.scoring_id and languages.language = measured.language
group by all
