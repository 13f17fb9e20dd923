-- The systems' standings over all languages, pooled or on a traffic mix.
--   difference: The system's rate minus the leader's.
create or replace macro ranking(ids, traffic_mix) as table from _standings(ids, traffic_mix, false);
