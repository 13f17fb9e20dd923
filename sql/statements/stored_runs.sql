-- Every run and second transcription, with its revision and its number of gate decisions.
select
    runs.* exclude (own_attributes),
    name as test_set,
    revision,
    (select count(*) from base.gate_decisions where run_id = runs.run_id) as gate_decisions
from base.runs as runs
inner join base.test_sets using (test_set_id)
order by revision, date, run_id
