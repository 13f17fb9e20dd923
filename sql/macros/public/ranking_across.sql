-- The rows of `ranking` on several test sets, with the plain mean for versions that have them all.
--   difference: The system's rate minus the leader's.
--   average: The plain mean of the version's rates on the test sets; NULL unless it has them all.
create or replace macro ranking_across(ids, traffic_mix) as table
select
    *,
    case when count(rate) over of_version = count(distinct test_set) over () then round(avg(rate) over of_version, 12) end as average
from ranking(ids, traffic_mix)
window of_version as (partition by system, version);
