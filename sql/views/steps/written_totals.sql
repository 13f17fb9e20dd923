-- One row per scoring and language: its counts as written, before anything is forgiven.
-- They are NULL where an earlier release forgave errors and kept no count of them.
with sums as (
    select
        scoring_id,
        language,
        sum(words) as words,
        sum(chars + forgiven_chars)::bigint as chars_as_written,
        sum(substitutions + deletions + insertions + forgiven_errors)::bigint as errors_as_written,
        sum(char_errors + forgiven_char_errors)::bigint as char_errors_as_written
    from base.counts
    group by scoring_id, language
),

in_other_script as (
    select scoring_id, language, sum(said_words) as other_script_words
    from steps.other_script_stretches
    group by scoring_id, language
)

select sums.*, coalesce(other_script_words, 0) as other_script_words
from sums left join in_other_script using (scoring_id, language)
