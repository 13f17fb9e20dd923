-- The systems' standings in each language.
--   words: The language's words in the test set.
--   difference: The system's rate minus the leader's.
create or replace macro language_ranking(ids) as table
with language_words as (
    select test_set, language, sum(words) as words
    from base.counts inner join steps.all_scorings using (scoring_id)
    where list_contains(ids, scoring_id)
    group by test_set, language, scoring_id
)

from _standings(ids, null, true)
inner join (select test_set, language, max(words)::bigint as words from language_words group by all) using (test_set, language);
