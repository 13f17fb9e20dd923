-- One row per scoring, language and error: a word mistaken for another, dropped or added.
with errors as (
    select * exclude (ref_tokens, hyp_tokens, ops), 'S' as op,
        unnest(_tokens_under(ref_tokens, ops, '[IF]', 'S')) as ref,
        unnest(_tokens_under(hyp_tokens, ops, '[DO]', 'S')) as hyp
    from _aligned()
    where contains(ops, 'S')
    union all
    select * exclude (ref_tokens, hyp_tokens, ops), 'D', unnest(_tokens_under(ref_tokens, ops, '[IF]', 'D')), null
    from _aligned()
    where contains(ops, 'D')
    union all
    select * exclude (ref_tokens, hyp_tokens, ops), 'I', null, unnest(_tokens_under(hyp_tokens, ops, '[DO]', 'I'))
    from _aligned()
    where contains(ops, 'I')
)

select * exclude (test_set_id, position), count(*) as occurrences, count(distinct position) as utterances
from errors
group by all
