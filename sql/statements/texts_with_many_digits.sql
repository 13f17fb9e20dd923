-- The alignments that may have $3 digits on one side, which is enough to hold a card number.
-- $1 are the tokens that hold number words, and $2 says how many digits each stands for.
with sides as (
    select scoring_id, position, unnest([0, 1]) as side, unnest([ref_tokens, hyp_tokens]) as tokens
    from base.aligned
),

tokens as (select scoring_id, position, side, unnest(string_split(tokens, ' ')) as token from sides),

spelled as (select unnest($1::varchar[]) as token, unnest($2::integer[]) as digits),

chosen as (
    select scoring_id, position
    from tokens left join spelled using (token)
    where digits is not null or regexp_matches(token, '\pN')
    group by scoring_id, position, side
    having sum(coalesce(digits, 0) + length(regexp_replace(token, '\PN+', '', 'g'))) >= $3
)

select distinct ref_tokens, hyp_tokens, ops
from base.aligned semi join chosen using (scoring_id, position)
