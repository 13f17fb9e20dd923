-- The utterances of a scoring ($1), with their text and their alignment.
-- $2 is the id of its test set's revision, and $3 that of its run.
with counted as (
    select
        position,
        any_value(language) as slice,
        any_value(word_unit) as word_unit,
        sum(chars)::integer as chars,
        sum(char_errors)::integer as char_errors
    from base.counts
    inner join base.scoring_languages using (scoring_id, language)
    where scoring_id = $1
    group by position
)

select * exclude (test_set_id, run_id, scoring_id) replace (
    coalesce(reference_language, language) as language,
    coalesce(hypothesis, '') as hypothesis
)
from (from base.utterances where test_set_id = $2)
inner join (from base.hypotheses where run_id = $3) using (position)
inner join (from base.aligned where scoring_id = $1) using (position)
inner join counted using (position)
order by position
