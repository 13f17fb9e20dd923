-- The alignments that may have $3 digits on one side, or $4 if they are part of a recording, in
-- the order in which they were said.
-- $1 are the tokens that hold number words, and $2 says how many digits each stands for.
with sides as (
    select scoring_id, position, unnest([0, 1]) as side, unnest([ref_tokens, hyp_tokens]) as tokens
    from base.aligned
),

tokens as (select scoring_id, position, side, unnest(string_split(tokens, ' ')) as token from sides),

spelled as (select unnest($1::varchar[]) as token, unnest($2::integer[]) as digits),

counted as (
    select scoring_id, position,
        sum(coalesce(digits, 0) + length(regexp_replace(token, '\PN+', '', 'g'))) as digits
    from tokens left join spelled using (token)
    where digits is not null or regexp_matches(token, '\pN')
    group by scoring_id, position, side
)

select scoring_id, recording, ref_tokens, hyp_tokens, ops
from (select scoring_id, position, max(digits) as digits from counted group by all)
inner join base.aligned using (scoring_id, position)
inner join base.scorings using (scoring_id)
inner join base.runs using (run_id)
inner join base.utterances using (test_set_id, position)
where digits >= if(recording is null, $3, $4)
order by scoring_id, recording, speaker, start, position
