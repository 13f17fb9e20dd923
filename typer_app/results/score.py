"""What `score` gives back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer_app.display.charts import Plotted, intervals
from typer_app.display.latex import as_latex
from typer_app.intake.in_memory import ingested
from typer_app.intake.request import Request
from typer_app.measures.alignments import ALIGNMENTS
from typer_app.measures.words import WORDS
from typer_app.messages import message
from typer_app.readers.schema import Progress
from typer_app.report import paper, score
from typer_app.report.labels import row_label
from typer_app.report.section import Block
from typer_app.results.shown import Shown
from typer_app.scoring.core import no_progress
from typer_app.settings import Settings
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.store.queries.score import WorstUtterance, rows_of, worst_utterances
from typer_app.text.warning_record import TextWarning
from typer_app.verdicts import coverage
from typer_app.verdicts.records import record_from
from typer_app.wording import Metric

if TYPE_CHECKING:
    import altair as alt


@dataclass(frozen=True, repr=False)
class Rates(Shown):
    """The counts and rates of all utterances pooled."""

    wer: float | None
    """The word error rate. There is none if the references hold no words."""
    cer: float | None
    """The character error rate."""
    wer_as_written: float | None
    """The word error rate before anything is forgiven."""
    cer_as_written: float | None
    """The character error rate before anything is forgiven."""
    utterances: int
    """How many utterances were scored."""
    words: int
    """The words of the references."""
    errors: int
    """Substitutions, deletions and insertions together."""
    substitutions: int
    """The words that came out wrong."""
    deletions: int
    """The words that were dropped."""
    insertions: int
    """The words that were added."""
    errors_as_written: int
    """The word errors before anything is forgiven."""
    chars: int
    """The characters of the references."""
    char_errors: int
    """The edit distance in characters."""
    normalizer: str
    """The name of the normalizer."""
    signature: str
    """A digest of all that decides the counts. Compare only rates that share it."""


@dataclass(frozen=True, repr=False)
class Scored(Rates):
    """The error rates of one system's transcripts, which are not stored."""

    wer_low: float | None
    """The lower end of the word error rate's 95% interval, if the sample allows one."""
    wer_high: float | None
    """The upper end of that interval."""
    cer_low: float | None
    """The lower end of the character error rate's 95% interval."""
    cer_high: float | None
    """The upper end of that interval."""
    interval_unit: str | None
    """What the intervals go by, such as `speaker`."""
    languages: list[Row]
    """The rows of `language_scores`, the largest first."""
    worst: list[WorstUtterance]
    """The five utterances with most errors."""
    notes: list[str]
    """What was assumed or left out."""
    warnings: list[TextWarning]
    """Warnings about text that may mislead."""
    scoring: Scoring = field(repr=False, compare=False)
    rows: list[Row] = field(repr=False, compare=False)  # the languages, then all of them pooled

    @property
    def blocks(self) -> list[Block]:
        return score.blocks(self.scoring, self.rows, self.notes)

    def chart(self) -> alt.LayerChart:
        """Draw each language's rate with its interval, as an Altair chart."""
        return chart_of_rates(score.with_rates(self.rows))

    def to_latex(self) -> str:
        """Write the rates as a booktabs table."""
        return as_latex([paper.of_score(self.scoring, self.rows)])

    def _short_form(self) -> Sequence[Block]:
        notes = [*self.notes, *(warning["message"] for warning in self.warnings)]
        return score.blocks(self.scoring, self.rows, notes)

    def _quoted(self) -> Sequence[WorstUtterance]:
        return self.worst


@dataclass(frozen=True, repr=False)
class QuickScore(Rates):
    """Rates that are counted at once. Whatever else `Scored` has is computed on its first use."""

    describe: Callable[[], Request] = field(repr=False, compare=False)

    def __getattr__(self, name: str) -> Any:
        if name not in _ON_DEMAND:
            raise AttributeError(f"the result of score() has no attribute {name!r}")
        return getattr(self._whole, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_ON_DEMAND]

    @cached_property
    def causes(self) -> list[Row]:
        """Give the rows of `error_causes`, the commonest cause first."""
        with ingested([self.describe()], Settings()) as (store, (scoring,), _):
            return rows_of(
                store, "error_causes", scoring.scoring_id, "errors desc, language, cause"
            )

    @cached_property
    def _whole(self) -> Scored:
        return scored(self.describe(), Settings(), Path(), no_progress)

    def _short_form(self) -> Sequence[Block]:
        return self._whole._short_form()

    def _quoted(self) -> Sequence[WorstUtterance]:
        return self._whole.worst


_ON_DEMAND = {*Scored.__annotations__, "blocks", "chart", "to_latex"} - {"scoring", "rows"}


def scored(request: Request, settings: Settings, folder: Path, progress: Progress) -> Scored:
    """Score one run in a temporary store, with only the measures that the short answer needs."""
    measures = (WORDS, ALIGNMENTS)
    with ingested([request], settings, folder, progress, measures) as (store, scorings, receipts):
        (scoring,), (receipt,) = scorings, receipts
        (total,) = rows_of(store, "run_scores", scoring.scoring_id)
        languages = rows_of(store, "language_scores", scoring.scoring_id, "words desc, language")
        coverage.mark(store, scoring.scoring_id, total, languages)
        worst = worst_utterances(store, scoring.scoring_id)
    rows = score.rows_with_total(total, languages)
    return record_from(
        Scored,
        rows[-1],
        signature=scoring.signature,
        languages=languages,
        worst=worst,
        notes=receipt.notes,
        warnings=receipt.warnings,
        scoring=scoring,
        rows=rows,
    )


def chart_of_rates(rows: Sequence[Mapping[str, Any]]) -> alt.LayerChart:
    """Draw rows of `language_scores`, each by its own metric."""
    plotted = []
    for row in rows:
        metric = Metric.of(score.main_column(row), row.get("word_unit"))
        rate, low, high = (row[metric.column + end] for end in ("", "_low", "_high"))
        plotted.append(Plotted(metric.mark(row_label(row)), rate, low, high))
    return intervals(message("Error rate in percent, with its 95% interval"), plotted)
