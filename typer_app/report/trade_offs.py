"""Speed and price beside accuracy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from typer_app.messages import Text, message, number, sentences
from typer_app.report import columns
from typer_app.report.ranking_labels import rate_label, some_systems
from typer_app.report.section import Block, Cell, Column, Link, Paragraph, Record, Section, Table
from typer_app.store import Row
from typer_app.store.query import QueryResult
from typer_app.verdicts.rank import Contest
from typer_app.wording import NOTHING, joined, percent, quoted

_ON_REAL_TIME_FACTOR = message(
    "The real-time factor is the time that a system took over the length of the audio: at 0.1, a "
    "minute takes six seconds. Nine utterances in ten stay under the 90th percentile."
)
_ON_NO_TEST = message("This goes by the figures as measured, however small the gap between them.")


@dataclass(frozen=True)
class TradeOff:
    """A cost, in time or money, to set against the error rate."""

    name: str
    column: str  # of the macro trade_offs
    unbeaten: str  # the column that says whether no other system is better on both
    axis: Text
    chart_title: Text
    beaten_heading: Text
    written: Callable[[Record], Text]  # words one system's cost
    scale: float = 1  # from the column's unit to that of the axis

    def judged(self, rows: list[Row], overall: Contest) -> list[Row]:
        """List the systems that have both figures, if two do and their order is settled."""
        known = [row for row in rows if row[self.unbeaten] is not None]
        return known if len(known) > 1 and not overall.is_unsettled else []


def _speed(row: Record) -> Text:
    return message("{seconds} s for a minute of audio", seconds=number(row["rtf_median"] * 60, 1))


def _price(row: Record) -> Text:
    """Write a price with two decimals, or up to four if it has them, and with its currency."""
    price, currency = row["price_per_hour"], row["currency"] or ""
    digits = next(digits for digits in (2, 3, 4) if round(price, digits) == round(price, 4))
    amount = number(price, digits)
    if currency.isalpha():
        return message("{amount} {currency_code}", amount=amount, currency_code=currency)
    return message("{currency_sign}{amount}", amount=amount, currency_sign=currency)


SPEED = TradeOff(
    name="speed",
    column="rtf_median",
    unbeaten="unbeaten_on_speed",
    axis=message("Seconds to transcribe a minute of audio"),
    chart_title=message("Errors against speed"),
    beaten_heading=message("Is another both faster and more accurate?"),
    written=_speed,
    scale=60,
)
PRICE = TradeOff(
    name="price",
    column="price_per_hour",
    unbeaten="unbeaten_on_price",
    axis=message("Price per hour of audio"),
    chart_title=message("Errors against price"),
    beaten_heading=message("Is another both cheaper and more accurate?"),
    written=_price,
)
COSTS = (SPEED, PRICE)


def measured(result: QueryResult) -> list[Row]:
    """Give the published columns of every system, or nothing if none has a speed or a price."""
    if not (_is_timed(result.rows) or _is_priced(result.rows)):
        return []
    return [{name: row[name] for name in result.fields} for row in result.rows]


def section(result: QueryResult, overall: Contest, names: dict[int, str]) -> Section | None:
    """Say which systems nothing beats on both accuracy and cost, and tabulate the figures."""
    rows = result.rows
    is_timed, is_priced = _is_timed(rows), _is_priced(rows)
    if not (is_timed or is_priced):
        return None
    judged = [cost for cost in COSTS if cost.judged(rows, overall)]

    findings = []
    for cost in COSTS:
        if cost in judged:
            findings.append(_on_unbeaten(cost, cost.judged(rows, overall), names))
            findings += _on_unknown_costs(cost, cost.judged(rows, overall), overall, names)
        findings += _on_unrated(cost, rows, names)
    if overall.is_unsettled:
        findings.append(message("The order of the rates is unsettled, so no choice is marked."))
    findings += _on_unusable_prices(rows, names)

    shown = _figure_columns(rows, overall, names) + [_beaten_column(cost) for cost in judged]
    aside = sentences(_ON_REAL_TIME_FACTOR if is_timed else None, _ON_NO_TEST if judged else None)
    blocks: list[Block] = [
        Paragraph(sentences(*findings)),
        Table(message("Speed and price"), result, shown),
        Paragraph(aside, tone="aside"),
    ]
    if is_timed and is_priced:
        title = message("Speed and price")
    else:
        title = message("Speed") if is_timed else message("Price")
    return Section("speed-and-price", title, blocks)


def _is_timed(rows: list[Row]) -> bool:
    return any(row["rtf_median"] is not None for row in rows)


def _is_priced(rows: list[Row]) -> bool:
    return any(row["declared_price"] for row in rows)


def _has_several_currencies(rows: list[Row]) -> bool:
    return len({row["currency"] for row in rows} - {None}) > 1


def _figure_columns(rows: list[Row], overall: Contest, names: dict[int, str]) -> list[Column]:
    shown = [
        columns.name(
            message("System"), lambda row: Link(names[row["scoring_id"]], row["scoring_id"])
        ),
        columns.share(rate_label(overall), "rate", 1),
    ]
    if _is_timed(rows):
        factor = partial(number, digits=3)
        shown.append(columns.number(message("Real-time factor, median"), "rtf_median", factor))
        shown.append(columns.number(message("90th percentile"), "rtf_p90", factor))
    if _is_priced(rows):
        shown.append(Column(message("Price per hour"), _price_cell, "number"))
    return shown


def _price_cell(row: Record) -> Cell:
    price = row["price_per_hour"]
    return Cell(NOTHING if price is None else _price(row), value=price)


def _beaten_column(cost: TradeOff) -> Column:
    is_beaten = {True: message("no"), False: message("yes"), None: None}
    return columns.text(cost.beaten_heading, lambda row: is_beaten[row[cost.unbeaten]])


def _on_unbeaten(cost: TradeOff, judged: list[Row], names: dict[int, str]) -> Text:
    """Name the systems that nothing beats on both, with what each of them gives up."""
    choices = [
        message(
            "{system} ({rate}, {cost})",
            system=names[row["scoring_id"]],
            rate=percent(row["rate"]),
            cost=cost.written(row),
        )
        for row in judged
        if row[cost.unbeaten]
    ]
    systems = joined(choices)
    if cost is SPEED:
        return message("On accuracy and speed together, nothing beats {systems}.", systems=systems)
    return message("On accuracy and price together, nothing beats {systems}.", systems=systems)


def _on_unknown_costs(
    cost: TradeOff, judged: list[Row], overall: Contest, names: dict[int, str]
) -> list[Text]:
    """Name the systems that have an overall rate, but no figure for this cost."""
    rated = {system.scoring_id for system in overall.rated}
    if not (unknown := rated - {row["scoring_id"] for row in judged}):
        return []
    systems = some_systems([names[scoring_id] for scoring_id in sorted(unknown)])
    if cost is SPEED:
        return [message("That leaves out {systems}, whose speed is not known.", systems=systems)]
    return [message("That leaves out {systems}, whose price is not known.", systems=systems)]


def _on_unrated(cost: TradeOff, rows: list[Row], names: dict[int, str]) -> list[Text]:
    """Name the systems that have no overall rate, and say so of any that costs less than all."""
    known = [row for row in rows if row[cost.column] is not None]
    least = min((row[cost.column] for row in known if row["rate"] is not None), default=None)
    if least is None or (cost is PRICE and _has_several_currencies(rows)):
        return []
    unrated = [row for row in known if row["rate"] is None]
    notes = [
        _on_least_costly(cost, row, names[row["scoring_id"]])
        for row in unrated
        if row[cost.column] < least
    ]
    if others := [names[row["scoring_id"]] for row in unrated if row[cost.column] >= least]:
        notes.append(_on_left_out(cost, some_systems(others)))
    return notes


def _on_least_costly(cost: TradeOff, row: Row, name: str) -> Text:
    values = {"system": name, "cost": cost.written(row)}
    if cost is SPEED:
        return message(
            "{system} is faster than any system with an overall rate ({cost}), but is left out "
            "because it lacks some languages.",
            **values,
        )
    return message(
        "{system} is cheaper than any system with an overall rate ({cost}), but is left out "
        "because it lacks some languages.",
        **values,
    )


def _on_left_out(cost: TradeOff, systems: Text) -> Text:
    if cost is SPEED:
        return message(
            "For lacking some languages, the comparison of speed leaves out {systems}.",
            systems=systems,
        )
    return message(
        "For lacking some languages, the comparison of price leaves out {systems}.", systems=systems
    )


def _on_unusable_prices(rows: list[Row], names: dict[int, str]) -> list[Text]:
    notes = [
        message(
            "The price of {system}, {price}, is left out: it is not a plain number such as 0.36.",
            system=names[row["scoring_id"]],
            price=quoted(row["declared_price"]),
        )
        for row in rows
        if row["declared_price"] and row["price_per_hour"] is None
    ]
    if _has_several_currencies(rows):
        notes.append(message("The prices are in different currencies, so they are not compared."))
    return notes
