"""A stored spot check, and what it says about making a full measurement."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import columns
from typer_app.report.elements import INTACT
from typer_app.report.labels import type_of
from typer_app.report.section import Block, Cell, Column, Heading, Paragraph, Record, Table
from typer_app.store import Row, Store
from typer_app.store.queries import spot_checks as queries
from typer_app.store.query import QueryResult
from typer_app.verdicts.note import Note
from typer_app.verdicts.spot_check import advice
from typer_app.wording import NOTHING, joined, rate_with_interval

NOT_A_RATE = message(
    "A spot check is not an error rate and compares to nothing. It only says whether a full "
    "measurement is worth its cost."
)


@dataclass(frozen=True)
class SpotCheck:
    """One spot check's figures, with its sentence and its two tables."""

    spot_check_id: int
    system: str
    version: str
    date: datetime.date
    notice: str | None
    sentence: Text
    total: queries.SpotCheckTotal
    misses: list[Row]  # of spot_check_items
    overruled: int
    advice: Note
    type_table: Table
    miss_table: Table
    caveat: Text = NOT_A_RATE

    @property
    def calls_to_measure(self) -> list[str]:
        """Give the ids of the calls that lost most."""
        return list(self.advice.values["calls"])


def spot_checks(store: Store, spot_check_id: int | None = None) -> list[SpotCheck]:
    """Read one spot check, or all of them with the oldest first."""
    return [_with_items(store, total) for total in queries.totals(store, spot_check_id)]


def receipt(check: SpotCheck) -> Iterator[Block]:
    """Give what the `spot-check` command prints."""
    yield Paragraph(check.notice, tone="notice")
    yield Paragraph(check.sentence, tone="lead")
    yield check.type_table
    if check.advice.code == "measure_calls":
        yield Heading(message("Misses"))
        yield check.miss_table
        calls = joined(check.calls_to_measure)
        yield Paragraph(message("Calls worth a full measurement: {calls}.", calls=calls))
    if check.overruled:
        yield Paragraph(
            plural(
                "You overruled {count} match.", "You overruled {count} matches.", check.overruled
            )
        )
    stored = message("Stored as a spot check of {day}.", day=check.date)
    yield Paragraph(sentences(stored, NOT_A_RATE), tone="aside")


def _with_items(store: Store, total: queries.SpotCheckTotal) -> SpotCheck:
    spot_check_id = total["spot_check_id"]
    misses = queries.MISSES.run(store, check=spot_check_id)
    return SpotCheck(
        spot_check_id=spot_check_id,
        system=total["system"],
        version=total["version"],
        date=total["date"],
        notice=total["notice"],
        sentence=_sentence(total),
        total=total,
        misses=misses.rows,
        overruled=queries.overruled(store, spot_check_id),
        advice=advice(misses.rows),
        type_table=_type_table(queries.TYPES.run(store, check=spot_check_id)),
        miss_table=_miss_table(misses),
    )


def _sentence(total: queries.SpotCheckTotal) -> Text:
    return plural(
        "In {calls}, {intact} of {count} decisive element arrived intact in the transcripts of "
        "{system} {version}: {share}.",
        "In {calls}, {intact} of {count} decisive elements arrived intact in the transcripts of "
        "{system} {version}: {share}.",
        total["elements"],
        calls=plural("{count} call", "{count} calls", total["calls"]),
        intact=total["intact"],
        system=total["system"],
        version=total["version"],
        share=rate_with_interval(
            total["intact_rate"], total["intact_rate_low"], total["intact_rate_high"]
        ),
    )


def _type_table(types: QueryResult) -> Table:
    shown = [
        columns.name(message("Type"), type_of),
        *INTACT,
        columns.count(message("Calls"), "calls"),
    ]
    return Table(message("Elements by type"), types, shown)


def _miss_table(misses: QueryResult) -> Table:
    def nearest(miss: Record) -> Cell:
        detail = message("overruled by the listener") if miss["overruled"] else ""
        return Cell(miss["nearest"] or NOTHING, detail)

    shown = [
        columns.name(message("Call"), "call"),
        columns.text(message("Type"), type_of),
        columns.text(message("Said"), "text"),
        Column(message("Nearest passage"), nearest, "prose"),
    ]
    return Table(message("Misses"), misses, shown)
