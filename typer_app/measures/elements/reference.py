"""Trace a reference's tokens to its raw text, so that elements are found alike in every run."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

import regex
from rapidfuzz.distance import LCSseq

from typer_app.align.markup import first_reading
from typer_app.measures.elements.matching import Matcher, Search
from typer_app.text.tracing import CharacterRange, Traced, trace_tokens

_BREAK = regex.compile(r"[\s/，、。；]")
_PUNCTUATION_BEFORE = regex.compile(r"(?r)[^\w\s/，、。；]*")
_PUNCTUATION_AFTER = regex.compile(r"[^\w\s/，、。；]*[/，、。；]*")
# What separates two numbers. A comma separates digits only: `four, eight, two` is being dictated.
_PAUSE = regex.compile(r"\d\s*[,،，、]|:\s|[\].;!?/…؛؟。；！？\n]")


class RawText:
    """The tokens of a text's first reading, and where each came from."""

    def __init__(self, raw: str, matcher: Matcher, tokens: list[str] | None = None) -> None:
        """Give `tokens` where they are known and the text has no alternatives."""
        self.raw = raw
        self.text, self._groups = first_reading(raw) if tokens is None else (raw, [])
        self.tokens = matcher.rules.tokens(self.text) if tokens is None else tokens
        self._matcher = matcher

    @cached_property
    def search(self) -> Search:
        return Search(self.tokens, self._matcher, clitics=True)

    def covering(self, start: int, end: int) -> range:
        """Find the tokens that some characters touch; in a later reading, those of the first."""
        if not self.text[start:end].strip():
            start, end = self._with_groups(start, end)
        _, starts, ends = self._traced
        return range(bisect_right(ends, start), bisect_left(starts, end))

    @property
    def starts(self) -> list[int]:
        return self._traced.starts

    def passage(self, place: range) -> str:
        """Give these tokens' raw text, with the punctuation that touches them."""
        start, end = self._traced.starts[place.start], self._traced.ends[place.stop - 1]
        before = _PUNCTUATION_BEFORE.match(self.text, 0, start)
        after = _PUNCTUATION_AFTER.match(self.text, end)
        assert before and after  # both patterns match the empty text
        return " ".join(self.text[before.start() : after.end()].split())

    def pauses_before(self, index: int) -> bool:
        """Tell whether punctuation separates a token from the one before, as not in `6:30`."""
        pair = " ".join(self.tokens[index - 1 : index + 1])
        typed, normalized = self._plain_texts
        if typed.count(pair) == normalized.count(pair):  # which spares tracing the tokens
            return False
        between = self.text[self._traced.ends[index - 1] - 1 : self._traced.starts[index]]
        return bool(_BREAK.search(between) and _PAUSE.search(between))

    def in_reading(self, chosen: list[str], offsets: Sequence[int]) -> list[CharacterRange]:
        """Give each token the first and the stop of those that stand for it in a chosen reading."""
        edges = [0, *chain(*self._groups), len(self.raw)]
        places: list[CharacterRange] = []
        for number, region in enumerate(pairwise(edges)):
            first, stop = (bisect_left(offsets, edge) for edge in region)
            in_region = self.tokens[len(places) : bisect_left(self.starts, region[1])]
            if number % 2 and in_region != chosen[first:stop]:  # a group, read another way
                places += [(first, stop)] * len(in_region)
            else:
                singly = [(index, index + 1) for index in range(first, stop)] or [(first, first)]
                places += _carried_over(singly, chosen[first:stop], in_region)
        return places

    def _with_groups(self, start: int, end: int) -> CharacterRange:
        """Widen a range of characters over the groups of alternatives that it touches."""
        first = bisect_right(self._groups, start, key=lambda group: group[1])
        last = bisect_left(self._groups, end, key=lambda group: group[0]) - 1
        if first > last:
            return start, end
        return min(start, self._groups[first][0]), max(end, self._groups[last][1])

    @cached_property
    def _plain_texts(self) -> tuple[str, str]:
        return self.text.lower().replace("-", " "), " ".join(self.tokens)

    @cached_property
    def _traced(self) -> Traced:
        return trace_tokens(self.text, self._matcher.rules, self.tokens)


def _carried_over(
    spans: list[CharacterRange], source: list[str], target: list[str]
) -> Iterator[CharacterRange]:
    """Give each target token a range, from the range of each source token."""
    done = filled = 0
    for block in LCSseq.editops(source, target).as_matching_blocks():
        before = spans[done - 1][1] if done else spans[0][0]
        gap = (spans[done][0], spans[block.a - 1][1]) if block.a > done else (before, before)
        yield from [gap] * (block.b - filled)
        done, filled = block.a + block.size, block.b + block.size
        yield from spans[block.a : done]
