"""The user's regular expressions, which may be wrong or slow."""

import math
import time
from typing import Annotated

import regex
from pydantic import AfterValidator, StringConstraints

from typer_app.errors import ScorecardError

# A pattern may take this long, and as long again for each million characters that it searches.
PATTERN_SECONDS = 2.0
# The engine unrolls counted repeats, so nested ones can fill the memory before any search starts.
MAX_REPEATS = 1_000_000


def _checked(pattern: str) -> str:
    repeats = sum(map(int, regex.findall(r"\{(\d+)", pattern)))
    group_repeats = math.prod(max(int(n), 1) for n in regex.findall(r"\)\s*\{(\d+)", pattern))
    if repeats * group_repeats > MAX_REPEATS:
        raise ValueError("the pattern repeats too often; lower the counts in braces")
    if "\b" in pattern:
        raise ValueError(r"between double quotes \b is a backspace; use single quotes")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, StringConstraints(min_length=1, max_length=2000), AfterValidator(_checked)]


class TimedPattern:
    """A pattern whose searches share one allowance of time."""

    def __init__(self, pattern: str, description: str) -> None:
        self.pattern = pattern
        self._compiled = regex.compile(pattern)
        self._description = description
        self._seconds = PATTERN_SECONDS

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Give the offsets of each match, and refuse a pattern that has used up its time."""
        self._seconds += PATTERN_SECONDS * (len(text) + 50) / 1e6
        started = time.thread_time()
        try:
            matches = self._compiled.finditer(text, timeout=max(self._seconds, 0), concurrent=False)
            return [match.span() for match in matches]
        except (TimeoutError, MemoryError):
            raise ScorecardError(
                f"{self._description} takes too long",
                "Look for a repeat inside a repeat, such as (a|aa)+, and simplify it.",
            ) from None
        finally:
            self._seconds -= time.thread_time() - started

    def blanked(self, text: str) -> str:
        """Put spaces in place of the matches on each line, so that offsets still hold."""
        parts = []
        for line in text.splitlines(keepends=True):
            done = 0
            for start, end in self.spans(line.splitlines()[0]):
                parts += [line[done:start], " " * (end - start)]
                done = end
            parts.append(line[done:])
        return "".join(parts)
