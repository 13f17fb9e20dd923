-- Cuts the words of each error from the alignments once, for the scorings that meet the condition.
-- The temporary macro hides the stored one from this cursor, so every view of errors reads the table.
create temporary table precomputed_spans as
with all_spans as not materialized (from steps.named_spans)

select scoring_id, position, step, said, written from _spans_with_text('all_spans') where $chosen;

create temporary macro _spans_with_text(source) as table
from query_table(source) inner join precomputed_spans using (scoring_id, position, step)
