"""Write runs, and read back their raw text."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field, fields

import polars as pl

from typer_app.store import schema
from typer_app.store.connection import Store


@dataclass(frozen=True)
class RunFacts:
    """What base.runs says of a run. A second transcription is one too."""

    is_human: bool
    system: str
    version: str
    date: datetime.date
    language_mode: str
    custom_vocabulary: str | None
    conditions: str  # JSON
    skips_missing: bool
    extra: int
    source_format: str
    fingerprint: str
    # False if it was assumed or inferred, and None if an earlier release stored the run.
    language_mode_stated: bool | None = field(default=None, kw_only=True)

    @property
    def name(self) -> str:
        return self.system if self.is_human else f"{self.system}@{self.version}"

    @property
    def kind(self) -> tuple[object, ...]:
        """Give all that tells the runs of one test set apart, except their dates."""
        return self.is_human, self.system, self.version, self.language_mode, self.custom_vocabulary


@dataclass(frozen=True)
class StoredRun(RunFacts):
    """A run on one revision of a test set."""

    run_id: int
    test_set_id: int
    test_set: str
    revision: int
    gate_decisions: int


def stored_runs(store: Store) -> list[StoredRun]:
    """List every run and second transcription, by revision and then by date."""
    return [StoredRun(**row) for row in store.rows(schema.statement("stored_runs"))]


def by_id(store: Store, run_id: int) -> StoredRun:
    """Read one run."""
    return next(run for run in stored_runs(store) if run.run_id == run_id)


def copies(stored: Iterable[StoredRun], run: StoredRun) -> list[StoredRun]:
    """List a run's rows on every revision, itself included. Together they are one run."""
    identity = run.test_set, run.kind, run.date
    return [other for other in stored if (other.test_set, other.kind, other.date) == identity]


def transcribed_ids(store: Store, run: StoredRun) -> pl.Series:
    """List the utterances for which the run has a transcript."""
    return store.frame(
        "select id from base.utterances inner join base.hypotheses using (position)"
        " where test_set_id = ? and run_id = ? and hypothesis is not null order by position",
        [run.test_set_id, run.run_id],
    )["id"]


def load_hypotheses(store: Store, run_id: int) -> pl.DataFrame:
    """Read a run's raw output for each utterance, in order of position."""
    sql = "select * exclude (run_id) from base.hypotheses where run_id = ? order by position"
    return store.frame(sql, [run_id])


def load_own_attributes(store: Store, run_id: int) -> pl.DataFrame:
    """Read the attributes that belong to this run and not to its test set."""
    return store.frame(
        "select position, name, value from base.attributes where run_id = ?"
        " order by name, position",
        [run_id],
    )


def state_language_mode(store: Store, run: StoredRun) -> None:
    """Record, on every copy of a run, that the mode which was assumed has now been given."""
    for copy in copies(stored_runs(store), run):
        sql = "update base.runs set language_mode_stated = true where run_id = ?"
        store.execute(sql, [copy.run_id])


def add_run(
    store: Store,
    test_set_id: int,
    run: RunFacts,
    hypotheses: pl.DataFrame,
    attributes: pl.DataFrame,
) -> int:
    """Store a run's facts, raw text and own attributes, and return its id."""
    run_id = store.next_id()
    header = {column.name: getattr(run, column.name) for column in fields(RunFacts)}
    names = attributes["name"].unique().sort().to_list()
    store.insert("runs", run_id=run_id, test_set_id=test_set_id, own_attributes=names, **header)
    store.append("hypotheses", hypotheses, run_id=run_id)
    store.append("attributes", attributes, test_set_id=test_set_id, run_id=run_id)
    return run_id
