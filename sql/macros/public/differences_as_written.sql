-- The rows of paired_differences as they would be if nothing were forgiven. A pair has none if an
-- earlier release forgave errors in either scoring.
create or replace macro differences_as_written(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id) where is_alike),

_failures as materialized (from _untranscribed([old_id, new_id]))

select * exclude (baseline_id, candidate_id, script_difference)
from _comparisons('_the_pair', [old_id, new_id], '_failures', as_written := true)
order by scope, words desc, language;
