-- One row per scoring, language and error: a word mistaken for another, dropped or added.
with wrong as not materialized (
    select aligned.*, counts.language
    from base.aligned as aligned
    inner join base.counts as counts
        on aligned.scoring_id = counts.scoring_id and aligned.position = counts.position
    where counts.opens_utterance
),

errors as (
    select scoring_id, language, position, 'S' as op,
        unnest(_tokens_under(ref_tokens, ops, '[IF]', 'S')) as ref,
        unnest(_tokens_under(hyp_tokens, ops, '[DO]', 'S')) as hyp
    from wrong
    where contains(ops, 'S')
    union all
    select scoring_id, language, position, 'D', unnest(_tokens_under(ref_tokens, ops, '[IF]', 'D')), null
    from wrong
    where contains(ops, 'D')
    union all
    select scoring_id, language, position, 'I', null, unnest(_tokens_under(hyp_tokens, ops, '[DO]', 'I'))
    from wrong
    where contains(ops, 'I')
),

counted as (
    select scoring_id, language, op, ref, hyp, count(*) as occurrences, count(distinct position) as utterances
    from errors
    group by scoring_id, language, op, ref, hyp
)

select heads.*, counted.* exclude (scoring_id)
from _heads() as heads
inner join counted on heads.scoring_id = counted.scoring_id
