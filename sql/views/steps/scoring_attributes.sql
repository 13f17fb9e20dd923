-- One row per scoring, utterance and attribute. A run's own attribute hides the test set's.
select scorings.scoring_id, attributes.position, attributes.name, attributes.value
from base.scorings as scorings
inner join base.runs as runs on scorings.run_id = runs.run_id
inner join base.attributes as attributes on runs.test_set_id = attributes.test_set_id
where coalesce(attributes.run_id = runs.run_id, not list_contains(runs.own_attributes, attributes.name))
