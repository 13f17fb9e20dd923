-- One row per scoring, language and element type: how many decisive elements arrived intact.
select scoring_columns.*, measures.* exclude (scoring_id)
from steps.scoring_columns
inner join steps.intact_rates as measures on scoring_columns.scoring_id = measures.scoring_id
where measures.language is not null and measures.element_type is not null
