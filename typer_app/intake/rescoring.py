"""Score stored raw text again."""

from functools import cache

from typer_app.intake.joining import left_join
from typer_app.intake.stored_test_sets import StoredTestSets
from typer_app.readers.schema import Progress
from typer_app.scoring.core import score_run
from typer_app.scoring.options import Choice, Recipe
from typer_app.store import Store, catalog, runs, scorings, test_sets
from typer_app.store.runs import StoredRun
from typer_app.verdicts import selection
from typer_app.verdicts.selection import Selector


def rescore(
    store: Store, selector: Selector, choice: Choice, progress: Progress, *, primary: bool
) -> list[catalog.RunSummary]:
    """Score the chosen runs again, and summarize all their scorings."""
    choice.recipe()  # a bad name is the first thing to say
    chosen = {each.run_id for each in selection.one_or_all(catalog.scorings(store), selector)}
    known = StoredTestSets(store)
    wanted = []
    for run in (run for run in known.runs if run.run_id in chosen):
        stored = scorings.of_run(store, run.run_id)
        own = next((s.method for s in stored if s.is_primary and not s.method.scored_by), None)
        # Only all of a test set's runs together move to a preset's newest version.
        is_whole = all(
            other.run_id in chosen or other.is_human
            for other in known.runs
            if other.test_set == run.test_set
        )
        in_use = () if is_whole and selector.run is None else known.recipes(run.test_set)
        wanted.append((run, choice.recipe(in_use, like=own)))
    _add_missing(store, wanted, progress)
    for run, recipe in wanted:
        method = recipe.method()
        if scoring_id := scorings.id_of(store, run.run_id, method):
            scorings.add_weights(store, scoring_id, method.weights)
            if primary:
                scorings.make_primary(store, run.run_id, scoring_id)
    score_transcribers(store, progress)
    ids = [each.scoring_id for each in catalog.scorings(store) if each.run_id in chosen]
    return catalog.run_summaries(store, ids)


def score_transcribers(store: Store, progress: Progress) -> None:
    """A floor holds only under the system's own normalizer, so each one in use gets its own."""
    wanted = [
        (run, Recipe.of_stored(method))
        for run in runs.stored_runs(store)
        if run.is_human
        for method in scorings.methods_in_use(store, run.test_set_id)
    ]
    _add_missing(store, wanted, progress)


def _add_missing(store: Store, wanted: list[tuple[StoredRun, Recipe]], progress: Progress) -> None:
    utterances = cache(lambda test_set_id: test_sets.load(store, test_set_id).utterances)
    for run, recipe in sorted(wanted, key=lambda pair: pair[0].run_id):
        if not scorings.id_of(store, run.run_id, recipe.method()):
            hypotheses = runs.load_hypotheses(store, run.run_id)
            rows = left_join(utterances(run.test_set_id), hypotheses, "position")
            scoring = score_run(rows, recipe, skips_missing=run.skips_missing, progress=progress)
            scorings.add(store, run.run_id, scoring)
