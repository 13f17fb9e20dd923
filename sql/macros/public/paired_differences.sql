-- The candidate minus the baseline in each language, then in the two averages.
create or replace macro paired_differences(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id)),

_failures as materialized (from _untranscribed([old_id, new_id]))

select * exclude (baseline_id, candidate_id, is_alike) replace (case when is_alike then verdict else 'not_comparable' end as verdict)
from _comparisons('_the_pair', [old_id, new_id], '_failures') cross join (select is_alike from _the_pair)
order by scope, words desc, language;
