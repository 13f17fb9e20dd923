"""Search references with the user's regular expressions."""

from collections.abc import Iterator, Mapping

import polars as pl
import regex

from typer_app.text.letters import UNSPACED
from typer_app.text.patterns import TimedPattern
from typer_app.text.tracing import CharacterRange

_IN_WORD = rf"[\w--[{UNSPACED}]]"
_WORD_RUNS_ON = regex.compile(rf"(?<={_IN_WORD}){_IN_WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d", regex.V1)


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span neither starts nor ends inside a word or a number."""
    return start < end and not (_WORD_RUNS_ON.match(text, start) or _WORD_RUNS_ON.match(text, end))


class Patterns:
    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._patterns = {
            kind: TimedPattern(pattern, f'the pattern for "{kind}" under [elements.patterns]')
            for kind, pattern in patterns.items()
        }

    def may_match(self, references: pl.Series) -> Iterator[pl.Series]:
        """For each pattern, False where a reference certainly does not match."""
        for kind, pattern in self._patterns.items():
            try:
                yield references.str.contains(pattern.pattern)
            except pl.exceptions.ComputeError:  # look-around and the like
                yield pl.Series(
                    [bool(self._search(kind, text)) for text in references], dtype=pl.Boolean
                )

    def spans(self, text: str) -> list[tuple[str, CharacterRange]]:
        return [(kind, span) for kind in self._patterns for span in self._search(kind, text)]

    def _search(self, kind: str, text: str) -> list[CharacterRange]:
        return [span for span in self._patterns[kind].spans(text) if is_whole(text, *span)]
