-- Of some utterances of $scoring with several references, the first and the last.
select reference as first, other_references[-1] as last
from base.utterances inner join steps.all_scorings using (test_set_id)
where scoring_id = $scoring and other_references is not null
order by position
limit 500
