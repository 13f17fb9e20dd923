-- The share of the words of `members` for which $other has no transcript among those in `present`,
-- and the share of the utterances that it lacks altogether. A skipped utterance has no counts, so its
-- words are taken from the raw reference. In a script without spaces, two letters count as a word.
with sized as (
    select
        case
            when regexp_matches(reference, $unspaced) then length(regexp_replace(reference, '[\s\pZ]', '', 'g')) / 2
            else len(regexp_extract_all(reference, '[^\s\pZ]+'))
        end as size,
        hypothesis is null as is_missing,
        is_missing or position not in (select position from present) as is_omitted
    from members
    left join (
        select position, hypothesis from base.hypotheses inner join base.scorings using (run_id)
        where scoring_id = $other
    ) using (position)
)

select
    coalesce(_ratio(sum(size) filter (is_omitted), sum(size)), 0) as words,
    coalesce(avg(is_missing::integer), 0) as utterances
from sized
