"""Score stored raw text again."""

from typer_app.intake.recipe import Recipe
from typer_app.intake.scoring import Progress, score_run
from typer_app.store import Row, Store, runs


def stored_scoring_id(store: Store, run_id: int, header: Row) -> int | None:
    """The run's scoring that was made this way, if it has one."""
    keys = ("normalizer", "signature", "slice_by", "setup")
    sql = "select scoring_id from base.scorings where run_id = ?"
    sql += "".join(f" and {key} = ?" for key in keys)
    return next(iter(store.values(sql, [run_id, *(header[key] for key in keys)])), None)


def ensure_scoring(store: Store, run_id: int, recipe: Recipe, progress: Progress) -> int:
    if scoring_id := stored_scoring_id(store, run_id, recipe.header):
        return scoring_id
    (run,) = store.rows("from base.runs where run_id = ?", [run_id])
    rows = runs.load_test_set(store, run["test_set_id"]).utterances.join(
        runs.load_hypotheses(store, run_id), on="position", maintain_order="left"
    )
    scoring = score_run(rows, recipe, skips_missing=run["skips_missing"], progress=progress)
    return runs.add_scoring(store, run_id, scoring)


def rescore(
    store: Store, run_ids: list[int], recipe: Recipe, progress: Progress, *, primary: bool
) -> None:
    for run_id in run_ids:
        scoring_id = ensure_scoring(store, run_id, recipe, progress)
        if primary:
            runs.make_primary(store, run_id, scoring_id)
    score_transcribers(store, progress)


def recipes_in_use(store: Store, test_set_id: int) -> list[Recipe]:
    """Those of primary scorings first."""
    rows = store.rows(
        "select settings, aligner, optional_words, slice_by, setup"
        " from base.scorings inner join base.runs using (run_id)"
        " where test_set_id = ? and not is_human and scored_by is null"
        " group by all order by bool_or(is_primary) desc, max(scoring_id) desc",
        [test_set_id],
    )
    return [Recipe.of_stored(row) for row in rows]


def score_transcribers(store: Store, progress: Progress) -> None:
    """A floor holds only under the system's own normalizer, so each one in use gets its own."""
    for run in store.rows("select run_id, test_set_id from base.runs where is_human"):
        for recipe in recipes_in_use(store, run["test_set_id"]):
            ensure_scoring(store, run["run_id"], recipe, progress)
