-- One row per scoring and language: the metric that judges it. Where the language is NULL all are
-- pooled, and that is in characters only if each of them is.
select scoring_id, slice_language as language, case when bool_and(primary_metric = 'cer') then 'cer' else 'wer' end as metric
from (select *, unnest([language, null]) as slice_language from base.scoring_languages)
group by scoring_id, slice_language
