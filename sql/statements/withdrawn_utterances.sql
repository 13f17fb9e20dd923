-- The utterances at the given places ($1 test set ids, $2 positions), with their rows in the other
-- revisions. There the same id may be someone else's row, so it takes more than the id.
create or replace temp table withdrawn as
with utterances as (
    select
        test_set_id, name as test_set, position, id, recording, reference,
        list_sort(list_distinct(list_transform(turns, lambda turn: turn.speaker) || [speaker])) as speakers,
        speaker
    from (select * replace (coalesce(turns, []) as turns) from base.utterances)
    inner join base.test_sets using (test_set_id)
),

theirs as (
    from utterances
    semi join (select unnest($1::integer[]) as test_set_id, unnest($2::integer[]) as position) as places
    using (test_set_id, position)
)

select * exclude (speakers) from utterances as candidate
semi join theirs
on theirs.test_set = candidate.test_set and theirs.id = candidate.id and (
    theirs.reference = candidate.reference
    or (
        (len(candidate.speakers) = 0 or candidate.speakers = theirs.speakers)
        and not regexp_full_match(candidate.id, '\d+')
    )
)
