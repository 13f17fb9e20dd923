-- The scoring with which each system votes on the references of a test set's latest revision, where
-- there are at least three systems.
with latest as (
    from base.test_sets qualify revision = max(revision) over (partition by name)
),

entrants as (
    select scoring_id, run_id, test_set_id
    from steps.all_scorings semi join latest using (test_set_id)
    where is_primary and not is_human
    qualify row_number() over (
        partition by test_set_id, system
        order by language_mode = 'forced' desc, custom_vocabulary is null desc, date desc, run_id desc
    ) = 1
)

from entrants qualify count(*) over (partition by test_set_id) >= 3
