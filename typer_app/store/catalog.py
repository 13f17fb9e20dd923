"""What a store holds: its scorings and test sets, as typed records."""

import datetime
import json
from dataclasses import dataclass
from typing import Any, Literal

from typer_app.store.connection import Row, Store

LanguageMode = Literal["forced", "detected"]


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
    text_warnings: list[Row]

    @property
    def run(self) -> str:
        return f"{self.system}@{self.version}"


def scorings(store: Store) -> list[Scoring]:
    """Every scoring of a system, oldest first."""
    rows = store.rows("from scorings order by date, scoring_id")
    for row in rows:
        for name in ("conditions", "settings", "text_warnings"):
            row[name] = row[name] and json.loads(row[name])
    return [Scoring(**row) for row in rows]


def scoring(store: Store, scoring_id: int) -> Scoring:
    return next(found for found in scorings(store) if found.scoring_id == scoring_id)


def view_rows(store: Store, view: str, scoring_id: int, order: str = "all") -> list[Row]:
    """One scoring's rows of a view, without the columns that only name the scoring."""
    return store.rows(
        "select * exclude (system, version, date, test_set, language_mode, normalizer, is_primary,"
        f" custom_vocabulary, scoring_id) from {view} where scoring_id = ? order by {order}",
        [scoring_id],
    )
