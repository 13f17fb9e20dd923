"""Every accepted reading of a transcript, as one graph of words."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, lru_cache, reduce
from itertools import pairwise
from typing import NamedTuple

from typer_app.align.markup import Piece, pieces
from typer_app.text.rules import Rules
from typer_app.text.words import INAUDIBLE


class Kind(Enum):
    START = auto()
    WORD = auto()
    OPTIONAL = auto()
    NOTHING = auto()  # the @ of a group
    INAUDIBLE = auto()
    JOIN = auto()  # where two readings meet again


class Node(NamedTuple):
    kind: Kind
    sources: tuple[int, ...]  # the earlier nodes that lead here: two for a join, else one
    word: str = ""
    offset: int = 0  # of the raw stretch that it came from
    written: str = ""  # that stretch, on the first of its words


def lattice(text: str, rules: Rules, *, is_reference: bool, optional_words: bool) -> list[Node]:
    """Every reading runs from the first node to the last."""
    graph = _Graph(rules, is_reference)
    end = 0
    groups: list[list[int]] = []  # each the node before it, then the end of each finished branch
    for piece in pieces(text, optional_words):
        if piece.kind == "{":
            groups.append([end])
        elif piece.kind == "/":
            groups[-1].append(end)
            end = groups[-1][0]
        elif piece.kind == "}":
            end = reduce(graph.join, [*groups.pop()[1:], end])
        elif piece.kind == "nothing":
            end = graph.add(Node(Kind.NOTHING, (end,), offset=piece.offset))
        else:
            end = graph.add_text(piece, end)
    return graph.nodes


class _Graph:
    def __init__(self, rules: Rules, is_reference: bool) -> None:
        self.nodes = [Node(Kind.START, ())]
        self.rules = rules
        self.is_reference = is_reference
        # A long call offers the same few readings again and again.
        self.located_tokens = cache(rules.located_tokens)

    def add(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def join(self, first: int, second: int) -> int:
        return self.add(Node(Kind.JOIN, (first, second)))

    def add_text(self, piece: Piece, end: int) -> int:
        kind = Kind.OPTIONAL if piece.kind == "optional" else Kind.WORD
        located = self.located_tokens(piece.text)
        stops = dict(pairwise([*(offset for offset, _ in located), len(piece.text)]))
        words = [word for _, word in located]
        ends = [end]  # after each word, wherever its variants have joined it
        for count, (start, word) in enumerate(located, 1):
            offset = piece.offset + start
            if word != INAUDIBLE or not self.rules.forgives_inaudible:
                written = piece.text[start : stops.pop(start, start)]
                end = self.add(Node(kind, (end,), word, offset, written))
            elif self.is_reference:
                end = self.add(Node(Kind.INAUDIBLE, (end,), offset=offset))
            if self.is_reference:
                for first in range(max(count - _longest_phrase(self.rules), 0), count):
                    for variant in self.rules.variants.get(tuple(words[first:count]), ()):
                        at = piece.offset + located[first][0]
                        end = self.join(end, self._add_variant(variant, kind, ends[first], at))
            ends.append(end)
        return end

    def _add_variant(self, words: Sequence[str], kind: Kind, end: int, offset: int) -> int:
        for word in words:
            end = self.add(Node(kind, (end,), word, offset))
        return end


@lru_cache(maxsize=256)
def _longest_phrase(rules: Rules) -> int:
    return max(map(len, rules.variants), default=0)
