"""What `compare` gives back, and the parts of `show` that set two runs side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

from typer_app.display.charts import Plotted, intervals
from typer_app.display.latex import as_latex
from typer_app.messages import message
from typer_app.report import (
    as_written,
    comparability,
    compare,
    comparison_sentences,
    detection,
    explanation,
    paper,
    runaway_sentences,
    short_forms,
    trends,
)
from typer_app.report.labels import row_label
from typer_app.report.section import Block, Section
from typer_app.results.shown import Shown
from typer_app.store.catalog import Scoring
from typer_app.store.queries.causes import CauseChange, ChangedGroup, Concentration
from typer_app.store.queries.compare import ChangedUtterance, Difference
from typer_app.store.queries.language_id import LanguageIdCost, Mistake
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.explanation import ExplainedComparison, MainCause
from typer_app.verdicts.language_id import LanguageId
from typer_app.verdicts.settling import what_would_settle
from typer_app.verdicts.trends import Drift
from typer_app.wording import VERDICT_LABELS

if TYPE_CHECKING:
    import altair as alt


@dataclass(frozen=True)
class ComparedRates:
    """Two runs side by side. Each difference is the candidate minus the baseline."""

    baseline: Scoring
    """The baseline's row of `scorings`."""
    candidate: Scoring
    """The candidate's row of `scorings`."""
    comparable: bool
    """Whether the two were measured alike. If not, there are no figures."""
    reasons: list[str]
    """Why they are not comparable, each with the command that puts it right."""
    confounders: list[str]
    """What else differs: declared conditions, missing hypotheses and failed requests."""
    method: str
    """How the intervals and verdicts were made."""
    overall: Difference
    """The difference over all words (micro), with the overall verdict."""
    macro: Difference
    """The difference in the average of the languages."""
    sentence: str
    """The overall verdict in words, with the sample and the conditions that it holds for."""
    more_speakers: int | None
    """Roughly how many more speakers would settle an overall verdict that is within noise."""
    exceptions: str | None
    """What goes against the overall verdict, such as a language that is worse."""
    failures: str | None
    """The rates without failed requests, where those reverse the gap or make most of it."""
    differing_as_written: list[Difference]
    """The overall row and the languages before anything is forgiven, where the verdict differs."""
    as_written: str | None
    """The same in words."""
    cautions: list[str]
    """What limits the verdict: a version or a condition that is not declared."""
    languages: list[Difference]
    """The difference in each language, the largest language first."""
    elements: list[Difference]
    """The difference in the share of decisive elements lost: in all, then by type."""
    element_sentence: str | None
    """The verdict on decisive elements in words."""
    uncertain_sizes: str | None
    """The languages whose gap is uncertain in size, or rests on a few runaways."""
    attribution: Difference | None
    """The difference in cpWER, where both runs name speakers."""


@dataclass(frozen=True)
class NamedCause:
    """The cause that stands out in a change."""

    label: str
    """The name of the row that changed."""
    language: str | None
    """The language's tag, or none for the whole sample."""
    cause: str
    """The cause, as `error_causes` names it."""
    difference: float
    """The part of the row's difference that it makes up."""
    phrase: str
    """The same in a few words, such as "mostly from added passages"."""

    @classmethod
    def of(cls, main: MainCause) -> Self:
        label, phrase = row_label(vars(main.row)), explanation.main_cause_label(main)
        return cls(label, main.language, main.cause, main.difference, phrase)


@dataclass(frozen=True, repr=False)
class Compared(Shown, ComparedRates):
    """Two runs side by side, and why they differ."""

    changed: list[ChangedUtterance]
    """The utterances that gained most errors, then those that lost most, with their texts."""
    groups: list[Difference]
    """The difference in each group that `--by` names."""
    causes: list[CauseChange]
    """Rows of `cause_differences`. They sum to the overall difference."""
    main_causes: list[NamedCause]
    """The main cause of the overall change if that is clear, then of each worse language."""
    concentration: Concentration | None
    """How few utterances make up most of the change, if the change is clear."""
    places: list[ChangedGroup]
    """The groups that changed more than the whole sample did."""
    explanation: list[str]
    """The concentration, the places and the languages' main causes in words."""
    blocks: list[Block | Section] = field(repr=False, compare=False)
    answer_blocks: Sequence[Block | Section] = field(repr=False, compare=False)
    comparison: ExplainedComparison = field(repr=False, compare=False)

    @classmethod
    def of(cls, comparison: ExplainedComparison) -> Self:
        return cls(
            **vars(_compared_rates(comparison)),
            changed=comparison.changed,
            groups=comparison.groups,
            causes=comparison.causes,
            main_causes=[NamedCause.of(main) for main in comparison.main_causes],
            concentration=comparison.concentration,
            places=comparison.places,
            explanation=explanation.explanation(comparison),
            blocks=compare.blocks(comparison),
            answer_blocks=list(short_forms.of_comparison(comparison)),
            comparison=comparison,
        )

    def chart(self) -> alt.LayerChart:
        """Draw each language's difference with its interval, as an Altair chart."""
        rows = [*self.languages, self.overall] if len(self.languages) > 1 else [self.overall]
        plotted = [
            Plotted(
                row.named_metric.mark(row_label(vars(row))),
                row.difference,
                row.low,
                row.high,
                VERDICT_LABELS[row.verdict],
            )
            for row in rows
        ]
        title = message("Candidate minus baseline in points, with its 95% interval")
        return intervals(title, plotted, is_signed=True)

    def to_latex(self) -> str:
        """Write the differences, with their intervals and p values, as a booktabs table."""
        return as_latex([paper.of_comparison(self.comparison)])

    def _details(self) -> Sequence[Block]:
        return list(explanation.changed_passages(self.comparison))


@dataclass(frozen=True)
class DetectionCost:
    """What a version loses when it must detect the language."""

    release_note: str | None
    """The cost in words, if the version was run with the language both forced and detected."""
    hidden: str | None
    """What stays unknown, if it was not."""
    diagnosis: str | None
    """Whether the language identifier or the recognizer is at fault on short utterances."""
    costs: list[LanguageIdCost]
    """Rows of `language_id_costs`, the whole sample's first."""
    mistakes: list[Mistake]
    """Rows of `language_confusions` that are mistakes, the commonest first."""

    @classmethod
    def of(cls, language_id: LanguageId) -> Self:
        return cls(
            release_note=detection.release_note(language_id),
            hidden=detection.hidden(language_id),
            diagnosis=detection.diagnosis(language_id),
            costs=language_id.costs,
            mistakes=language_id.mistakes,
        )


@dataclass(frozen=True)
class DriftCheck:
    """A version set against its own last measurement."""

    comparison: ComparedRates
    """The comparison, with the earlier measurement as its baseline."""
    drifted: bool
    """Whether the whole sample or any language changed beyond noise."""
    sentence: str
    """The same in words."""

    @classmethod
    def of(cls, drift: Drift) -> Self:
        return cls(_compared_rates(drift.comparison), drift.drifted, trends.on_drift(drift))


def _compared_rates(comparison: Comparison) -> ComparedRates:
    settling = what_would_settle(comparison)
    return ComparedRates(
        baseline=comparison.baseline,
        candidate=comparison.candidate,
        comparable=comparison.comparable,
        reasons=[comparability.cause_and_remedy(reason) for reason in comparison.reasons],
        confounders=[comparability.confounder_label(note) for note in comparison.confounders],
        method=comparison_sentences.method(comparison),
        overall=_labelled(comparison.overall),
        macro=_labelled(comparison.macro),
        sentence=comparison_sentences.answer(comparison),
        more_speakers=settling.more_speakers if settling else None,
        exceptions=comparison_sentences.exceptions(comparison),
        failures=comparison_sentences.failures(comparison),
        differing_as_written=comparison.differing_as_written,
        as_written=as_written.on_comparison(comparison),
        cautions=comparison_sentences.notes(comparison),
        languages=comparison.languages,
        elements=comparison.elements,
        element_sentence=comparison_sentences.on_elements(comparison),
        uncertain_sizes=runaway_sentences.on_languages(comparison),
        attribution=comparison.attribution,
    )


def _labelled(row: Difference) -> Difference:
    """Label an average, which has no label from SQL if the runs are not comparable."""
    return replace(row, label=row.label or row_label(vars(row)))
