-- One row per row of named_spans of a system, with its scoring's columns. A view that carries them
-- through cuts words only from the scorings that a filter on any of them leaves.
select scoring_columns.*, spans.* exclude (scoring_id)
from steps.scoring_columns
inner join steps.named_spans as spans on scoring_columns.scoring_id = spans.scoring_id
