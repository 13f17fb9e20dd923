-- One row per decision of the release gate, with the policy as it then stood. Rows never change.
--   outcome: pass, fail or undecided.
select
    runs.system,
    runs.version,
    runs.date,
    test_sets.name as test_set,
    runs.language_mode,
    runs.custom_vocabulary,
    decisions.*
from base.gate_decisions as decisions
inner join base.runs as runs on decisions.run_id = runs.run_id
inner join base.test_sets as test_sets on runs.test_set_id = test_sets.test_set_id
