-- The figures that `scorecard gate` holds against the limits of one protected slice. A NULL language
-- stands for the whole sample, and a NULL dimension for all groups.
--   figure: The error rate (wer or cer), intact_rate, runaway_share or speakers.
--   element_type: For intact_rate, the kind of element; NULL pools all kinds.
--   value: The figure itself.
create or replace macro gate_figures(of_id, of_language, of_dimension, of_value, edges) as table
with _members as materialized (select position from _group_members(of_id, of_language, of_dimension, of_value, edges)),

_metric as materialized (from _gate_metric(of_id, of_language))

select figure, element_type, value, low, high, clusters, interval_unit
from (
    select (from _metric) as figure, * from _gate_rate('_members', of_id, (from _metric))
    union all by name
    select 'intact_rate' as figure, * from _gate_intact_rates('_members', of_id, false)
    union all by name
    select 'runaway_share' as figure, * from _gate_runaway_share('_members', of_id)
    union all by name
    select 'speakers' as figure, speakers as value from _gate_speakers('_members', of_id)
)
order by figure, element_type nulls first;
