"""Write a run's scorings, and read back how they were made."""

import json
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, fields

import polars as pl

from typer_app.store.connection import Row, Store
from typer_app.store.runs import StoredRun
from typer_app.text.warning_record import TextWarning


@dataclass(frozen=True)
class Method:
    """What base.scorings says of how a scoring was made."""

    normalizer: str
    aligner: str
    optional_words: bool
    signature: str
    settings: str | None  # the normalizer as JSON, unless another tool scored
    slice_by: str
    setup: str  # JSON
    weights: str | None  # JSON
    scored_by: str | None = None

    def is_like(self, other: "Method") -> bool:
        """Whether the same text gets the same figures."""
        deciding = ("normalizer", "signature", "slice_by", "setup")
        return all(getattr(self, name) == getattr(other, name) for name in deciding)


@dataclass(frozen=True)
class StoredScoring:
    method: Method
    missing: int
    empty: int
    warnings: list[TextWarning]
    scoring_id: int
    arrival: int | None
    is_primary: bool


@dataclass(frozen=True)
class NewScoring:
    """Its measures may still be at work, so that the first tables can be stored meanwhile."""

    method: Method
    missing: int
    empty: int
    checks: Future[list[TextWarning]]
    tables: Mapping[str, Future[pl.DataFrame]]
    in_place_of: StoredScoring | None = None
    is_primary: bool | None = None  # by default, a run's first scoring is

    @property
    def warnings(self) -> list[TextWarning]:
        return self.checks.result()

    def wait(self) -> None:
        """Raises whatever a measure raised."""
        for table in self.tables.values():
            table.result()
        self.checks.result()


def of_run(store: Store, run_id: int) -> list[StoredScoring]:
    """Oldest first."""
    rows = store.rows("from base.scorings where run_id = ? order by scoring_id", [run_id])
    return [
        StoredScoring(
            _method(row),
            row["missing"],
            row["empty"],
            json.loads(row["warnings"]),
            row["scoring_id"],
            row["arrival"],
            row["is_primary"],
        )
        for row in rows
    ]


def id_of(store: Store, run_id: int, method: Method) -> int | None:
    """The run's scoring that was made this way, if it has one."""
    alike = (each.scoring_id for each in of_run(store, run_id) if each.method.is_like(method))
    return next(alike, None)


def methods_in_use(store: Store, test_set_id: int) -> list[Method]:
    """Each way in which we scored the systems on a revision, primary ones first."""
    rows = store.rows(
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
    return list(map(_method, rows))


def _method(row: Row) -> Method:
    return Method(*(row[field.name] for field in fields(Method)))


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


def add(store: Store, run_id: int, scoring: NewScoring) -> int:
    scoring_id = store.next_id()
    for table, measured in scoring.tables.items():
        store.append(table, measured.result(), scoring_id=scoring_id)
    is_first = not store.row("from base.scorings where run_id = ?", [run_id])
    store.insert(
        "scorings",
        scoring_id=scoring_id,
        run_id=run_id,
        arrival=scoring.in_place_of.arrival if scoring.in_place_of else scoring_id,
        is_primary=is_first if scoring.is_primary is None else scoring.is_primary,
        missing=scoring.missing,
        empty=scoring.empty,
        warnings=json.dumps(scoring.warnings, ensure_ascii=False),
        **vars(scoring.method),
    )
    return scoring_id


def add_weights(store: Store, scoring_id: int, weights: str | None) -> None:
    """A scoring that already has a traffic mix keeps it."""
    sql = "update base.scorings set weights = ? where scoring_id = ? and weights is null"
    store.execute(sql, [weights, scoring_id])


def make_primary(store: Store, run_id: int, scoring_id: int) -> None:
    sql = "update base.scorings set is_primary = (scoring_id = ?) where run_id = ?"
    store.execute(sql, [scoring_id, run_id])
