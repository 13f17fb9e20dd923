-- The alignments that may have $3 digits on one side, or $4 if they are part of a recording, in
-- the order in which they were said.
-- $1 are the tokens that hold number words, and $2 says how many digits each stands for.
with texts as materialized (
    -- Every system has the same references, so each text is counted once.
    select tokens, row_number() over () as text_id
    from (select ref_tokens as tokens from base.aligned union select hyp_tokens from base.aligned)
),

words as (select text_id, unnest(string_split(tokens, ' ')) as token from texts),

spelled as (select unnest($1::varchar[]) as token, unnest($2::integer[]) as digits),

in_words as (select text_id, sum(digits) as digits from words inner join spelled using (token) group by text_id),

counted as materialized (
    select tokens, coalesce(digits, 0) + length(regexp_replace(tokens, '\PN+', '', 'g')) as digits
    from texts left join in_words using (text_id)
)

select scoring_id, recording, ref_tokens, hyp_tokens, ops
from base.aligned
inner join counted as said on ref_tokens = said.tokens
inner join counted as written on hyp_tokens = written.tokens
inner join base.scorings using (scoring_id)
inner join base.runs using (run_id)
inner join base.utterances using (test_set_id, position)
where greatest(said.digits, written.digits) >= if(recording is null, $3, $4)
order by scoring_id, recording, speaker, start, position
