-- One row per scoring, language and kind of forgiveness that occurs, and one for each kind over all
-- languages. A language's rows add up to the gap between its rate as written and its rate.
--   language: The language tag; NULL in the rows over all languages.
--   stretches: How many stretches of this kind were forgiven.
--   errors: The word errors that they have as written.
--   rate: These errors over the reference words: the points of the word error rate that the kind takes away.
--   char_errors: Their edit distances in characters.
--   char_rate: The points of the character error rate that forgiving takes away, shared out by char_errors.
--   primary_rate: Whichever of rate and char_rate is in the primary metric.
with kinds as (
    select
        stretches.scoring_id,
        counts.language,
        kind,
        count(*) as stretches,
        sum(stretches.errors)::bigint as errors,
        sum(stretches.char_errors)::bigint as char_errors,
        sum(sum(stretches.char_errors)) over (partition by stretches.scoring_id, counts.language) as all_char_errors
    from base.forgiven_stretches as stretches
    inner join base.counts as counts on stretches.scoring_id = counts.scoring_id and stretches.position = counts.position
    where counts.opens_utterance
    group by stretches.scoring_id, kind, rollup (counts.language)
),

sizes as (
    select
        scoring_id,
        language,
        sum(words) as words,
        _ratio(sum(char_errors + forgiven_char_errors), sum(chars + forgiven_chars))
        - _ratio(sum(char_errors), sum(chars)) as char_gap
    from base.counts
    group by scoring_id, rollup (language)
)

select
    scoring_columns.*,
    kinds.language,
    metrics.metric as primary_metric,
    kinds.kind,
    kinds.stretches,
    kinds.errors,
    _ratio(kinds.errors, sizes.words) as rate,
    kinds.char_errors,
    char_gap * _ratio(kinds.char_errors, kinds.all_char_errors) as char_rate,
    case metrics.metric when 'wer' then rate when 'cer' then char_rate end as primary_rate
from steps.scoring_columns
inner join kinds on scoring_columns.scoring_id = kinds.scoring_id
inner join sizes on kinds.scoring_id = sizes.scoring_id and kinds.language is not distinct from sizes.language
inner join steps.primary_metrics as metrics
    on kinds.scoring_id = metrics.scoring_id and kinds.language is not distinct from metrics.language
