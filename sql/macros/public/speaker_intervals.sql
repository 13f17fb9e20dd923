-- A rate with its 95% speaker interval on any grouping.
-- `source` names a table, view or CTE with the columns slice, speaker, errors and words.
--   slice: The group, as the source names it.
--   rate: errors / words.
create or replace macro speaker_intervals(source) as table
with _by_speaker as (
    select 1 as filter_id, slice, 'speaker' as cluster_kind, speaker as cluster, errors, words as size
    from query_table(source)
)

select slice, clusters as speakers, errors, size as words, rate, low, high from _rates('_by_speaker');
