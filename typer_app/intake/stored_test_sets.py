"""What the store holds that bears on new runs, with what the runs read so far will add to it."""

from collections import defaultdict

from typer_app.readers.schema import Transcripts
from typer_app.scoring.options import ScoringOptions
from typer_app.store import Store, runs, scorings, test_sets
from typer_app.store.runs import StoredRun
from typer_app.store.test_sets import TestSet


class StoredTestSets:
    """The test sets that new runs are planned against. Each revision is loaded only once."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.runs: list[StoredRun] = runs.stored_runs(store)
        self.references: dict[str, Transcripts] = {}  # the files that were read already
        self._revisions: dict[tuple[str, int], TestSet] = {}
        self._planned_options: dict[str, list[ScoringOptions]] = defaultdict(list)

    def latest(self, name: str) -> TestSet | None:
        """Give a test set's latest revision, whether it is stored or planned."""
        numbers = [number for test_set, number in self._revisions if test_set == name]
        numbers += test_sets.revision_ids(self.store, name)
        return self.revision(name, max(numbers)) if numbers else None

    def revision(self, name: str, number: int) -> TestSet:
        if (name, number) not in self._revisions:
            test_set_id = test_sets.revision_ids(self.store, name)[number]
            self.keep(test_sets.load(self.store, test_set_id))
        return self._revisions[name, number]

    def keep(self, test_set: TestSet) -> None:
        """Remember a new or changed revision, so that the runs planned after it see it."""
        self._revisions[test_set.name, test_set.revision] = test_set

    def options_in_use(self, name: str) -> list[ScoringOptions]:
        """List how a test set's systems are scored: latest revision and primary scorings first."""
        ids = test_sets.revision_ids(self.store, name)
        stored = [
            ScoringOptions.from_row(row)
            for revision in sorted(ids, reverse=True)
            for row in scorings.options_in_use(self.store, ids[revision])
        ]
        return [*stored, *self._planned_options[name]]

    def use_options(self, name: str, options: ScoringOptions) -> None:
        """Remember how a planned run will be scored, so that later ones are scored alike."""
        self._planned_options[name].append(options)
