-- An utterance to which $scoring gives another value of $dimension than the gate goes by, if any.
select position
from _gate_labels($scoring, $dimension) as labels
inner join steps.scoring_attributes as of_run using (position, name)
where scoring_id = $scoring and lower(trim(of_run.value)) is distinct from lower(trim(labels.value))
limit 1
