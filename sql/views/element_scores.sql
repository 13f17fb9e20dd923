-- One row per scoring, language and element type: how many decisive elements arrived intact.
select heads.*, measures.* exclude (scoring_id)
from _heads() as heads
inner join _element_measures() as measures on heads.scoring_id = measures.scoring_id
where measures.language is not null and measures.element_type is not null
