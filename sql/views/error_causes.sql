-- One row per scoring, language and cause that occurs. A language's rows add up to its error rates.
--   errors: The word errors with this cause.
--   utterances: The utterances that have such an error.
--   rate: These errors over the language's words: the cause's part of the word error rate.
--   char_errors: The character errors with this cause.
--   char_rate: These over the language's characters: the cause's part of the character error rate.
--   primary_rate: Whichever of rate and char_rate is in the language's primary metric.
with causes as (
    select
        scoring_id,
        language,
        cause,
        sum(errors)::bigint as errors,
        count(distinct position) as utterances,
        sum(char_errors)::bigint as char_errors
    from steps.named_spans
    group by scoring_id, language, cause
),

sizes as (
    select scoring_id, language, sum(words) as words, sum(chars) as chars
    from base.counts
    group by scoring_id, language
)

select
    scoring_columns.*,
    causes.language,
    languages.language_name,
    languages.primary_metric,
    causes.cause,
    causes.errors,
    causes.utterances,
    _ratio(causes.errors, sizes.words) as rate,
    causes.char_errors,
    _ratio(causes.char_errors, sizes.chars) as char_rate,
    case when languages.primary_metric = 'cer' then char_rate else rate end as primary_rate
from steps.scoring_columns
inner join causes on scoring_columns.scoring_id = causes.scoring_id
inner join sizes on causes.scoring_id = sizes.scoring_id and causes.language = sizes.language
inner join base.scoring_languages as languages
    on causes.scoring_id = languages.scoring_id and causes.language = languages.language
