-- One row per decision of the release gate, with the policy as it then stood. A decision is never
-- rewritten; gate_standings says whether it still holds.
--   outcome: pass, fail or undecided.
--   is_outdated: Whether the test set has a later revision than the one that was judged.
select
    runs.system,
    runs.version,
    runs.date,
    test_sets.name as test_set,
    runs.language_mode,
    runs.custom_vocabulary,
    decisions.* exclude (is_reopened, is_regrouped),
    test_sets.revision,
    test_sets.is_outdated
from base.gate_decisions as decisions
inner join base.runs as runs on decisions.run_id = runs.run_id
inner join steps.test_set_revisions as test_sets on runs.test_set_id = test_sets.test_set_id
