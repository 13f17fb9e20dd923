-- One row per scoring with its run and test set, second transcribers included.
select
    runs.system,
    runs.version,
    runs.date,
    test_sets.name as test_set,
    runs.language_mode,
    scorings.normalizer,
    scorings.is_primary,
    runs.custom_vocabulary,
    scorings.scoring_id,
    scorings.run_id,
    runs.test_set_id,
    runs.is_human,
    scorings.signature,
    scorings.slice_by
from base.scorings as scorings
inner join base.runs as runs on scorings.run_id = runs.run_id
inner join base.test_sets as test_sets on runs.test_set_id = test_sets.test_set_id
