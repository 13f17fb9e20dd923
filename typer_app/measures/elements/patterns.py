"""Search references with the user's regular expressions, which may be slow."""

import time
from collections.abc import Iterator, Mapping

import polars as pl
import regex

from typer_app.errors import ScorecardError
from typer_app.text.letters import UNSPACED
from typer_app.text.tracing import Span

# A pattern may take this long, and as long again for each million characters that it searches.
PATTERN_SECONDS = 2.0

_IN_WORD = rf"[\w--[{UNSPACED}]]"
_WORD_RUNS_ON = regex.compile(rf"(?<={_IN_WORD}){_IN_WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d", regex.V1)


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span neither starts nor ends inside a word or a number."""
    return start < end and not (_WORD_RUNS_ON.match(text, start) or _WORD_RUNS_ON.match(text, end))


class Patterns:
    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._patterns = {kind: regex.compile(pattern) for kind, pattern in patterns.items()}
        self._seconds = dict.fromkeys(patterns, PATTERN_SECONDS)

    def may_match(self, references: pl.Series) -> Iterator[pl.Series]:
        """For each pattern, False where a reference certainly does not match."""
        for kind, pattern in self._patterns.items():
            try:
                yield references.str.contains(pattern.pattern)
            except pl.exceptions.ComputeError:  # look-around and the like
                yield pl.Series(
                    [bool(self._search(kind, text)) for text in references], dtype=pl.Boolean
                )

    def spans(self, text: str) -> list[tuple[str, Span]]:
        return [(kind, span) for kind in self._patterns for span in self._search(kind, text)]

    def _search(self, kind: str, text: str) -> list[Span]:
        pattern = self._patterns[kind]
        self._seconds[kind] += PATTERN_SECONDS * (len(text) + 50) / 1e6
        started = time.thread_time()
        try:
            matches = list(pattern.finditer(text, timeout=max(self._seconds[kind], 0)))
        except (TimeoutError, MemoryError):
            raise ScorecardError(
                f'the pattern for "{kind}" under [elements.patterns] takes too long',
                "Look for a repeat inside a repeat, such as (a|aa)+, and simplify it.",
            ) from None
        self._seconds[kind] -= time.thread_time() - started
        return [match.span() for match in matches if is_whole(text, *match.span())]
