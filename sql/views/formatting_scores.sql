-- One row per scoring, language and punctuation mark, where `formatting` was set. Capitals are the
-- mark `case`.
--   mark: The mark as this language's references mostly write it, or `case`.
--   in_reference: How often the references have it. For case, the correct words with capitals there.
--   in_hypothesis: How often the system wrote it.
--   correct: How often the system wrote it where the reference has it.
--   precision: correct divided by in_hypothesis.
--   recall: correct divided by in_reference.
--   f1: The harmonic mean of precision and recall, and 0 where nothing is correct.
with sums as (
    select
        scoring_id,
        language,
        mark,
        sum(in_reference)::bigint as in_reference,
        sum(in_hypothesis)::bigint as in_hypothesis,
        sum(correct)::bigint as correct
    from base.formatting_counts
    group by scoring_id, language, mark
)

select
    scoring_columns.*,
    sums.language,
    languages.language_name,
    sums.* exclude (scoring_id, language),
    _ratio(correct, in_hypothesis) as "precision",
    _ratio(correct, in_reference) as recall,
    _ratio(2 * correct, in_reference + in_hypothesis) as f1
from steps.scoring_columns
inner join sums on scoring_columns.scoring_id = sums.scoring_id
inner join base.scoring_languages as languages
    on sums.scoring_id = languages.scoring_id and sums.language = languages.language
