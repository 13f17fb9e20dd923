-- The candidate minus the baseline on one protected slice, which is named as for gate_figures. The
-- gate holds both rows against max_regression.
--   only_transcribed: Whether the row leaves out the baseline's failed requests.
create or replace macro gate_regressions(old_id, new_id, of_language, of_dimension, of_value, edges) as table
with _members as materialized (select position from _group_members(new_id, of_language, of_dimension, of_value, edges)),

_kept_members as (from _transcribed_members('_members', old_id)),

_metric as materialized (from _gate_metric(new_id, of_language, baseline_ids := [old_id]))

select false as only_transcribed, (from _metric) as metric, * from _gate_regression('_members', old_id, new_id, (from _metric))
union all
select true, (from _metric), * from _gate_regression('_kept_members', old_id, new_id, (from _metric))
order by only_transcribed;
