"""Durations in seconds, from the ways people write them."""

import re
from collections.abc import Mapping

import polars as pl

from typer_app.readers.headers import header_key
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import quoted

_NUMBER = r"[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+"
# A spreadsheet holds a length of time as a moment of its day zero.
_CLOCK_OR_UNIT = (
    r"(?i)^(?:1899-12-3[01] )?(?:(?:(?<hours>[0-9]+):)?(?<minutes>[0-9]+):)?"
    rf"(?<amount>{_NUMBER})\s*(?<unit>ms|s|secs?|seconds?)?$"
)
_NOT_GIVEN = r"(?i)^(?:-|n/?a|#n/a|nan|null|none|)$"
_MILLISECONDS = re.compile(r"(?:ms|(?<!ss)msec|millis|milliseconds)$")  # ELAN's ss.msec is not
_TIMECODE = r"^([0-9]{2})[:;]([0-9]{2})[:;]([0-9]{2})[:;][0-9]{2}$"
_THOUSANDS = r"^[1-9][0-9]{0,2},[0-9]{3}$"
_POINT_GROUPED = r"^(?:0|[1-9][0-9]{0,2}(?:\.[0-9]{3})*)$"  # 850, 3.512 or 1.003.512
# Speech takes about 70 milliseconds a character, and a segment seldom lasts three minutes.
_SLOWEST_CHARACTER = 10
_LONGEST_SEGMENT = 180
_FASTEST_CHARACTER = 0.002
_SHORTEST_SEGMENT = 0.02


def seconds(table: TextTable, header: str, *, timecodes: bool = False) -> pl.Series:
    """Read a column as seconds, from seconds, milliseconds, `mm:ss` or `h:mm:ss`.

    A video editor's timecode is read to the second, since its frame rate is not known.
    """
    cells = table.cells(header)
    in_milliseconds = bool(_MILLISECONDS.search(header_key(header)))
    grouped = _as_grouped_milliseconds(cells)
    if grouped is not None and _shows_thousands(cells, in_milliseconds):
        return grouped
    scale = 1000 if in_milliseconds else 1
    values = cells.cast(pl.Float64, strict=False) / scale
    if values.null_count() > cells.null_count():
        cells = _ungrouped(cells.str.normalize("NFKC").str.strip_chars())
        cells = cells.str.replace(_TIMECODE, "$1:$2:$3") if timecodes else cells
        _refuse_ambiguous_commas(table, cells)
        values = (cells.cast(pl.Float64, strict=False) / scale).fill_null(
            _from_clock_or_unit(cells, scale)
        )
    usable = (values.is_finite() & (values >= 0)).fill_null(False)
    for row in (~usable & ~cells.str.contains(_NOT_GIVEN)).arg_true():
        raise table.error(
            row,
            f"{quoted(cells[row])} under {quoted(header)} is not a length of time",
            "Write seconds (2.5), milliseconds (2500 ms) or mm:ss, or leave the cell empty.",
        )
    return values.fill_nan(None)


def _as_grouped_milliseconds(cells: pl.Series) -> pl.Series | None:
    """Give seconds from milliseconds with thousands points, if every cell can be read so."""
    cells = cells.str.strip_chars()
    if not (cells.str.contains(_POINT_GROUPED) | cells.str.contains(_NOT_GIVEN)).all():
        return None
    return cells.str.replace_all(".", "", literal=True).cast(pl.Float64, strict=False) / 1000


def _shows_thousands(cells: pl.Series, in_milliseconds: bool) -> bool:
    """Tell whether a column shows by itself that its points are not decimal."""
    points = cells.str.count_matches(".", literal=True)
    if (points > 1).any():
        return True
    # Whole milliseconds in the hundreds do not stand beside a few, given to the microsecond.
    values = cells.str.strip_chars().cast(pl.Float64, strict=False)
    whole = pl.first().filter(points == 0, pl.first() > 0).median()
    is_larger = whole > 10 * pl.first().filter(points == 1).median()
    return in_milliseconds and bool(values.to_frame().select(is_larger).item())


def with_thousands_points(
    table: TextTable, mapping: Mapping[str, str], columns: Mapping[str, pl.Series]
) -> dict[str, pl.Series]:
    """Read times again as milliseconds with thousands points, if fewer are then impossible.

    `3.512` is the same either way, but `850` beside it is not, nor is `3.512` under `end_ms`.
    """
    again: dict[str, pl.Series] = {}
    for roles in (("start", "end"), ("duration",)):
        times = {
            role: grouped
            for role in roles
            if role in mapping
            and (grouped := _as_grouped_milliseconds(table.cells(mapping[role]))) is not None
        }
        has_points = any(table.cells(mapping[role]).str.contains(r"\.").any() for role in times)
        if has_points and len(times) == len(roles):
            before = {role: columns[role] for role in roles}
            text = columns.get("reference", columns.get("hypothesis"))
            if _count_impossible(times, text) < _count_impossible(before, text):
                again |= times
    return again


def _count_impossible(times: Mapping[str, pl.Series], text: pl.Series | None) -> int:
    """Count the segments that end before they start, or are far too long or short for speech."""
    length = times["duration"] if "duration" in times else times["end"] - times["start"]
    is_impossible = length < _SHORTEST_SEGMENT
    if text is not None:
        pace = length / text.str.len_chars().replace(0, None)
        is_impossible |= ~pace.is_between(_FASTEST_CHARACTER, _SLOWEST_CHARACTER)
    return int(is_impossible.sum())


def are_milliseconds(columns: Mapping[str, pl.Series]) -> bool:
    """Tell whether segments' times, read as seconds, are far too long for their words."""
    text = columns.get("reference", columns.get("hypothesis"))
    if text is None or not {"start", "end"} <= columns.keys():
        return False
    spoken = pl.DataFrame(
        {"length": columns["end"] - columns["start"], "size": text.str.len_chars()}
    )
    length, size = pl.col("length"), pl.col("size")
    is_slow = (length / size).median() > _SLOWEST_CHARACTER
    is_long = length.median() > _LONGEST_SEGMENT
    return bool(spoken.filter(size > 0).select(is_slow & is_long).item())


def _ungrouped(cells: pl.Series) -> pl.Series:
    """Drop thousands separators, where a space or a second kind of mark shows them to be so."""
    cell = pl.first()
    plain = pl.coalesce(
        pl.when(cell.str.contains(rf"^\d{{1,3}}(?:[{group}]\d{{3}})+{rest}$")).then(
            cell.str.replace_all(f"[{group}]", "")
        )
        for group, rest in ((",", r"\.\d+"), (".", r",\d+"), (" ", r"(?:[.,]\d+)?"))
    )
    return cells.to_frame().select(plain.fill_null(cell)).to_series()


def _from_clock_or_unit(cells: pl.Series, scale: int) -> pl.Series:
    def number(part: str) -> pl.Expr:
        return pl.col(part).str.replace(",", ".", literal=True).cast(pl.Float64)

    unit = pl.col("unit").str.to_lowercase()
    clock = pl.col("minutes").is_not_null()
    divisor = pl.when(unit == "ms").then(1000).when(unit.is_not_null() | clock).then(1)
    total = (
        number("hours").fill_null(0) * 3600
        + number("minutes").fill_null(0) * 60
        + number("amount") / divisor.otherwise(scale)
    )
    return cells.str.extract_groups(_CLOCK_OR_UNIT).struct.unnest().select(total).to_series()


def _refuse_ambiguous_commas(table: TextTable, cells: pl.Series) -> None:
    """Refuse `1,234` unless a value such as `0,5` shows that commas mark decimals."""
    doubtful = cells.str.contains(_THOUSANDS)
    if not (cells.str.contains(",") & ~doubtful).any():
        for row in doubtful.arg_true():
            raise table.error(
                row,
                f"the comma in {quoted(cells[row])} may mark decimals or thousands",
                "Write times with a decimal point and no thousands separator.",
            )
