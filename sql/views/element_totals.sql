-- The totals of element_scores: one row per scoring, per language and per type. NULL stands for all.
--   language: The language tag; NULL pools all languages.
--   element_type: The kind of element; NULL pools all kinds.
select scoring_columns.*, measures.* exclude (scoring_id)
from steps.scoring_columns
inner join steps.intact_rates as measures on scoring_columns.scoring_id = measures.scoring_id
where measures.language is null or measures.element_type is null
