-- The rows of slice_scores, with numeric attributes in ranges and with attributes crossed.
--   place: The order of a range, from 0; NULL for other values.
--   word_share: The fraction of the words of this dimension and language.
create or replace macro group_scores(of_id, wanted, edges) as table
with _grouped as not materialized (
    select counts.*, dimension, value, place
    from base.counts as counts inner join _groups(of_id, wanted, edges) using (position)
    where scoring_id = of_id
)

from _group_totals('_grouped');
