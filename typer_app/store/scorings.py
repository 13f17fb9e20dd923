"""Write a run's scorings, and read back how they were made."""

import json
from dataclasses import asdict, dataclass, fields

import polars as pl

from typer_app.scoring.core import ScoredRun
from typer_app.scoring.options import OptionsRow
from typer_app.store import schema
from typer_app.store.connection import Row, Store
from typer_app.store.runs import StoredRun
from typer_app.text.warning_record import TextWarning


@dataclass(frozen=True)
class StoredScoring:
    """A row of base.scorings."""

    scoring_id: int
    options: OptionsRow
    missing: int
    empty: int
    warnings: list[TextWarning]
    arrival: int | None  # its place among all scorings, which a replacement keeps
    is_primary: bool


def of_run(store: Store, run_id: int) -> list[StoredScoring]:
    """List a run's scorings, oldest first."""
    rows = store.rows("from base.scorings where run_id = ? order by scoring_id", [run_id])
    return [
        StoredScoring(
            scoring_id=row["scoring_id"],
            options=_options_row(row),
            missing=row["missing"],
            empty=row["empty"],
            warnings=json.loads(row["warnings"]),
            arrival=row["arrival"],
            is_primary=row["is_primary"],
        )
        for row in rows
    ]


def by_id(store: Store, run_id: int, scoring_id: int) -> StoredScoring:
    """Read one of a run's scorings."""
    return next(scoring for scoring in of_run(store, run_id) if scoring.scoring_id == scoring_id)


def id_of(store: Store, run_id: int, options: OptionsRow) -> int | None:
    """Find the run's scoring that was made with these options, if it has one."""
    for scoring in of_run(store, run_id):
        if scoring.options.scores_like(options):
            return scoring.scoring_id
    return None


def options_in_use(store: Store, test_set_id: int) -> list[OptionsRow]:
    """List the distinct options with which we scored the systems on a revision, primary first."""
    rows = store.rows(schema.statement("scoring_options_in_use"), [test_set_id])
    return [_options_row(row) for row in rows]


def _options_row(row: Row) -> OptionsRow:
    return OptionsRow(**{field.name: row[field.name] for field in fields(OptionsRow)})


def load_alignment(store: Store, run: StoredRun, scoring_id: int) -> pl.DataFrame:
    """Read a scoring's aligned utterances, in the shape that the measures are given."""
    ids = [scoring_id, run.test_set_id, run.run_id]
    return store.frame(schema.statement("aligned_utterances"), ids)


def add(
    store: Store, run_id: int, scored: ScoredRun, in_place_of: StoredScoring | None = None
) -> int:
    """Store a scoring and return its id. A run's first scoring becomes its primary one.

    With `in_place_of` it takes that scoring's place in the order, and so its page's address.
    """
    scoring_id = store.next_id()
    for table, rows in scored.tables.items():
        store.append(table, rows, scoring_id=scoring_id)
    store.append("scoring_languages", scored.languages, scoring_id=scoring_id)
    store.insert(
        "scorings",
        scoring_id=scoring_id,
        run_id=run_id,
        arrival=in_place_of.arrival if in_place_of else scoring_id,
        is_primary=not store.row("from base.scorings where run_id = ?", [run_id]),
        missing=scored.missing,
        empty=scored.empty,
        warnings=json.dumps(scored.warnings, ensure_ascii=False),
        **asdict(scored.options.to_row()),
    )
    return scoring_id


def add_weights(store: Store, scoring_id: int, weights: str | None) -> None:
    """Give a scoring a traffic mix, unless it has one already."""
    sql = "update base.scorings set weights = ? where scoring_id = ? and weights is null"
    store.execute(sql, [weights, scoring_id])


def make_primary(store: Store, run_id: int, scoring_id: int) -> None:
    """Make this the scoring by which the run is listed, ranked and gated."""
    sql = "update base.scorings set is_primary = (scoring_id = ?) where run_id = ?"
    store.execute(sql, [scoring_id, run_id])
