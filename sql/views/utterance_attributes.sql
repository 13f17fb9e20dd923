-- One row per scoring, utterance and attribute. Join it to utterance_scores on scoring_id and position.
select scoring_columns.*, attributes.position, attributes.name as dimension, attributes.value
from steps.scoring_columns
inner join steps.scoring_attributes as attributes on scoring_columns.scoring_id = attributes.scoring_id
