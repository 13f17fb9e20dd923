"""Write runs and their scorings, and read back their raw text."""

import datetime
import json
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, fields

import polars as pl

from typer_app.store.connection import Row, Store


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


@dataclass(frozen=True)
class NewScoring:
    """Its measures may still be at work, so that the first tables can be stored meanwhile."""

    header: Row  # the columns of base.scorings, except `warnings`
    tables: Mapping[str, Future[pl.DataFrame]]
    warnings: Future[list[Row]]

    def wait(self) -> None:
        """Raises whatever a measure raised."""
        for table in self.tables.values():
            table.result()
        self.warnings.result()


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


def scoring_headers(store: Store, run_id: int) -> list[Row]:
    """The run's rows of base.scorings, oldest first."""
    return store.rows("from base.scorings where run_id = ? order by scoring_id", [run_id])


def headers_in_use(store: Store, test_set_id: int) -> list[Row]:
    """One scoring for each way in which we scored the systems on a revision, primary ones first."""
    return store.rows(
        """
        select scorings.* from base.scorings as scorings inner join base.runs using (run_id)
        where test_set_id = ? and not is_human and scored_by is null
        qualify row_number() over (
            partition by settings, aligner, optional_words, slice_by, setup
            order by is_primary desc, scoring_id desc
        ) = 1
        order by is_primary desc, scoring_id desc
        """,
        [test_set_id],
    )


def load_hypotheses(store: Store, run_id: int) -> pl.DataFrame:
    sql = "select * exclude (run_id) from base.hypotheses where run_id = ? order by position"
    return store.frame(sql, [run_id])


def load_own_attributes(store: Store, run_id: int) -> pl.DataFrame:
    return store.frame(
        "select position, name, value from base.attributes where run_id = ?"
        " order by name, position",
        [run_id],
    )


def load_alignment(store: Store, run: StoredRun, scoring_id: int) -> pl.DataFrame:
    """A scoring's utterances, as the measures are given them."""
    return store.frame(
        """
        with counted as (
            select position, any_value(language) as slice, any_value(word_unit) as word_unit,
                sum(chars)::integer as chars, sum(char_errors)::integer as char_errors
            from base.counts inner join base.scoring_languages using (scoring_id, language)
            where scoring_id = $1 group by position
        )
        select * exclude (test_set_id, run_id, scoring_id) replace (
            coalesce(reference_language, language) as language,
            coalesce(hypothesis, '') as hypothesis
        )
        from (from base.utterances where test_set_id = $2)
        inner join (from base.hypotheses where run_id = $3) using (position)
        inner join (from base.aligned where scoring_id = $1) using (position)
        inner join counted using (position)
        order by position
        """,
        [scoring_id, run.test_set_id, run.run_id],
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


def add_scoring(store: Store, run_id: int, scoring: NewScoring) -> int:
    """Unless its header says otherwise, it arrives last, and a run's first is its primary one."""
    scoring_id = store.next_id()
    is_first = not store.row("from base.scorings where run_id = ?", [run_id])
    header = {"arrival": scoring_id, "is_primary": is_first} | scoring.header
    for table, measured in scoring.tables.items():
        if (frame := measured.result()).height:
            store.append(table, frame, scoring_id=scoring_id)
    warnings = json.dumps(scoring.warnings.result(), ensure_ascii=False)
    store.insert("scorings", scoring_id=scoring_id, run_id=run_id, warnings=warnings, **header)
    return scoring_id


def add_weights(store: Store, scoring_id: int, weights: str | None) -> None:
    """A scoring that already has a traffic mix keeps it."""
    sql = "update base.scorings set weights = ? where scoring_id = ? and weights is null"
    store.execute(sql, [weights, scoring_id])


def make_primary(store: Store, run_id: int, scoring_id: int) -> None:
    sql = "update base.scorings set is_primary = (scoring_id = ?) where run_id = ?"
    store.execute(sql, [scoring_id, run_id])
