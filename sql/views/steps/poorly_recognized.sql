-- The languages of a test set in which every voter has more than 15 errors in 100 words of what it
-- transcribed. A rate on fewer than 200 words is too rough to judge by.
with rates as (
    select test_set_id, language, sum(words) as words,
        _ratio(sum(substitutions + deletions + insertions), sum(words)) as wer
    from steps.suspect_voters
    inner join base.counts using (scoring_id)
    inner join base.hypotheses using (run_id, position)
    where hypothesis is not null
    group by test_set_id, language, scoring_id
)

select test_set_id, language from rates where words >= 200 group by all having min(wer) > 0.15
