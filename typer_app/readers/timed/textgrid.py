"""Praat's TextGrid, in its long, short and chronological text forms.

As in Praat, only quoted texts and free-standing numbers count. All else is there for the eye.
"""

import re
from collections import deque

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.timed.segments import Segment, segment
from typer_app.readers.timed.tiers import tier_rows

_VALUE = re.compile(
    r'"(?P<text>[^"]*(?:""[^"]*)*)"|!.*|\[[^\]"]*\]'
    r"|(?<![^\s=])(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?!\S)"
)
_CHRONOLOGICAL = "Praat chronological TextGrid"
_TIMES = {"IntervalTier": 2, "TextTier": 1}  # of each entry


class _Values:
    """The texts and numbers of a file, to be taken in order."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.left = deque(match for match in _VALUE.finditer(file.text()) if match.lastgroup)

    def comes(self, kind: str) -> bool:
        return bool(self.left) and self.left[0].lastgroup == kind

    def text(self) -> str:
        return self._take("text").replace('""', '"')

    def numbers(self, count: int) -> list[float]:
        return [float(self._take("number")) for _ in range(count)]

    def check(self, is_sound: bool) -> None:
        if not is_sound:
            place = self.left[0].start() if self.left else None
            raise self.file.error(
                "it is not a whole, readable TextGrid",
                'Save it again from Praat. A quote inside a label is written twice ("").',
                self.file.text().count("\n", 0, place) + 1,
            )

    def _take(self, kind: str) -> str:
        self.check(self.comes(kind))
        return self.left.popleft()[kind]


def is_textgrid(file: File) -> bool:
    return file.suffix == ".textgrid" or file.has_line(f'File type = "ooTextFile|"{_CHRONOLOGICAL}')


def read_textgrid(file: File, context: ReadContext) -> Rows:
    values = _Values(file)
    is_chronological = values.text().startswith(_CHRONOLOGICAL)
    values.check(is_chronological or values.text().startswith("TextGrid"))
    values.numbers(2)
    count = values.numbers(1)[0] if values.left or "<absent>" not in file.text() else 0
    tiers: dict[str, list[Segment]] = {}
    headings: dict[float, tuple[str, int]] = {}
    lacking = 0.0
    while values.comes("text"):
        kind, name = values.text(), values.text()
        values.check(kind in _TIMES)
        headings[len(headings) + 1] = name, _TIMES[kind]
        values.numbers(2)
        lacking = 0 if is_chronological else values.numbers(1)[0]
        while not is_chronological and values.comes("number"):
            tiers.setdefault(name, []).extend(_entry(values, _TIMES[kind]))
            lacking -= 1
    values.check(lacking <= 0 and len(headings) >= count)
    while values.left:
        (number,) = values.numbers(1)
        values.check(number in headings)
        name, times = headings[number]
        tiers.setdefault(name, []).extend(_entry(values, times))
    return tier_rows(file, context, tiers)


def _entry(values: _Values, times: int) -> list[Segment]:
    """Take one interval, or pass over one point."""
    span, text = values.numbers(times), values.text()
    return [segment(text, span[0], span[1])] if times == 2 else []
