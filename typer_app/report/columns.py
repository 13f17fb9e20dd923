"""The kinds of column that tables have. Each says once how its figures are written."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from typer_app import messages, wording
from typer_app.messages import message
from typer_app.report.section import Cell, Column, Record, Tag, Words
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.comparability import RunPair
from typer_app.wording import NOTHING

Field = str | Callable[[Record], Words | None]
_OUTCOMES = {"pass": message("Passes"), "fail": message("Fails"), "undecided": message("Undecided")}


def name(heading: str, field: Field, otherwise: str = NOTHING) -> Column:
    """Make the column that says what each row is about."""
    return replace(text(heading, field, otherwise), kind="name")


def text(heading: str, field: Field, otherwise: str = NOTHING) -> Column:
    def cell(row: Record) -> Cell:
        words = field(row) if callable(field) else row[field]
        if not words:
            return Cell(otherwise)
        return Cell(words if isinstance(words, Words) else str(words))

    return Column(heading, cell)


def prose(heading: str, field: str) -> Column:
    return Column(heading, lambda row: Cell(wording.capitalized(row[field])), "prose")


def number(heading: str, field: str, written: Callable[[float], str]) -> Column:
    def cell(row: Record) -> Cell:
        value = row[field]
        return Cell(NOTHING if value is None else written(value), value=value)

    return Column(heading, cell, "number")


def count(heading: str, field: str) -> Column:
    return number(heading, field, messages.number)


def share(heading: str, field: str, digits: int = 0) -> Column:
    return number(heading, field, lambda value: wording.percent(value, digits))


def rate(heading: str, field: str, is_main: bool | Callable[[Record], bool] = True) -> Column:
    """Make a column of rates, with the intervals in FIELD_low and FIELD_high."""

    def cell(row: Record) -> Cell:
        value, low, high = (row[field + end] for end in ("", "_low", "_high"))
        detail = "" if low is None else wording.interval(low, high)
        main = is_main(row) if callable(is_main) else is_main
        return Cell(wording.percent(value), detail, value, main)

    return Column(heading, cell, "number")


def points(heading: str, field: str, low: str = "low", high: str = "high") -> Column:
    """Make a column of differences in points, with their intervals."""

    def cell(row: Record) -> Cell:
        value = row[field]
        detail = "" if value is None else wording.signed_interval(row[low], row[high])
        return Cell(wording.signed(value), detail, value, is_main=True)

    return Column(heading, cell, "number")


def verdict(heading: str | None = None, field: str = "verdict") -> Column:
    return text(heading or message("Verdict"), lambda row: row[field] and verdict_tag(row[field]))


def paired_verdict(pair: RunPair, rows: Sequence[Difference] = ()) -> Column:
    """Give the verdict, with a note wherever the figures beside it seem to say otherwise.

    `rows` are the table's own, where they know more than its query does.
    """
    running_away = {(row.scope, row.language) for row in rows if row.rests_on_runaways}
    baseline, candidate = _side_names(pair)

    def note(row: Record) -> str:
        if row.get("script_difference"):
            return message("mostly a difference of script")
        if row["verdict"] == "unsettled":
            return message(
                "where both transcribed: {baseline} {baseline_rate}, {candidate} {candidate_rate}",
                baseline=baseline,
                baseline_rate=wording.percent(row["baseline_where_transcribed"]),
                candidate=candidate,
                candidate_rate=wording.percent(row["candidate_where_transcribed"]),
            )
        if (row.get("scope"), row.get("language")) in running_away:
            return message("mostly runaways")
        if row["low"] is None or row["verdict"] == "not_covered":
            return ""
        holds_zero = row["low"] <= 0 <= row["high"]
        if row["verdict"] == "within_noise":
            return "" if holds_zero else message("allowing for the rows tested")
        return message("by an uncertain amount") if holds_zero else ""

    return Column(message("Verdict"), lambda row: Cell(verdict_tag(row["verdict"]), note(row)))


def _side_names(pair: RunPair) -> tuple[str, str]:
    baseline, candidate = pair.baseline.system, pair.candidate.system
    return (message("Before"), message("Now")) if baseline == candidate else (baseline, candidate)


def sides(pair: RunPair) -> list[Column]:
    """Make the columns of the baseline's rate and the candidate's."""
    baseline, candidate = _side_names(pair)
    return [share(baseline, "baseline", 1), share(candidate, "candidate", 1)]


def minor(column: Column) -> Column:
    """Mark a column as one that only the site has room for."""
    return replace(column, is_minor=True)


def verdict_tag(kind: str) -> Tag:
    return Tag(kind, wording.VERDICT_LABELS[kind])


def outcome_tag(kind: str) -> Tag:
    return Tag(kind, _OUTCOMES[kind])
