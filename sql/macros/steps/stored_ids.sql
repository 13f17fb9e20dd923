-- True if each of `ids` is a stored scoring's or NULL, and otherwise an error. Installing adds this
-- check to every documented macro that takes ids, since no rows would look like an answer.
create or replace macro _are_stored(ids) as (
    select coalesce(bool_and(case
        when _wanted_id is null or _wanted_id in (select scoring_id from base.scorings) then true
        else error('No scoring has the id ' || _wanted_id || '. The view scorings lists them.')
    end), true)
    from (select unnest(ids::bigint[]) as _wanted_id)
);
