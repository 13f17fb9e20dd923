-- One row per aligned pair of tokens, in the order of step.
select
    aligned.* exclude (test_set_id, position, language, ref_tokens, hyp_tokens, ops),
    utterances.id as utterance_id,
    aligned.position,
    aligned.language,
    unnest(range(1, length(ops) + 1)) as step,
    unnest(string_split(replace(ops, 'O', 'C'), '')) as op,
    unnest(_token_at_each_step(ref_tokens, ops, 'CSDO', 'IF')) as ref,
    unnest(_token_at_each_step(hyp_tokens, ops, 'CSIF', 'DO')) as hyp
from steps.scoring_alignments as aligned
inner join base.utterances as utterances
    on aligned.test_set_id = utterances.test_set_id and aligned.position = utterances.position
where ops != ''
