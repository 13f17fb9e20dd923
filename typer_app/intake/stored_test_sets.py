"""What the store holds that bears on new runs, with what the runs read so far will add to it."""

from collections import defaultdict

from typer_app.readers.schema import Transcripts
from typer_app.scoring.options import Recipe
from typer_app.store import Store, runs, scorings, test_sets
from typer_app.store.runs import StoredRun
from typer_app.store.test_sets import TestSet


class StoredTestSets:
    """Each revision is loaded once, however many runs share it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.runs: list[StoredRun] = runs.stored_runs(store)
        self.references: dict[str, Transcripts] = {}  # the files that were read already
        self._revisions: dict[tuple[str, int], TestSet] = {}
        self._new_recipes: dict[str, list[Recipe]] = defaultdict(list)

    def latest(self, name: str) -> TestSet | None:
        numbers = [number for each, number in self._revisions if each == name]
        numbers += test_sets.revision_ids(self.store, name)
        return self.revision(name, max(numbers)) if numbers else None

    def revision(self, name: str, number: int) -> TestSet:
        if (name, number) not in self._revisions:
            test_set_id = test_sets.revision_ids(self.store, name)[number]
            self.keep(test_sets.load(self.store, test_set_id))
        return self._revisions[name, number]

    def keep(self, test_set: TestSet) -> None:
        self._revisions[test_set.name, test_set.revision] = test_set

    def recipes(self, name: str) -> list[Recipe]:
        """How systems are scored on a test set: on its latest revision and as primary first."""
        ids = test_sets.revision_ids(self.store, name)
        methods = [
            method
            for revision in sorted(ids, reverse=True)
            for method in scorings.methods_in_use(self.store, ids[revision])
        ]
        return [*map(Recipe.of_stored, methods), *self._new_recipes[name]]

    def use(self, name: str, recipe: Recipe) -> None:
        self._new_recipes[name].append(recipe)
