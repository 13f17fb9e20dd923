-- One row per revision of a test set, and whether a later one has taken its place.
select *, max(revision) over (partition by name) as latest_revision, revision < latest_revision as is_outdated
from base.test_sets
