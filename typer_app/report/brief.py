"""What a brief is made of: one claim, one chart, one table, and the facts that bound them.

A brief is passed on to people outside the team. Nothing in it may come from a transcript, an id or
a speaker's label, so it takes no table or note from another report as a whole.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import comparison_sentences
from typer_app.report.ranking_labels import some_systems
from typer_app.report.section import Table
from typer_app.verdicts.brief import ElementLead
from typer_app.wording import Metric, capitalized, percent

Kind = Literal["ranking", "comparison", "gate", "scorecard", "spot_check"]
Lead = Literal["elements", "error_rate", "gate"]

MOST_BARS, MOST_ROWS = 8, 12
ELEMENTS_LOST = message("Decisive elements lost. Lower is better.")


@dataclass(frozen=True)
class Bar:
    """One figure of a chart, as a fraction."""

    name: str
    value: float
    label: str
    low: float | None = None
    high: float | None = None
    limit: float | None = None
    is_marked: bool = False  # the claim is about it


@dataclass(frozen=True)
class Chart:
    title: str
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Brief:
    """One page's worth of a result."""

    kind: Kind
    title: Text
    leads_with: Lead
    verdict: str | None  # the code of what `claim` says, if it is a verdict or an outcome
    notice: str | None
    claim: Text
    support: Sequence[str | None]  # the paragraphs that follow the claim
    cautions: Sequence[str | None]
    chart: Chart | None
    table: Table | None
    table_note: Text | None
    facts: Sequence[tuple[Text, Text]]  # each with its heading


def rate_title(metric: Metric) -> Text:
    return message(
        "{metric}: errors per 100 {units}. Lower is better.",
        metric=capitalized(metric.name),
        units=metric.unit_after_100,
    )


def out_of(part: int, whole: int) -> Text:
    """Give a count with its share, as in 12 of 400 (3.0%)."""
    share = percent(part / whole if whole else None)
    return message("{part} of {whole} ({share})", part=part, whole=whole, share=share)


def on_rows_left_out(rows: int) -> Text | None:
    """Say that a table is cut short, if this many rows do not fit."""
    if rows <= MOST_ROWS:
        return None
    return plural(
        "The table leaves out {count} more row.",
        "The table leaves out {count} more rows.",
        rows - MOST_ROWS,
    )


def element_claim(lead: ElementLead, **values: object) -> Text:
    """Say who loses fewer elements. `values` are baseline, candidate, test_set and conditions."""
    lost, counts = lead.difference, lead.counts
    values |= {"after": counts.candidate_lost, "before": counts.baseline_lost}
    values |= {"total": counts.elements, "elements": elements_name(counts.element_types)}
    if not lost.is_clear:
        verdict = message(
            "On {test_set} ({conditions}), the sample does not settle whether {candidate} or "
            "{baseline} loses fewer {elements}: {after} against {before}, out of {total}.",
            **values,
        )
    elif (lost.difference or 0) < 0:
        verdict = message(
            "On {test_set} ({conditions}), {candidate} loses fewer {elements} than {baseline}: "
            "{after} against {before}, out of {total}.",
            **values,
        )
    else:
        verdict = message(
            "On {test_set} ({conditions}), {candidate} loses more {elements} than {baseline}: "
            "{after} against {before}, out of {total}.",
            **values,
        )
    # A gap that may be chance must not be called larger than the transcribers' disagreement.
    floor = comparison_sentences.on_floor(lost) if lost.is_clear else None
    return sentences(verdict, comparison_sentences.on_gap(lost), floor)


def elements_name(types: Sequence[str]) -> Text:
    """Name what was checked. Only numbers are found unless the user lists or marks others."""
    if list(types) == ["number"]:
        return message("numbers")
    return message("names, numbers or other decisive elements")


def on_gate_failures(systems: Sequence[str]) -> Text | None:
    """Name who fails the gate, but not the slice, whose value may name a person."""
    if not systems:
        return None
    return plural(
        "{systems} fails the release gate.",
        "{systems} fail the release gate.",
        len(systems),
        systems=some_systems(systems),
    )
