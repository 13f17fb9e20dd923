-- What deleting runs does to the gate's decisions.

-- The passes that lapse when these runs are deleted: those of a version that one of the runs kept
-- from shipping. Otherwise deleting a failure would leave a pass as the version's answer.
create or replace macro _passes_reopened_by(run_ids) as table
with _decided as (
    select *, list_contains(run_ids, run_id) as is_deleted
    from base.gate_decisions inner join base.runs using (run_id)
)

select decision_id from _decided
qualify bool_or(is_deleted and outcome != 'pass') over (partition by system, version, custom_vocabulary)
    and outcome = 'pass' and not is_deleted and is_reopened is not true;
