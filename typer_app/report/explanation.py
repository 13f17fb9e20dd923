"""A change split by cause, as a waterfall, and the passages that changed most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import columns, main_causes
from typer_app.report.cause_labels import CAUSE_LABELS
from typer_app.report.causes import CAUSE
from typer_app.report.excerpts import excerpt_lines
from typer_app.report.labels import dimension_label, group_label, language_label, row_label
from typer_app.report.main_causes import part_of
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
from typer_app.store.queries.causes import ChangedGroup, Concentration
from typer_app.store.queries.compare import ChangedUtterance, Difference
from typer_app.verdicts.explanation import ExplainedComparison, MainCause, concentrated_in
from typer_app.wording import percent, shortened, signed

_BAR_CHARACTERS = 20
_LINE_CHARACTERS = 160
_MOST_LOSSES = 3
_TITLE = message("The change by cause")
_NOWHERE = message(
    "No language, duration or other group can be shown to have changed more than the rest."
)


@dataclass(frozen=True)
class Fall:
    """One bar of the waterfall: the difference so far, before this cause and after it."""

    cause: str
    start: float
    end: float


def waterfall(causes: Sequence[Record]) -> list[Fall]:
    """Lay the causes' changes end to end, so that the last ends at the whole difference."""
    ends = accumulate(row["difference"] for row in causes)
    return [
        Fall(row["cause"], end - row["difference"], end)
        for row, end in zip(causes, ends, strict=True)
    ]


def section(comparison: ExplainedComparison, *, draws_bars: bool = True) -> Section | None:
    """Show the change by cause. Without `draws_bars` the waterfall is left to a chart."""
    if not (result := comparison.cause_table):
        return None
    shown = [
        CAUSE,
        columns.number(message("Points"), "difference", signed),
        *columns.sides(comparison),
    ]
    if draws_bars:
        shown.append(_bars(waterfall(result.rows)))
    notes = [message("The causes that changed add up to the whole difference.")]
    if comparison.overall.verdict == "within_noise":
        notes.append(message("That difference is within noise, and so may each of its parts be."))
    blocks: list[Block] = [
        Paragraph(sentences(*explanation(comparison))),
        Table(_TITLE, result, shown),
        Paragraph(sentences(*notes), tone="aside"),
    ]
    return Section("why", _TITLE, blocks, _gist(comparison))


def largest_losses(comparison: ExplainedComparison) -> list[MainCause]:
    """Give the main cause in each of the few languages that got worse by most."""
    return sorted(comparison.language_causes, key=lambda main: -main.difference)[:_MOST_LOSSES]


def main_cause_label(main: MainCause) -> Text:
    """Name a main cause in a few words, to stand beside a difference."""
    cause = CAUSE_LABELS[main.cause]
    if main.difference < 0:
        labels = {
            "mostly": message("mostly from fewer errors due to {cause}", cause=cause),
            "above_all": message("above all from fewer errors due to {cause}", cause=cause),
            "partly": message("partly from fewer errors due to {cause}", cause=cause),
        }
    else:
        labels = {
            "mostly": message("mostly from {cause}", cause=cause),
            "above_all": message("above all from {cause}", cause=cause),
            "partly": message("partly from {cause}", cause=cause),
        }
    return labels[main.extent]


def _gist(comparison: ExplainedComparison) -> str:
    return cause_title(main) if (main := comparison.leading_cause) else ""


def cause_title(main: MainCause) -> Text:
    """Name a main cause with its language, if it has one."""
    if not main.language:
        return main_cause_label(main)
    language = row_label(vars(main.row))
    return message("{language}: {cause}", language=language, cause=main_cause_label(main))


def explanation(comparison: ExplainedComparison) -> list[str]:
    """Say in how few utterances and in which groups the change lies, and why a language lost."""
    parts: list[str] = []
    if comparison.concentration:
        parts.append(_on_concentration(comparison.concentration, comparison.overall))
        parts += [_on_place(place, comparison) for place in comparison.places] or [_NOWHERE]
    return [*parts, *map(main_causes.on_language, comparison.language_causes)]


def _on_concentration(spread: Concentration, overall: Difference) -> Text:
    moved = {"worse": spread.worse, "better": spread.better}
    few = concentrated_in(spread, overall)
    if few is None:
        return plural(
            "The change is spread out: of {count} utterance, {worse} got worse and {better} "
            "better.",
            "The change is spread out: of {count} utterances, {worse} got worse and {better} "
            "better.",
            spread.of_utterances,
            **moved,
        )
    return sentences(
        plural(
            "The one utterance that changed most accounts for {part}.",
            "The {count} utterances that changed most account for {part}.",
            few.utterances,
            part=part_of(few.difference, overall),
        ),
        plural(
            "Of {count} utterance, {worse} got worse and {better} better.",
            "Of all {count} utterances, {worse} got worse and {better} better.",
            spread.of_utterances,
            **moved,
        ),
    )


def _on_place(place: ChangedGroup, comparison: ExplainedComparison) -> Text:
    values = {
        "share": percent(place.share, 0),
        "units": comparison.overall.named_metric.unit,
        "part": part_of(place.difference, comparison.overall),
    }
    if place.dimension == "language":
        names = {row.language: row.label for row in comparison.languages}
        return message(
            "The change is larger in {language}: that is {share} of the {units} and {part}.",
            language=language_label(place.value, names.get(place.value)),
            **values,
        )
    return message(
        "The change is larger where {dimension} is {group}: that is {share} of the {units} and "
        "{part}.",
        dimension=dimension_label(place.dimension),
        group=group_label(place.value),
        **values,
    )


def _bars(falls: list[Fall]) -> Column:
    """Draw the waterfall in characters, for a terminal."""
    ends = [0, *(fall.end for fall in falls)]
    low, scale = min(ends), _BAR_CHARACTERS / (max(ends) - min(ends))
    drawn = {}
    for fall in falls:
        left, right = (round((x - low) * scale) for x in sorted((fall.start, fall.end)))
        shade = "█" if fall.end > fall.start else "░"
        bar = shade * (right - left) or "|"
        drawn[fall.cause] = "·" * left + bar
    return Column(message("█ worse, ░ better"), lambda row: Cell(drawn[row["cause"]]))


def changed_passages(comparison: ExplainedComparison) -> Iterator[Block]:
    """Quote the utterances that changed most, for a terminal."""
    if comparison.changed:
        yield Heading(message("The utterances that changed most"))
        yield Bullets([_quote(row, comparison) for row in comparison.changed])


def _quote(row: ChangedUtterance, comparison: ExplainedComparison) -> Text:
    """Quote a short utterance as it was written, and of a long one the passage that differs."""
    raw = (row["reference"], row["baseline"], row["candidate"])
    texts = [" ".join((text or "").split()) for text in raw]
    if max(map(len, texts)) > _LINE_CHARACTERS:
        texts = [*excerpt_lines(comparison.excerpts[row["position"]])]
    reference, baseline, candidate = (
        shortened(text, _LINE_CHARACTERS) or message("(nothing)") for text in texts
    )
    return sentences(
        _error_counts(row),
        message("reference: {text}", text=reference),
        message("baseline:  {text}", text=baseline),
        message("candidate: {text}", text=candidate),
        separator="\n",
    )


def _error_counts(row: ChangedUtterance) -> Text:
    values = {
        "id": row["utterance_id"],
        "language": row["language"],
        "after": row["candidate_errors"],
    }
    if row["metric"] == "per":
        return plural(
            "{id} ({language}): from {count} phoneme error to {after}",
            "{id} ({language}): from {count} phoneme errors to {after}",
            row["baseline_errors"],
            **values,
        )
    if row["metric"] == "cer":
        return plural(
            "{id} ({language}): from {count} character error to {after}",
            "{id} ({language}): from {count} character errors to {after}",
            row["baseline_errors"],
            **values,
        )
    return plural(
        "{id} ({language}): from {count} error to {after}",
        "{id} ({language}): from {count} errors to {after}",
        row["baseline_errors"],
        **values,
    )
