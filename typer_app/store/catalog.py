"""What a store holds: its scorings and test sets, as typed records."""

import datetime
import json
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from typer_app.store import schema
from typer_app.store.connection import Row, Store, as_records
from typer_app.store.queries.coverage import languages_without_output
from typer_app.store.queries.score_rows import Metric
from typer_app.text.warning_record import TextWarning

LanguageMode = Literal["forced", "detected"]
FEWEST_FOR_AN_INTERVAL = 3  # clusters, as the jackknife has it
UNVERSIONED = "unversioned"  # the version of a system for which none is given


def run_name(system: str, version: str) -> str:
    """Name a version for a reader."""
    return system if version == UNVERSIONED else f"{system} {version}"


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
        """Give the test set and its revision."""
        return self.test_set, self.revision

    @property
    def method(self) -> tuple[str, str]:
        """Give all that decides how a text is counted."""
        return self.signature, self.slice_by


class RunSummary(TypedDict):
    """One scoring of a run, as `list` and `rescore` give it."""

    system: str
    """The system's name."""
    version: str
    """The system's version."""
    date: datetime.date
    """The day of the measurement."""
    test_set: str
    """The test set's name."""
    revision: int
    """The test set's revision."""
    language_mode: LanguageMode
    """`forced` or `detected`."""
    language_mode_stated: bool
    """Whether the mode was given, and not assumed."""
    custom_vocabulary: str | None
    """The word list that the system was given."""
    normalizer: str
    """The normalizer's name."""
    is_primary: bool
    """Whether the run is listed, ranked and gated by this scoring."""
    signature: str
    """A digest of how the text was counted."""
    utterances: int
    """The utterances that were scored."""
    languages: int
    """The languages that they are in."""
    languages_without_output: list[str]
    """The tags of those in which the system wrote nothing. The rates count them as dropped."""
    primary_metric: Metric | None
    """`wer`, or `cer` if the sample is judged in characters."""
    micro_wer: float | None
    """The word error rate over all words."""
    macro_wer: float | None
    """The average of the languages' word error rates."""
    micro_cer: float | None
    """The character error rate over all characters."""
    macro_cer: float | None
    """The average of the languages' character error rates."""
    notice: str | None
    """What every page must say about the data."""
    gate: str | None
    """The gate's outcome, if a decision stands."""
    gate_lapsed: bool
    """Whether a decision was made that no longer stands."""
    is_in_use: bool
    """Whether this version is the one that was shipped last."""


class Transcriber(TypedDict):
    """A second human transcription."""

    run_id: int
    """Its id in the store."""
    transcriber: str
    """Who made it."""
    test_set: str
    """The test set's name."""
    revision: int
    """The test set's revision."""
    date: datetime.date
    """The day on which it was made."""


def scorings(store: Store) -> list[Scoring]:
    """List every scoring of a system, oldest first."""
    rows = store.rows("from scorings order by date, arrival, scoring_id")
    for row in rows:
        for name in ("conditions", "settings", "text_warnings"):
            row[name] = row[name] and json.loads(row[name])
    return [Scoring(**row) for row in rows]


def scoring(store: Store, scoring_id: int) -> Scoring:
    return next(stored for stored in scorings(store) if stored.scoring_id == scoring_id)


def run_summaries(store: Store, scoring_ids: list[int]) -> list[RunSummary]:
    """Give the headline figures of these scorings, each with the gate's outcome if one stands."""
    rows = store.rows(schema.statement("run_summaries"), [scoring_ids])
    silent = languages_without_output(store, scoring_ids)
    for row in rows:
        row["languages_without_output"] = silent[row.pop("scoring_id")]
    return as_records(RunSummary, rows)


def transcribers(store: Store) -> list[Transcriber]:
    """List the second human transcriptions, oldest first."""
    return store.records(
        Transcriber,
        "select run_id, system as transcriber, name as test_set, revision, date"
        " from base.runs inner join base.test_sets using (test_set_id)"
        " where is_human order by run_id",
    )


def agreement_rows(store: Store, test_set: str, transcriber: str) -> list[Row]:
    """Give a transcriber's rows of agreement_scores on the latest revision that has any."""
    return store.rows(
        "from agreement_scores where test_set = ? and transcriber = ?"
        " qualify revision = max(revision) over () order by scoring_id, words desc, language",
        [test_set, transcriber],
    )
