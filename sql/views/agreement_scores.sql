-- One row per test set, second transcriber, normalizer and language: how far two people disagree.
with latest as (
    select *
    from steps.all_scorings
    where is_human
    qualify scoring_id = max(scoring_id) over (partition by run_id, signature, slice_by)
)

select
    latest.test_set,
    test_sets.revision,
    latest.system as transcriber,
    latest.date,
    latest.normalizer,
    latest.signature,
    latest.scoring_id,
    languages.language,
    languages.language_name,
    languages.primary_metric,
    measures.* exclude (scoring_id, language)
from latest
inner join base.test_sets as test_sets on latest.test_set_id = test_sets.test_set_id
inner join steps.language_totals as measures on latest.scoring_id = measures.scoring_id
inner join base.scoring_languages as languages
    on measures.scoring_id = languages.scoring_id and measures.language = languages.language
