"""Every accepted reading of a transcript, as one graph of words."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from typer_app.align.markup import pieces
from typer_app.text.rules import Rules
from typer_app.text.tracing import trace_tokens
from typer_app.text.words import INAUDIBLE


class NodeKind(IntEnum):
    START = auto()
    WORD = auto()
    OPTIONAL = auto()
    NOTHING = auto()  # the @ of a group
    INAUDIBLE = auto()
    JOIN = auto()  # where two readings meet again


class Node(NamedTuple):
    """A word of one reading, or a place where readings start or meet."""

    kind: NodeKind
    sources: tuple[int, ...]  # the earlier nodes that lead here: two for a join, else one
    word: str = ""
    offset: int = 0  # into the raw text
    raw: str = ""  # the word's text before normalizing; see `raw_forms`


_KINDS = {"text": NodeKind.WORD, "optional": NodeKind.OPTIONAL, "nothing": NodeKind.NOTHING}


def outline(text: str, optional_words: bool) -> list[Node]:
    """Build the graph before normalizing: a node holds all the raw text between two marks."""
    nodes = [Node(NodeKind.START, ())]
    end = 0
    groups: list[list[int]] = []  # each the node before it, then the end of each finished branch
    for kind, offset, raw in pieces(text, optional_words):
        if kind == "{":
            groups.append([end])
        elif kind == "/":
            groups[-1].append(end)
            end = groups[-1][0]
        elif kind == "}":
            _, *branch_ends = groups.pop()
            end, *later_ends = *branch_ends, end
            for branch in later_ends:
                nodes.append(Node(NodeKind.JOIN, (end, branch)))
                end = len(nodes) - 1
        elif kind != "text" or raw.strip():
            nodes.append(Node(_KINDS[kind], (end,), "", offset, raw))
            end = len(nodes) - 1
    return nodes


def lattice(text: str, rules: Rules, *, is_reference: bool, optional_words: bool) -> list[Node]:
    """Build a transcript's graph of words. Each reading runs from the first node to the last."""
    graph = _Graph(rules, is_reference)
    ends = [0]  # where each node of the outline ends in the graph
    for part in outline(text, optional_words)[1:]:
        sources = tuple(ends[source] for source in part.sources)
        if part.raw:
            ends.append(graph.add_text(part, sources[0]))
        else:
            ends.append(graph.add(part._replace(sources=sources)))
    return graph.nodes


class _Graph:
    """A lattice under construction. Each method gives the index of the last node that it added."""

    def __init__(self, rules: Rules, is_reference: bool) -> None:
        self.nodes = [Node(NodeKind.START, ())]
        self.rules = rules
        self.is_reference = is_reference
        # A long call offers the same few readings again and again.
        self.traced = cache(partial(trace_tokens, rules=rules))

    def add(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def add_text(self, part: Node, end: int) -> int:
        """Add a text's words after node `end`, with a branch for each accepted variant."""
        words, starts, _ = self.traced(part.raw)
        raw = raw_forms(part.raw, starts)
        ends = [end]  # after each word, wherever its variants have joined it
        for count, word in enumerate(words, 1):
            offset = part.offset + starts[count - 1]
            if word != INAUDIBLE or not self.rules.forgives_inaudible:
                end = self.add(Node(part.kind, (end,), word, offset, raw[count - 1]))
            elif self.is_reference:
                end = self.add(Node(NodeKind.INAUDIBLE, (end,), offset=offset))
            if self.is_reference:
                for first in range(max(count - _longest_phrase(self.rules), 0), count):
                    for variant in self.rules.variants.get(tuple(words[first:count]), ()):
                        at = part.offset + starts[first]
                        other = self._add_variant(variant, part.kind, ends[first], at)
                        end = self.add(Node(NodeKind.JOIN, (end, other)))
            ends.append(end)
        return end

    def _add_variant(self, words: Sequence[str], kind: NodeKind, end: int, offset: int) -> int:
        for word in words:
            end = self.add(Node(kind, (end,), word, offset))
        return end


def raw_forms(text: str, starts: Sequence[int]) -> list[str]:
    """Give each token's raw text. Of those that no space separates, the first has that of all."""
    word_starts = [0, *(space.end() for space in re.finditer(r"\s+", text))]
    firsts = [word_starts[bisect_right(word_starts, start) - 1] for start in starts]
    stops = dict(pairwise([*firsts, len(text)]))
    return [text[first : stops.pop(first, first)] for first in firsts]


@lru_cache(maxsize=256)
def _longest_phrase(rules: Rules) -> int:
    return max(map(len, rules.variants), default=0)
