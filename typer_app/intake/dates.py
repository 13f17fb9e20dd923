"""Read dates as people write them, and keep every way in which one can be read."""

import datetime
import re
from contextlib import suppress
from functools import cache

import polars as pl
from babel.dates import get_month_names

_MONTH_LOCALES = ("en", "fr", "es", "pt", "de", "it", "ar", "ar_MA", "bm")
_TIME = r"(?i)(?:T|\s+|^)(?:at |à )?\d{1,2}[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[ap]m)?"
_ZONE = r"(?:\s*(?:Z|UTC|GMT|CES?T)\b)?(?:\s*[+-]\d\d(?::?\d\d)?\b)?"
_SPREADSHEET_DAYS = range(36_526, 73_050)  # the years 2000 to 2099
_SPREADSHEET_START = datetime.date(1899, 12, 30)


def readings(cells: pl.Series) -> list[list[datetime.date]]:
    """Give the days that a column may name: a sorted list for each order that fits all its cells.

    There are two lists if 03/04/2026 is all that it holds, and none if it holds no dates.
    """
    texts = cells.drop_nulls().unique().str.replace(_TIME + _ZONE, " ").unique()
    by_order: dict[str, set[datetime.date]] = {"day first": set(), "month first": set()}
    for text in texts:
        days = dict(zip(("day first", "month first"), _days(text.strip()), strict=True))
        by_order = {order: seen | {day} for order, seen in by_order.items() if (day := days[order])}
        if not by_order:
            break
    return sorted(map(list, {tuple(sorted(days)) for days in by_order.values() if days}))


def _days(text: str) -> tuple[datetime.date | None, datetime.date | None]:
    """Read a date with the day before the month, and with the month before the day."""
    if parts := re.fullmatch(r"(\d\d?)([-/ ])(\d\d?)\2(\d{4}|\d\d)", text):
        first, second, year = map(int, parts.group(1, 3, 4))
        return _day(year, second, first), _day(year, first, second)
    day = _unambiguous(text)
    return day, day


def _unambiguous(text: str) -> datetime.date | None:
    if parts := re.fullmatch(
        r"(\d{4})[-/. 年]+(\d\d?)[-/. 月]+(\d\d?)日?|(\d{4})(\d\d)(\d\d)", text
    ):
        return _day(*(int(part) for part in parts.groups() if part))
    if parts := re.fullmatch(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4}|\d\d)", text):  # always day first
        return _day(*map(int, reversed(parts.groups())))
    if parts := re.fullmatch(r"(\d{5}|\d{10})(?:\.\d+)?", text):
        return _counted_day(int(parts[1]))
    words = re.findall(r"[^\W\d_]+", text.casefold())
    months = [_months()[word] for word in words if word in _months()]
    numbers = re.findall(r"\d{1,4}", text)
    if not months or len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _day(int(year), months[-1], int(day))  # the last, since "mar." is also a Tuesday


def _counted_day(number: int) -> datetime.date | None:
    """Read a spreadsheet's count of days, or a count of seconds since 1970."""
    if number in _SPREADSHEET_DAYS:
        return _SPREADSHEET_START + datetime.timedelta(days=number)
    if number >= 10**9:
        return datetime.datetime.fromtimestamp(number, datetime.UTC).date()
    return None


def _day(year: int, month: int, day: int) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date(year + 2000 if year < 100 else year, month, day)
    return None


@cache
def _months() -> dict[str, int]:
    return {
        name.casefold().rstrip("."): month
        for locale in reversed(_MONTH_LOCALES)
        for width in ("abbreviated", "wide")
        for month, name in get_month_names(width, locale=locale).items()
    }
