-- The utterances that these scorings really transcribed. A failed request is recorded as such, as
-- nothing, or as a stand-in such as "N/A". A stand-in has under a third of its words right, and is
-- either written for three different references or far shorter than what was said.
create or replace macro _transcribed_by(of_ids) as table
with _written_texts as (
    select
        scoring_id, position, ref_tokens, hyp_tokens,
        len(ops) - len(replace(ops, 'C', '')) as right_words,
        len(regexp_replace(ops, '[^CSI]', '', 'g')) as written_words,
        3 * written_words < len(ops) and 3 * len(hyp_tokens) < len(ref_tokens) as is_far_shorter
    from base.aligned
    -- An earlier release scored an error's text, so a failed request may have tokens.
    anti join (
        select scoring_id, position from base.hypotheses inner join base.scorings using (run_id) where failed
    ) using (scoring_id, position)
    where scoring_id in (select unnest(of_ids)) and hyp_tokens != ''
),

_stand_ins as (
    select scoring_id, hyp_tokens from _written_texts
    -- The second test only spares grouping the texts that are mostly right wherever they stand.
    where ref_tokens != '' and hyp_tokens in (select hyp_tokens from _written_texts where 3 * right_words < written_words)
    group by scoring_id, hyp_tokens
    having count(*) >= 3 and count(distinct ref_tokens) >= 3 and 3 * sum(right_words) < sum(written_words)
)

select scoring_id, position from _written_texts anti join _stand_ins using (scoring_id, hyp_tokens)
where 3 * right_words >= written_words or not is_far_shorter;

create or replace macro _transcribed(of_id) as table
select position from _transcribed_by([of_id]);

-- How many requests failed in each run that had a failure.
create or replace macro _failed_requests() as table
select run_id, count(*)::integer as failed from base.hypotheses where hypotheses.failed group by run_id;
