"""A reference as it is written, so that elements are found alike whatever a system said."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

import regex
from rapidfuzz.distance import LCSseq

from typer_app.align.markup import pieces
from typer_app.measures.elements.matching import Matcher, Search

Span = tuple[int, int]

_PIECE = regex.compile(r"[^\s/，、。；]+[/，、。；]*")
# What parts two numbers. A comma parts digits only: `four, eight, two` is being dictated.
_PAUSE = regex.compile(r"\d\s*[,،，、]|:\s|[\].;!?/…؛؟。；！？\n]")


def first_reading(text: str) -> tuple[str, list[Span]]:
    """The text with all but the first of its alternatives blanked out, and where these stand."""
    if "{" not in text:
        return text, []
    kept = [" "] * len(text)
    groups: list[Span] = []
    past_first: list[bool] = []
    opened = 0
    for piece in pieces(text, optional_words=False):
        if piece.kind == "{":
            opened = opened if past_first else piece.offset
            past_first.append(False)
        elif piece.kind == "/":
            past_first[-1] = True
        elif piece.kind == "}":
            past_first.pop()
            groups += [] if past_first else [(opened, piece.offset + 1)]
        elif not any(past_first):
            kept[piece.offset : piece.offset + len(piece.text)] = piece.text
    return "".join(kept), groups


class WrittenText:
    """The tokens of a text, and where each came from."""

    def __init__(self, raw: str, matcher: Matcher, tokens: list[str] | None = None) -> None:
        """Give `tokens` where they are known and the text has no alternatives."""
        self.raw = raw
        self.text, self._groups = first_reading(raw) if tokens is None else (raw, [])
        self.tokens = matcher.rules.tokens(self.text) if tokens is None else tokens
        self._matcher = matcher
        self._cuts = {0, len(raw)}

    def cut_at(self, offsets: Iterable[int]) -> None:
        """Announce offsets that may fall inside a word, before asking about any of them."""
        self._cuts.update(offsets)

    @cached_property
    def search(self) -> Search:
        return Search(self.tokens, self._matcher, clitics=True)

    def covering(self, start: int, end: int) -> range:
        """The tokens that a span touches; for one in a later reading, those of the first."""
        if not self.text[start:end].strip():
            start, end = self._with_groups(start, end)
        starts, ends = self._extents
        return range(bisect_right(ends, start), bisect_left(starts, end))

    @property
    def starts(self) -> list[int]:
        return self._extents[0]

    def passage(self, place: range) -> str:
        """These tokens as they were written."""
        starts, ends = self._extents
        return " ".join(self.text[starts[place.start] : ends[place.stop - 1]].split())

    def pauses_before(self, index: int) -> bool:
        """Whether punctuation parts this token from the one before."""
        starts, ends = self._extents
        if starts[index] < ends[index - 1]:
            return False
        between = self.text[max(ends[index - 1] - 2, starts[index - 1]) : starts[index] + 1]
        return _PAUSE.search(between) is not None

    def in_reading(self, chosen: list[str], offsets: Sequence[int]) -> list[Span]:
        """For each token, the first and the stop of those that stand for it in a chosen reading."""
        edges = [0, *chain(*self._groups), len(self.raw)]
        places: list[Span] = []
        for number, region in enumerate(pairwise(edges)):
            first, stop = (bisect_left(offsets, edge) for edge in region)
            written = self.tokens[len(places) : bisect_left(self.starts, region[1])]
            if number % 2 and written != chosen[first:stop]:  # a group, read another way
                places += [(first, stop)] * len(written)
            else:
                each = [(index, index + 1) for index in range(first, stop)] or [(first, first)]
                places += _carried_over(each, chosen[first:stop], written)
        return places

    def _with_groups(self, start: int, end: int) -> Span:
        first = bisect_right(self._groups, start, key=lambda group: group[1])
        last = bisect_left(self._groups, end, key=lambda group: group[0]) - 1
        if first > last:
            return start, end
        return min(start, self._groups[first][0]), max(end, self._groups[last][1])

    @cached_property
    def _extents(self) -> tuple[list[int], list[int]]:
        """Where each token starts and ends.

        A normalizer keeps no offsets, so the text is normalized again piece by piece. Where that
        gives other tokens (`12 500`, `l'` and `hôtel`), each covers all the pieces involved.
        """
        known = set(self.tokens)
        tokens: list[str] = []
        spans: list[Span] = []
        for span in self._pieces():
            piece = self.text[span[0] : span[1]]
            guess = piece.rstrip(".,").lower()
            for token in (guess,) if guess in known else self._matcher.phrase(piece):
                tokens.append(token)
                spans.append(span)
        if tokens != self.tokens:
            spans = list(_carried_over(spans or [(0, 0)], tokens, self.tokens))
        return [start for start, _ in spans], [end for _, end in spans]

    def _pieces(self) -> Iterator[Span]:
        for start, end in pairwise(sorted(self._cuts)):
            yield from (piece.span() for piece in _PIECE.finditer(self.text, start, end))


def _carried_over(spans: list[Span], source: list[str], target: list[str]) -> Iterator[Span]:
    """Given a span for each source token, one for each target token."""
    done = filled = 0
    for block in LCSseq.editops(source, target).as_matching_blocks():
        before = spans[done - 1][1] if done else spans[0][0]
        gap = (spans[done][0], spans[block.a - 1][1]) if block.a > done else (before, before)
        yield from [gap] * (block.b - filled)
        done, filled = block.a + block.size, block.b + block.size
        yield from spans[block.a : done]
