-- Every decision of the gate, with its revision and how many utterances that has lost by now.
select gate_decisions.*, test_set_id, withdrawn_utterances as withdrawn_there
from base.gate_decisions
inner join base.runs using (run_id)
inner join base.test_sets using (test_set_id)
order by decision_id
