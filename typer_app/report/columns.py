"""The kinds of column that tables have. Each says once how its figures are written."""

from collections.abc import Callable
from dataclasses import replace

from typer_app import wording
from typer_app.report.section import Cell, Column, Record, Tag, Words
from typer_app.verdicts.comparability import RunPair
from typer_app.wording import NOTHING

Field = str | Callable[[Record], Words | None]
_OUTCOMES = {"pass": "Passes", "fail": "Fails", "undecided": "Undecided"}


def name(heading: str, field: Field, otherwise: str = NOTHING) -> Column:
    """What the row is about."""
    return replace(text(heading, field, otherwise), kind="name")


def text(heading: str, field: Field, otherwise: str = NOTHING) -> Column:
    def cell(row: Record) -> Cell:
        words = field(row) if callable(field) else row[field] and str(row[field])
        return Cell(words or otherwise)

    return Column(heading, cell)


def prose(heading: str, field: str) -> Column:
    return Column(heading, lambda row: Cell(wording.capitalized(row[field])), "prose")


def number(heading: str, field: str, written: Callable[[float], str]) -> Column:
    def cell(row: Record) -> Cell:
        value = row[field]
        return Cell(NOTHING if value is None else written(value), value=value)

    return Column(heading, cell, "number")


def count(heading: str, field: str) -> Column:
    return number(heading, field, "{:,}".format)


def share(heading: str, field: str, digits: int = 0) -> Column:
    return number(heading, field, lambda value: wording.percent(value, digits))


def rate(heading: str, field: str, is_main: bool | Callable[[Record], bool] = True) -> Column:
    """With the interval in FIELD_low and FIELD_high."""

    def cell(row: Record) -> Cell:
        value, low, high = (row[field + end] for end in ("", "_low", "_high"))
        detail = "" if low is None else wording.interval(low, high)
        main = is_main(row) if callable(is_main) else is_main
        return Cell(wording.percent(value), detail, value, main)

    return Column(heading, cell, "number")


def points(heading: str, field: str, low: str = "low", high: str = "high") -> Column:
    """A difference, with its interval."""

    def cell(row: Record) -> Cell:
        value = row[field]
        detail = "" if value is None else wording.signed_interval(row[low], row[high])
        return Cell(wording.signed(value), detail, value, is_main=True)

    return Column(heading, cell, "number")


def verdict(heading: str = "Verdict", field: str = "verdict") -> Column:
    return text(heading, lambda row: row[field] and verdict_tag(row[field]))


def paired_verdict(pair: RunPair) -> Column:
    """Give the verdict, with a remark wherever the figures beside it seem to say otherwise."""
    old, new = _side_names(pair)

    def remark(row: Record) -> str:
        if row["verdict"] == "unsettled":
            before = wording.percent(row["baseline_where_transcribed"])
            after = wording.percent(row["candidate_where_transcribed"])
            return f"where both transcribed: {old} {before}, {new} {after}"
        if row["low"] is None or row["verdict"] == "not_covered":
            return ""
        holds_zero = row["low"] <= 0 <= row["high"]
        if row["verdict"] == "within_noise":
            return "" if holds_zero else "allowing for the rows tested"
        return "by an uncertain amount" if holds_zero else ""

    return Column("Verdict", lambda row: Cell(verdict_tag(row["verdict"]), remark(row)))


def _side_names(pair: RunPair) -> tuple[str, str]:
    old, new = pair.baseline.system, pair.candidate.system
    return ("Before", "Now") if old == new else (old, new)


def sides(pair: RunPair) -> list[Column]:
    """The baseline's rate and the candidate's."""
    old, new = _side_names(pair)
    return [share(old, "baseline", 1), share(new, "candidate", 1)]


def minor(column: Column) -> Column:
    """Shown on the site only."""
    return replace(column, is_minor=True)


def verdict_tag(kind: str) -> Tag:
    return Tag(kind, wording.VERDICT_LABELS[kind])


def outcome_tag(kind: str) -> Tag:
    return Tag(kind, _OUTCOMES[kind])
