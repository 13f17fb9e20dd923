"""Speed and price beside accuracy."""

from collections.abc import Callable
from dataclasses import dataclass

from typer_app.report import columns
from typer_app.report.ranking_sentences import some
from typer_app.report.section import Block, Cell, Column, Link, Paragraph, Record, Section, Table
from typer_app.store import Row
from typer_app.store.query import QueryResult
from typer_app.verdicts.rank import Contest
from typer_app.wording import NOTHING, joined, percent, quoted


@dataclass(frozen=True)
class TradeOff:
    """Something to set against the error rate."""

    name: str
    column: str
    better: str  # what a system with less of it is
    axis: str
    written: Callable[[Record], str]
    scale: float = 1

    @property
    def unbeaten(self) -> str:
        return f"unbeaten_on_{self.name}"

    def judged(self, rows: list[Row], overall: Contest) -> list[Row]:
        """List the systems that have both figures, if two do and their order is settled."""
        known = [row for row in rows if row[self.unbeaten] is not None]
        return known if len(known) > 1 and not overall.is_unsettled else []


def _speed(row: Record) -> str:
    return f"{row['rtf_median'] * 60:,.1f} s for a minute of audio"


def _price(row: Record) -> str:
    amount = f"{row['price_per_hour']:,.4f}".removesuffix("0").removesuffix("0")
    currency = row["currency"] or ""
    return f"{amount} {currency}" if currency.isalpha() else currency + amount


SPEED = TradeOff(
    "speed", "rtf_median", "faster", "Seconds to transcribe a minute of audio", _speed, scale=60
)
PRICE = TradeOff("price", "price_per_hour", "cheaper", "Price per hour of audio", _price)
COSTS = (SPEED, PRICE)


def measured(result: QueryResult) -> list[Row]:
    has_any = any(row["rtf_median"] is not None or row["declared_price"] for row in result.rows)
    return [{name: row[name] for name in result.fields} for row in result.rows] * has_any


def section(result: QueryResult, overall: Contest, names: dict[int, str]) -> Section | None:
    rows = result.rows
    if not measured(result):
        return None
    is_timed = any(row["rtf_median"] is not None for row in rows)
    is_priced = any(row["declared_price"] for row in rows)
    shown = [
        columns.name("System", lambda row: Link(names[row["scoring_id"]], row["scoring_id"])),
        columns.share(overall.label, "rate", 1),
    ]
    if is_timed:
        shown.append(columns.number("Real-time factor, median", "rtf_median", "{:.3f}".format))
        shown.append(columns.number("90th percentile", "rtf_p90", "{:.3f}".format))
    shown += [Column("Price per hour", _price_cell, "number")] * is_priced
    judged = [cost for cost in COSTS if cost.judged(rows, overall)]
    shown += [_beaten_column(cost) for cost in judged]
    findings = []
    for cost in COSTS:
        if cost in judged:
            findings += _findings(cost, cost.judged(rows, overall), overall, names)
        findings += _on_left_out(cost, rows, names)
    if overall.is_unsettled:
        findings.append("Failed requests reverse the order of the rates, so no choice is marked.")
    blocks: list[Block] = [
        Paragraph(" ".join(findings + _on_unusable_prices(rows, names))),
        Table("Speed and price", result, shown),
        Paragraph(_FACTOR * is_timed + _UNTESTED * bool(judged), tone="aside"),
    ]
    title = " and ".join(["speed"] * is_timed + ["price"] * is_priced).capitalize()
    return Section("speed-and-price", title, blocks)


_FACTOR = (
    "The real-time factor is the time that a system took over the length of the audio: at 0.1, "
    "a minute takes six seconds. Nine utterances in ten stay under the 90th percentile. "
)
_UNTESTED = "This goes by the figures as measured, however small the gap between them."


def _price_cell(row: Record) -> Cell:
    return Cell(
        NOTHING if row["price_per_hour"] is None else _price(row), "", row["price_per_hour"]
    )


def _beaten_column(cost: TradeOff) -> Column:
    answers = {True: "no", False: "yes", None: None}
    return columns.text(
        f"Is another both {cost.better} and more accurate?", lambda row: answers[row[cost.unbeaten]]
    )


def _findings(
    cost: TradeOff, judged: list[Row], overall: Contest, names: dict[int, str]
) -> list[str]:
    """Name the systems that nothing beats on both, with what each of them gives up."""
    unbeaten = [row for row in judged if row[cost.unbeaten]]
    choices = [
        f"{names[row['scoring_id']]} ({percent(row['rate'])}, {cost.written(row)})"
        for row in unbeaten
    ]
    sentences = [f"On accuracy and {cost.name} together, nothing beats {joined(choices)}."]
    rated = {place.scoring_id for place in overall.rated}
    if unknown := rated - {row["scoring_id"] for row in judged}:
        systems = some([names[key] for key in sorted(unknown)], "system")
        sentences.append(f"That leaves out {systems}, whose {cost.name} is not known.")
    return sentences


def _on_left_out(cost: TradeOff, rows: list[Row], names: dict[int, str]) -> list[str]:
    """Name the systems that have no overall rate, and say so of any that costs less than all."""
    known = [row for row in rows if row[cost.column] is not None]
    rated = [row[cost.column] for row in known if row["rate"] is not None]
    if not rated or (cost is PRICE and _has_several_currencies(rows)):
        return []
    left_out = [row for row in known if row["rate"] is None]
    sentences = [
        f"{names[row['scoring_id']]} is {cost.better} than any system with an overall rate "
        f"({cost.written(row)}), but is left out because it lacks some languages."
        for row in left_out
        if row[cost.column] < min(rated)
    ]
    if others := [names[row["scoring_id"]] for row in left_out if row[cost.column] >= min(rated)]:
        sentences.append(
            f"For lacking some languages, the comparison of {cost.name} leaves out "
            f"{some(others, 'system')}."
        )
    return sentences


def _has_several_currencies(rows: list[Row]) -> bool:
    return len({row["currency"] for row in rows} - {None}) > 1


def _on_unusable_prices(rows: list[Row], names: dict[int, str]) -> list[str]:
    notes = [
        f"The price of {names[row['scoring_id']]}, {quoted(row['declared_price'])}, is left out: "
        "it is not a plain number such as 0.36."
        for row in rows
        if row["declared_price"] and row["price_per_hour"] is None
    ]
    if _has_several_currencies(rows):
        notes.append("The prices are in different currencies, so they are not compared.")
    return notes
