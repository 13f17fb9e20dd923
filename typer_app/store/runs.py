"""Write runs, and read back their raw text."""

import datetime
from dataclasses import dataclass, fields

import polars as pl

from typer_app.store.connection import Store


@dataclass(frozen=True)
class Run:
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

    @property
    def name(self) -> str:
        return self.system if self.is_human else f"{self.system}@{self.version}"


@dataclass(frozen=True)
class StoredRun(Run):
    run_id: int
    test_set_id: int
    test_set: str
    revision: int
    gate_decisions: int


def stored_runs(store: Store) -> list[StoredRun]:
    """By revision, then by date."""
    rows = store.rows(
        """
        select runs.* exclude (own_attributes), name as test_set, revision,
            (select count(*) from base.gate_decisions where run_id = runs.run_id) as gate_decisions
        from base.runs as runs inner join base.test_sets using (test_set_id)
        order by revision, date, run_id
        """
    )
    return [StoredRun(**row) for row in rows]


def load_hypotheses(store: Store, run_id: int) -> pl.DataFrame:
    sql = "select * exclude (run_id) from base.hypotheses where run_id = ? order by position"
    return store.frame(sql, [run_id])


def load_own_attributes(store: Store, run_id: int) -> pl.DataFrame:
    return store.frame(
        "select position, name, value from base.attributes where run_id = ?"
        " order by name, position",
        [run_id],
    )


def add_run(
    store: Store, test_set_id: int, run: Run, hypotheses: pl.DataFrame, attributes: pl.DataFrame
) -> int:
    run_id = store.next_id()
    header = {field.name: getattr(run, field.name) for field in fields(Run)}
    names = attributes["name"].unique().sort().to_list()
    store.insert("runs", run_id=run_id, test_set_id=test_set_id, own_attributes=names, **header)
    store.append("hypotheses", hypotheses, run_id=run_id)
    store.append("attributes", attributes, test_set_id=test_set_id, run_id=run_id)
    return run_id
