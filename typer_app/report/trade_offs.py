"""Speed and price beside accuracy."""

from collections.abc import Callable
from dataclasses import dataclass

from typer_app.report import columns
from typer_app.report.section import Block, Cell, Column, Link, Paragraph, Record, Section, Table
from typer_app.store import Row
from typer_app.store.published import QueryResult
from typer_app.verdicts.contests import Contest
from typer_app.wording import NOTHING, joined, quoted


@dataclass(frozen=True)
class Cost:
    """Something to set against the error rate."""

    name: str
    column: str
    axis: str
    written: Callable[[Record], str]
    scale: float = 1

    @property
    def unbeaten(self) -> str:
        return f"unbeaten_on_{self.name}"

    def judged(self, rows: list[Row]) -> list[Row]:
        """The systems that have both figures, if there are enough to compare."""
        found = [row for row in rows if row[self.unbeaten] is not None]
        return found if len(found) > 1 else []


def _speed(row: Record) -> str:
    return f"{row['rtf_median'] * 60:,.1f} s for a minute of audio"


def _price(row: Record) -> str:
    amount = f"{row['price_per_hour']:,.4f}".removesuffix("0").removesuffix("0")
    currency = row["currency"] or ""
    return f"{amount} {currency}" if currency.isalpha() else currency + amount


SPEED = Cost("speed", "rtf_median", "Seconds to transcribe a minute of audio", _speed, scale=60)
PRICE = Cost("price", "price_per_hour", "Price per hour of audio", _price)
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
    shown += [columns.text("Unbeaten on", _unbeaten_on)] * any(c.judged(rows) for c in COSTS)
    findings = [_finding(cost, rows, names) for cost in COSTS if cost.judged(rows)]
    blocks: list[Block] = [
        Paragraph(" ".join(findings + _on_unusable_prices(rows, names))),
        Table("Speed and price", result, shown),
        Paragraph(_FACTOR * is_timed + _UNTESTED * bool(findings), tone="aside"),
    ]
    title = " and ".join(["speed"] * is_timed + ["price"] * is_priced).capitalize()
    return Section("speed-and-price", title, blocks)


_FACTOR = (
    "The real-time factor is the time that a system took over the length of the audio: at 0.1, "
    "a minute takes six seconds. Nine utterances in ten stay under the 90th percentile. "
)
_UNTESTED = "Unbeaten goes by the figures as measured, however small the gap between them."


def _price_cell(row: Record) -> Cell:
    return Cell(
        NOTHING if row["price_per_hour"] is None else _price(row), "", row["price_per_hour"]
    )


def _unbeaten_on(row: Record) -> str:
    return " and ".join(cost.name for cost in COSTS if row[cost.unbeaten])


def _finding(cost: Cost, rows: list[Row], names: dict[int, str]) -> str:
    judged = cost.judged(rows)
    unbeaten = joined([names[row["scoring_id"]] for row in judged if row[cost.unbeaten]])
    if len(judged) == sum(row["rate"] is not None for row in rows):
        return f"On accuracy and {cost.name} together, nothing beats {unbeaten}."
    return (
        f"Of the {len(judged)} systems whose {cost.name} is known, nothing beats {unbeaten} on "
        f"accuracy and {cost.name} together."
    )


def _on_unusable_prices(rows: list[Row], names: dict[int, str]) -> list[str]:
    notes = [
        f"The price of {names[row['scoring_id']]}, {quoted(row['declared_price'])}, is left out: "
        "it is not a plain number such as 0.36."
        for row in rows
        if row["declared_price"] and row["price_per_hour"] is None
    ]
    if len({row["currency"] for row in rows} - {None}) > 1:
        notes.append("The prices are in different currencies, so they are not compared.")
    return notes
