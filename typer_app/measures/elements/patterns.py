"""Search references with the user's regular expressions."""

from collections.abc import Iterator, Mapping

import polars as pl
import regex

from typer_app.text.patterns import TimedPattern
from typer_app.text.tracing import CharacterRange
from typer_app.unspaced import UNSPACED

_IN_WORD = rf"[\w--[{UNSPACED}]]"
_WORD_RUNS_ON = regex.compile(rf"(?<={_IN_WORD}){_IN_WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d", regex.V1)


def is_whole(text: str, start: int, end: int) -> bool:
    """Tell whether some characters neither start nor end inside a word or a number."""
    return start < end and not (_WORD_RUNS_ON.match(text, start) or _WORD_RUNS_ON.match(text, end))


class Patterns:
    """The user's patterns, by the type of element that each finds."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._patterns = {
            kind: TimedPattern(pattern, f'the pattern for "{kind}" under [elements.patterns]')
            for kind, pattern in patterns.items()
        }

    def may_match(self, references: pl.Series) -> Iterator[pl.Series]:
        """Rule out, for each pattern, the references that certainly do not match."""
        for kind, pattern in self._patterns.items():
            try:
                yield references.str.contains(pattern.pattern)
            except pl.exceptions.ComputeError:  # look-around and the like
                yield pl.Series(
                    [bool(self._search(kind, text)) for text in references], dtype=pl.Boolean
                )

    def spans(self, text: str) -> list[tuple[str, CharacterRange]]:
        """Find each match of whole words, with its type of element."""
        return [(kind, span) for kind in self._patterns for span in self._search(kind, text)]

    def _search(self, kind: str, text: str) -> list[CharacterRange]:
        return [span for span in self._patterns[kind].spans(text) if is_whole(text, *span)]
