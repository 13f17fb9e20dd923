-- One row per scoring and language, second transcribers included: the columns of _slice_totals.
with _by_language as not materialized (select language as slice, * from base.counts)

select slice as language, * exclude (slice) from _slice_totals('_by_language')
