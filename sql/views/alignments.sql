-- One row per aligned pair of tokens, in the order of step.
with sides as (
    select scoring_id, position, unnest(_steps(ops, 'CSDO')) as step,
        unnest(string_split(regexp_replace(ops, '[IF]', '', 'g'), '')) as op,
        unnest(string_split(ref_tokens, ' ')) as ref, null as hyp
    from base.aligned
    union all
    select scoring_id, position, unnest(_steps(ops, 'CSIF')),
        unnest(string_split(regexp_replace(ops, '[DO]', '', 'g'), '')),
        null, unnest(string_split(hyp_tokens, ' '))
    from base.aligned
),

pairs as (
    select scoring_id, position, step, replace(max(op), 'O', 'C') as op, max(ref) as ref, max(hyp) as hyp
    from sides
    where step is not null
    group by scoring_id, position, step
)

select
    scorings.* exclude (run_id, test_set_id, is_human, signature, slice_by),
    utterances.id as utterance_id,
    pairs.position,
    counts.language,
    pairs.* exclude (scoring_id, position)
from _scorings() as scorings
inner join pairs on scorings.scoring_id = pairs.scoring_id
inner join base.counts as counts on pairs.scoring_id = counts.scoring_id and pairs.position = counts.position
inner join base.utterances as utterances
    on scorings.test_set_id = utterances.test_set_id and pairs.position = utterances.position
where counts.opens_utterance and not scorings.is_human
