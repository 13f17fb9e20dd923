-- One row per scoring, language and speaker. In a whole call, errors go to whoever was speaking.
with speakers as (
    select
        scoring_id,
        language,
        cluster as speaker,
        count(*) as utterances,
        sum(words)::bigint as words,
        sum(substitutions + deletions + insertions)::bigint as errors,
        sum(substitutions)::bigint as substitutions,
        sum(deletions)::bigint as deletions,
        sum(insertions)::bigint as insertions,
        sum(chars)::bigint as chars,
        sum(char_errors)::bigint as char_errors
    from base.counts
    where cluster_kind = 'speaker'
    group by scoring_id, language, cluster
)

select scoring_columns.*, speakers.* exclude (scoring_id), _ratio(errors, words) as wer, _ratio(char_errors, chars) as cer
from steps.scoring_columns
inner join speakers on scoring_columns.scoring_id = speakers.scoring_id
