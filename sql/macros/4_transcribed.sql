-- The utterances that a scoring really transcribed. A failed request is recorded as nothing, or as
-- a stand-in such as "N/A" or "error: timed out". A stand-in has under a third of its words right,
-- and is either written for three different references or far shorter than what was said.
create or replace macro _transcribed(of_id) as table
with _written_texts as (
    select
        position, ref_tokens, hyp_tokens,
        len(ops) - len(replace(ops, 'C', '')) as right_words,
        len(regexp_replace(ops, '[^CSI]', '', 'g')) as written_words,
        3 * written_words < len(ops) and 3 * len(hyp_tokens) < len(ref_tokens) as is_far_shorter
    from base.aligned
    where scoring_id = of_id and hyp_tokens != ''
),

_stand_ins as (
    select hyp_tokens from _written_texts
    -- The second test only spares grouping the texts that are mostly right wherever they stand.
    where ref_tokens != '' and hyp_tokens in (select hyp_tokens from _written_texts where 3 * right_words < written_words)
    group by hyp_tokens
    having count(*) >= 3 and count(distinct ref_tokens) >= 3 and 3 * sum(right_words) < sum(written_words)
)

select position from _written_texts anti join _stand_ins using (hyp_tokens)
where 3 * right_words >= written_words or not is_far_shorter;
