-- One row per scoring and decisive element, and per listed term that the system produced unspoken.
--   token: Where the element starts among the reference's tokens, from 0. Null in a scoring made before format 2.
select
    scorings.* exclude (run_id, test_set_id, is_human, signature, slice_by),
    utterances.id as utterance_id,
    results.position,
    results.language,
    case when results.cluster_kind = 'speaker' then results.cluster end as speaker,
    results.element_type,
    results.text,
    results.outcome,
    results.heard,
    results.token
from steps.all_scorings as scorings
inner join base.element_results as results on scorings.scoring_id = results.scoring_id
inner join base.utterances as utterances
    on scorings.test_set_id = utterances.test_set_id and results.position = utterances.position
where not scorings.is_human
