-- One row per scoring, utterance and attribute. Join it to utterance_scores on scoring_id and position.
select heads.*, attributes.position, attributes.name as dimension, attributes.value
from _heads() as heads
inner join _attributes() as attributes on heads.scoring_id = attributes.scoring_id
