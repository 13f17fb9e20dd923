"""Runs and spot checks as the lists on overview pages show them.

The rows are those that each scorecard read from the same views. Reading them again for every list
would make each build as slow as the store is large.
"""

from collections.abc import Iterable, Sequence

from typer_app.publish import addresses
from typer_app.publish.context import Source, Values
from typer_app.report.spot_checks import SpotCheck
from typer_app.store.catalog import Scoring
from typer_app.store.queries import listing as queries
from typer_app.store.query import QueryResult

_NAMING = (
    "scoring_id",
    "system",
    "version",
    "date",
    "test_set",
    "revision",
    "language_mode",
    "language_mode_stated",
    "custom_vocabulary",
    "normalizer",
    "notice",
)


def _named(scoring: Scoring) -> Values:
    return {name: getattr(scoring, name) for name in _NAMING}


def _newest_first(scorings: Iterable[Scoring]) -> list[Scoring]:
    return sorted(scorings, key=lambda scoring: (scoring.date, scoring.scoring_id), reverse=True)


def state(source: Source, scorings: Iterable[Scoring]) -> list[object]:
    """Gather what can change about these scorings while their figures stay, for a cache key."""
    return [
        (source.gate_statuses.of(scoring), source.overtaken.get(scoring.scoring_id))
        for scoring in scorings
    ]


def run_row(source: Source, scoring: Scoring) -> Values:
    """Gather a run's totals, its address and the gate's word on it."""
    standing, overtaken = source.gate_statuses.of(scoring), source.overtaken.get(scoring.scoring_id)
    successor = overtaken.successor if overtaken else None
    return {
        **source.summaries[scoring.scoring_id]["total"],
        **_named(scoring),
        "address": source.places[scoring.scoring_id],
        "overtaken": overtaken,
        "successor_address": successor and source.places[successor.scoring_id],
        "skips_missing": scoring.skips_missing,
        "failed": scoring.failed,
        "gate": standing.outcome,
        "standing": standing,
    }


def lists(
    source: Source,
    scorings: Sequence[Scoring],
    checks: Sequence[SpotCheck],
    most: int | None = None,
) -> dict[str, QueryResult]:
    """Give the tables `runs` and `spot_checks`, newest first."""
    shown = _newest_first(scoring for scoring in scorings if scoring.is_primary)[:most]
    runs = [run_row(source, scoring) for scoring in shown]
    spots = [
        check.total | {"address": addresses.of_spot_check(check), "headline": check.sentence}
        for check in reversed(checks)
    ][:most]
    return {
        "runs": queries.RUNS.with_rows(runs, scorings=[row["scoring_id"] for row in runs]),
        "spot_checks": queries.SPOT_CHECKS.with_rows(
            spots, checks=[row["spot_check_id"] for row in spots]
        ),
    }


def rates(source: Source, scorings: Sequence[Scoring]) -> Values:
    """Gather the rates of these scorings in every language.

    They come as a `table`, as a `grid` by scoring and language, and as `languages`, each with its
    row in the newest scoring that has it.
    """
    grid = {
        scoring.scoring_id: {
            row["language"]: row | _named(scoring)
            for row in source.summaries[scoring.scoring_id]["languages"]
        }
        for scoring in _newest_first(scorings)
    }
    every = [row for rows in grid.values() for row in rows.values()]
    languages: Values = {}
    for row in every:
        languages.setdefault(row["language"], row)
    table = queries.RATES.with_rows(every, scorings=list(grid))
    return {"table": table, "grid": grid, "languages": languages}
