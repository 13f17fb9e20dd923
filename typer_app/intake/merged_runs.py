"""Tell which of another store's runs, scorings and spot checks are ours too, or refuse them."""

from collections.abc import Sequence
from itertools import product

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.store import Row, Store, runs, schema, scorings
from typer_app.store.runs import StoredRun
from typer_app.store.scorings import StoredScoring
from typer_app.store.transfer import Transfer
from typer_app.wording import quoted


def pair_runs(both: Transfer) -> dict[int, int]:
    """Pair runs and their scorings. Return their choices of primary scoring that are to stand.

    The revisions are paired first. The result leads from their run's id to their scoring's.
    """
    ours, theirs, primaries = runs.stored_runs(both.ours), runs.stored_runs(both.theirs), {}
    for run in theirs:
        twin = next((other for other in ours if _is_twin(both, run, other)), None)
        copies = runs.copies(ours, run)
        if twin:
            _check_same(both, run, twin)
        elif not any(_is_twin(both, *pair) for pair in product(runs.copies(theirs, run), copies)):
            # The stores have this run on no common revision, and it must still be one run.
            for copy in copies:
                _check_same(both, run, copy)
        both.pair("run_id", run.run_id, twin.run_id if twin else None)
        here = scorings.of_run(both.ours, twin.run_id) if twin else []
        there = scorings.of_run(both.theirs, run.run_id)
        _pair_scorings(both, run, there, here)
        if twin and run.language_mode_stated and not twin.language_mode_stated:
            sql = "update base.runs set language_mode_stated = true where run_id = ?"
            both.ours.execute(sql, [twin.run_id])
        if here and there:
            both.theirs.execute(
                "update base.scorings set is_primary = false where run_id = ?", [run.run_id]
            )
            if not run.is_human and (chosen := _later_primary(both, run, there, here)):
                primaries[run.run_id] = chosen.scoring_id
    return primaries


def pair_spot_checks(both: Transfer) -> None:
    """Pair spot checks by system, version and date, and refuse two that differ."""
    sql = "select spot_check_id, (system, version, date) as name from base.spot_checks"
    here = {row["name"]: row["spot_check_id"] for row in both.ours.rows(sql)}
    for row in both.theirs.rows(sql):
        their_id, our_id = row["spot_check_id"], here.get(row["name"])
        if our_id and _items(both.ours, our_id) != _items(both.theirs, their_id):
            system, version, date = row["name"]
            raise ScorecardError(
                f"Both stores have a spot check of {system}@{version} on {date}, with other "
                "content. Nothing was merged.",
                "Delete the wrong one with `scorecard remove RUN --spot-check`, and merge again.",
            )
        both.pair("spot_check_id", their_id, our_id)


def _is_twin(both: Transfer, theirs: StoredRun, ours: StoredRun) -> bool:
    """Tell whether two runs are one. A person transcribes a revision once, on whatever day."""
    return (
        both.ids.get(theirs.test_set_id) == ours.test_set_id
        and theirs.kind == ours.kind
        and (theirs.is_human or theirs.date == ours.date)
    )


def _check_same(both: Transfer, theirs: StoredRun, ours: StoredRun) -> None:
    if theirs.conditions != ours.conditions:
        raise _conflict(ours, "other conditions")
    if theirs.skips_missing != ours.skips_missing:
        raise _conflict(ours, "another choice of --missing")
    rows = _texts(both.ours, ours).join(_texts(both.theirs, theirs), "id")
    differing = rows.filter(
        pl.col("hypothesis").ne_missing(pl.col("hypothesis_right"))
        | pl.col("detected_language").ne_missing(pl.col("detected_language_right"))
        # Format 1 kept no latencies, so only two stated ones can differ.
        | (pl.col("latency") != pl.col("latency_right"))
    )
    if differing.height:
        raise _conflict(ours, f"another result for utterance {quoted(min(differing['id']))}")


def _texts(store: Store, run: StoredRun) -> pl.DataFrame:
    return store.frame(schema.statement("run_outputs"), [run.test_set_id, run.run_id])


def _totals(store: Store, scoring: StoredScoring) -> list[Row]:
    return store.rows(schema.statement("scoring_totals"), [scoring.scoring_id])


def _items(store: Store, spot_check_id: int) -> list[Row]:
    return store.rows(schema.statement("spot_check_content"), [spot_check_id])


def _conflict(run: StoredRun, difference: str) -> ScorecardError:
    return ScorecardError(
        f"Both stores have {run.name} on {run.test_set}, dated {run.date}, with {difference}. "
        "Nothing was merged.",
        "Delete the wrong one with `scorecard remove`, or give each its own version, and merge "
        "again.",
    )


def _pair_scorings(
    both: Transfer, run: StoredRun, there: Sequence[StoredScoring], here: Sequence[StoredScoring]
) -> None:
    for theirs in there:
        twin = next((ours for ours in here if ours.options.scores_like(theirs.options)), None)
        if twin:
            if _totals(both.theirs, theirs) != _totals(both.ours, twin):
                raise _conflict(run, f"other counts under {quoted(twin.options.normalizer)}")
            if theirs.options.weights and not twin.options.weights:
                scorings.add_weights(both.ours, twin.scoring_id, theirs.options.weights)
        both.pair("scoring_id", theirs.scoring_id, twin.scoring_id if twin else None)


def _later_primary(
    both: Transfer, run: StoredRun, there: Sequence[StoredScoring], here: Sequence[StoredScoring]
) -> StoredScoring | None:
    """Give their primary scoring if it was chosen over ours, and None if ours stands.

    A store that has both scorings has chosen between them, and one that has only its own has not.
    """
    theirs, ours = (next(one for one in side if one.is_primary) for side in (there, here))
    if both.ids.get(theirs.scoring_id) == ours.scoring_id:
        return None
    we_chose = theirs.scoring_id in both.ids
    they_chose = any(both.ids.get(one.scoring_id) == ours.scoring_id for one in there)
    if we_chose == they_chose:
        raise ScorecardError(
            f"The primary scoring of {run.name} on {run.test_set} is under "
            f"{quoted(ours.options.normalizer)} here, and under "
            f"{quoted(theirs.options.normalizer)} in the other store. Nothing was merged.",
            "Run `scorecard rescore --normalizer NAME --primary` in one of them, and merge again.",
        )
    return theirs if they_chose else None
