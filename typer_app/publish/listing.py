"""Runs and spot checks as the lists on overview pages show them."""

from collections.abc import Sequence

from typer_app.publish import addresses, queries
from typer_app.publish.source import Source
from typer_app.publish.tables import Table
from typer_app.report.spot_checks import SpotCheck
from typer_app.store import Row
from typer_app.store.catalog import Scoring

_NAMING = "system version date test_set revision language_mode custom_vocabulary normalizer notice"


def _named(scoring: Scoring) -> Row:
    return {name: getattr(scoring, name) for name in [*_NAMING.split(), "scoring_id"]}


def run_row(source: Source, scoring: Scoring) -> Row:
    return {
        **source.summaries[scoring.scoring_id]["total"],
        **_named(scoring),
        "address": source.places[scoring.scoring_id],
        "run_address": addresses.of_run(scoring),
        "gate": source.gates.get(scoring.run_id),
    }


def version_row(source: Source, leading: Scoring) -> Row:
    return run_row(source, leading) | {"gate": source.gates.get(source.deciding(leading).run_id)}


def lists(
    source: Source,
    scorings: Sequence[Scoring],
    checks: Sequence[SpotCheck],
    most: int | None = None,
) -> dict[str, Table]:
    """The tables `runs` and `spot_checks`, newest first."""
    runs = [run_row(source, each) for each in reversed(scorings) if each.is_primary][:most]
    spots = [
        check.total | {"address": addresses.of_spot_check(check), "headline": check.sentence}
        for check in reversed(checks)
    ][:most]
    return {
        "runs": queries.RUNS.holding(runs, scorings=[row["scoring_id"] for row in runs]),
        "spot_checks": queries.SPOT_CHECKS.holding(
            spots, checks=[r["spot_check_id"] for r in spots]
        ),
    }


def rates(source: Source, scorings: Sequence[Scoring]) -> Row:
    """Every language of these scorings: as a `table`, as a `grid` by scoring and language, and
    as `languages`, each with its row in the last scoring that has it."""
    grid = {
        each.scoring_id: {
            row["language"]: row | _named(each)
            for row in source.summaries[each.scoring_id]["languages"]
        }
        for each in scorings
    }
    languages: Row = {}
    for rows in reversed(grid.values()):
        languages |= {tag: row for tag, row in rows.items() if tag not in languages}
    every = [row for rows in grid.values() for row in rows.values()]
    table = queries.RATES.holding(every, scorings=list(grid))
    return {"table": table, "grid": grid, "languages": languages}
