-- The totals of element_scores: one row per scoring, per language and per type. NULL stands for all.
--   language: The language tag; NULL pools all languages.
--   element_type: The kind of element; NULL pools all kinds.
select heads.*, measures.* exclude (scoring_id)
from _heads() as heads
inner join _element_measures() as measures on heads.scoring_id = measures.scoring_id
where measures.language is null or measures.element_type is null
