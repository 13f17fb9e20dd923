-- One row per stretch of words that a system wrote in another script than the reference, whether
-- the normalizer could match them (is_forgiven) or not.
-- Scripts cut words differently, but where one side has under half the words of the other, the
-- rest were dropped or added, and only the pairs count.
with spans as (
    select *, least(ref_count, hyp_count) as pairs, _ratio(pairs, greatest(ref_count, hyp_count)) as paired
    from base.error_spans where _cause(cause) = 'wrong_script'
),

stretches as (
    select
        scoring_id,
        position,
        false as is_forgiven,
        case when paired < 0.5 then pairs else ref_count end as said_words,
        case when paired < 0.5 then pairs else errors end as errors,
        case when paired < 0.5 then round(paired * char_errors)::integer else char_errors end as char_errors
    from spans
    union all
    select scoring_id, position, true, ref_count, errors, char_errors
    from base.forgiven_stretches where kind = 'script'
)

select stretches.*, counts.language
from stretches
inner join base.counts as counts on stretches.scoring_id = counts.scoring_id and stretches.position = counts.position
where counts.opens_utterance
