"""A change split by cause, as a waterfall, and the passages that changed most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from typer_app.report import columns
from typer_app.report.causes import CAUSE
from typer_app.report.section import (
    Block,
    Bullets,
    Cell,
    Column,
    Heading,
    Paragraph,
    Record,
    Section,
    Table,
)
from typer_app.store.queries.compare import ChangedUtterance
from typer_app.verdicts.explanation import ExplainedComparison, MainCause
from typer_app.wording import counted, shortened, signed

_BAR_CHARACTERS = 20
_LINE_CHARACTERS = 160
_SIDES = ("reference", "baseline", "candidate")


@dataclass(frozen=True)
class Fall:
    """One bar of the waterfall: the difference so far, before this cause and after it."""

    cause: str
    start: float
    end: float


def waterfall(causes: Sequence[Record]) -> list[Fall]:
    ends = accumulate(row["difference"] for row in causes)
    return [
        Fall(row["cause"], end - row["difference"], end)
        for row, end in zip(causes, ends, strict=True)
    ]


def section(comparison: ExplainedComparison, *, draws_bars: bool = True) -> Section | None:
    """Without `draws_bars` the waterfall is left to a chart."""
    if not (result := comparison.cause_table):
        return None
    overall = comparison.overall
    shown = [
        CAUSE,
        columns.number("Points", "difference", signed),
        *columns.sides(comparison),
        *[_bars(waterfall(result.rows))] * draws_bars,
    ]
    notes = ["The causes that changed add up to the whole difference."]
    if overall.verdict == "within_noise":
        notes.append("That difference is within noise, and so may each of its parts be.")
    blocks: list[Block] = [
        Paragraph(" ".join(comparison.explanation)),
        Table("The change by cause", result, shown),
        Paragraph(" ".join(notes), tone="aside"),
    ]
    return Section("why", "The change by cause", blocks, headline(comparison))


def headline(comparison: ExplainedComparison) -> str:
    """A few words on the cause that matters most: that of a worse language in a better release."""
    if not (mains := comparison.main_causes):
        return ""
    is_worse = comparison.overall.verdict == "worse"
    main = mains[0] if is_worse else max(mains, key=lambda each: each.difference)
    return f"{main.label}: {main.phrase}" if main.language else main.phrase


def changed_passages(comparison: ExplainedComparison) -> Iterator[Block]:
    if comparison.changed:
        yield Heading("The utterances that changed most")
        yield Bullets([_change(row, comparison) for row in comparison.changed])


def _bars(falls: list[Fall]) -> Column:
    ends = [0, *(fall.end for fall in falls)]
    low, scale = min(ends), _BAR_CHARACTERS / (max(ends) - min(ends))
    drawn = {}
    for fall in falls:
        left, right = (round((x - low) * scale) for x in sorted((fall.start, fall.end)))
        bar = ("█" if fall.end > fall.start else "░") * (right - left) or "|"
        drawn[fall.cause] = "·" * left + bar
    return Column("█ worse, ░ better", lambda row: Cell(drawn[row["cause"]]))


def _change(row: ChangedUtterance, comparison: ExplainedComparison) -> str:
    """Short utterances as they were written; of long ones, the passage that differs."""
    raw = (row["reference"], row["baseline"], row["candidate"])
    texts = [" ".join((text or "").split()) or "(nothing)" for text in raw]
    if max(map(len, texts)) > _LINE_CHARACTERS:
        texts = [getattr(comparison.excerpts[row["position"]], side) for side in _SIDES]
    kind = "character error" if row["metric"] == "cer" else "error"
    opening = (
        f"{row['utterance_id']} ({row['language']}): from {counted(row['baseline_errors'], kind)} "
        f"to {row['candidate_errors']:,}"
    )
    lines = (
        f"{side + ':':<11}{shortened(text, _LINE_CHARACTERS)}"
        for side, text in zip(_SIDES, texts, strict=True)
    )
    return "\n".join([opening, *lines])


def main_cause_label(main: MainCause) -> str:
    return main.phrase
