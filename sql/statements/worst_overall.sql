-- The $most utterances with most errors in any language. Where characters judge a language, their
-- errors are scaled to words, so that its utterances do not crowd out the others.
with worst as materialized (
    select
        position,
        any_value(primary_metric) as metric,
        sum(case
            when primary_metric = 'cer' then coalesce(char_errors * _ratio(words, chars), char_errors)
            else substitutions + deletions + insertions
        end) as weight
    from base.counts inner join base.scoring_languages using (scoring_id, language)
    where scoring_id = $scoring
    group by position
    having weight > 0
    order by weight desc, position
    limit $most
)

select
    utterance_id, language, coalesce(closest_reference, reference) as reference, hypothesis,
    metric, errors, words, char_errors, ref_tokens, hyp_tokens, ops
from utterance_scores inner join worst using (position)
where scoring_id = $scoring
order by weight desc, position
