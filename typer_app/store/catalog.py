"""What a store holds: its scorings and test sets, as typed records."""

import datetime
import json
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from typer_app.store.connection import Row, Store
from typer_app.store.queries.score_rows import Metric
from typer_app.store.queries.spot_checks import SpotCheckTotal
from typer_app.text.warning_record import TextWarning

LanguageMode = Literal["forced", "detected"]
FEWEST_FOR_AN_INTERVAL = 3  # clusters, as the jackknife has it


@dataclass(frozen=True)
class Scoring:
    """A row of the `scorings` view."""

    system: str
    version: str
    date: datetime.date
    test_set: str
    language_mode: LanguageMode
    normalizer: str
    is_primary: bool
    custom_vocabulary: str | None
    scoring_id: int
    run_id: int
    revision: int
    fingerprint: str
    description: str | None
    transcribed_by: str | None
    instructions: str | None
    notice: str | None
    withdrawn_utterances: int
    amended_on: datetime.date | None
    conditions: dict[str, str]
    source_format: str
    skips_missing: bool
    missing: int
    empty: int
    extra: int
    aligner: str
    optional_words: bool
    signature: str
    settings: dict[str, Any] | None
    scored_by: str | None
    slice_by: Literal["audio", "reference", "speaker"]
    text_warnings: list[TextWarning]
    arrival: int
    failed: int = 0  # requests that the service answered with an error
    language_mode_stated: bool = False

    @property
    def run(self) -> str:
        return f"{self.system}@{self.version}"

    @property
    def sample(self) -> tuple[str, int]:
        return self.test_set, self.revision

    @property
    def method(self) -> tuple[str, str]:
        """All that decides how a text is counted."""
        return self.signature, self.slice_by


class RunSummary(TypedDict):
    system: str
    version: str
    date: datetime.date
    test_set: str
    revision: int
    language_mode: LanguageMode
    language_mode_stated: bool
    custom_vocabulary: str | None
    normalizer: str
    is_primary: bool
    signature: str
    utterances: int
    primary_metric: Metric | None
    micro_wer: float | None
    macro_wer: float | None
    micro_cer: float | None
    macro_cer: float | None
    notice: str | None
    gate: str | None
    gate_lapsed: bool
    is_in_use: bool  # whether this version is the one that was shipped last


class Transcriber(TypedDict):
    run_id: int
    transcriber: str
    test_set: str
    revision: int
    date: datetime.date


def scorings(store: Store) -> list[Scoring]:
    """Every scoring of a system, oldest first."""
    rows = store.rows("from scorings order by date, arrival, scoring_id")
    for row in rows:
        for name in ("conditions", "settings", "text_warnings"):
            row[name] = row[name] and json.loads(row[name])
    return [Scoring(**row) for row in rows]


def scoring(store: Store, scoring_id: int) -> Scoring:
    return next(found for found in scorings(store) if found.scoring_id == scoring_id)


def run_summaries(store: Store, scoring_ids: list[int]) -> list[RunSummary]:
    """The headline figures of these scorings, each with the gate's outcome if one stands."""
    return store.records(
        RunSummary,
        """
        select scores.system, scores.version, scores.date, scores.test_set, revision,
            scores.language_mode, scores.custom_vocabulary, scores.normalizer, scores.is_primary,
            scores.signature, utterances, languages, primary_metric, micro_wer, macro_wer,
            micro_cer, macro_cer, notice, gate, coalesce(lapsed, false) as gate_lapsed,
            language_mode_stated,
            scores.system || '@' || scores.version in (
                select system || '@' || version from _in_use()
            ) as is_in_use
        from run_scores as scores
        inner join scorings using (scoring_id)
        left join (
            select scoring_id, outcome as gate, outcome is null as lapsed from gate_standings
        ) using (scoring_id)
        where list_contains(?::integer[], scoring_id)
        order by scores.system, scores.date,
            min(arrival) over (partition by run_id), arrival
        """,
        [scoring_ids],
    )


def transcribers(store: Store) -> list[Transcriber]:
    """Second human transcriptions, oldest first."""
    return store.records(
        Transcriber,
        "select run_id, system as transcriber, name as test_set, revision, date"
        " from base.runs inner join base.test_sets using (test_set_id)"
        " where is_human order by run_id",
    )


def agreement_rows(store: Store, test_set: str, transcriber: str) -> list[Row]:
    return store.rows(
        "from agreement_scores where test_set = ? and transcriber = ?"
        " qualify revision = max(revision) over () order by scoring_id, words desc, language",
        [test_set, transcriber],
    )


def spot_check_totals(store: Store) -> list[SpotCheckTotal]:
    return store.records(
        SpotCheckTotal,
        "select * exclude (element_type) from spot_check_scores where element_type is null"
        " order by date, spot_check_id",
    )
