"""Trace each token back to the raw text that it came from.

A normalizer keeps no offsets, so the text is normalized again piece by piece, and each token is
looked for in its own piece. The few rules that read across a space are put right afterwards.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from typer_app.text.rules import Rules

CharacterRange = tuple[int, int]

# A bracketed passage, which may be a tag, or else the text up to a space or the end of a clause.
_PIECE = re.compile(r"\[[^\[\]]{0,99}\]|<[^<>]{0,99}>|\S[^\s\[<，、。；]*")
_WITHOUT_EDGES = regex.compile(r"[^\s\p{P}](?:.*[^\s\p{P}])?", regex.DOTALL)
_MARKS = regex.compile(r"\p{M}*")
_LONGEST_REMEMBERED = 32  # characters; a longer piece is unlikely to come again
_BAND_HINT = 64  # rapidfuzz then searches a narrow band, and widens it only as needed


class Traced(NamedTuple):
    """`text[starts[n]:ends[n]]` is token n as it was written, without the punctuation around it.

    Neither list ever decreases. Tokens that are made from the same characters, such as the words
    of a spelled-out number, have the same span.
    """

    tokens: list[str]
    starts: list[int]
    ends: list[int]


def trace_tokens(text: str, rules: Rules, tokens: list[str] | None = None) -> Traced:
    """Find where in the raw text each token came from.

    Give `tokens` where the text has been normalized already, to save doing that again.
    """
    tokens = rules.tokens(text) if tokens is None else tokens
    apart: list[str] = []
    spans: list[CharacterRange] = []
    for match in _PIECE.finditer(text):
        piece, offset = match[0], match.start()
        trace = _remembered if len(piece) <= _LONGEST_REMEMBERED else _trace_piece
        for token, (start, end) in trace(piece, rules):
            apart.append(token)
            spans.append((offset + start, offset + end))
    if apart != tokens:
        spans = list(_corrected(text, tokens, apart, spans))
    starts = accumulate((start for start, _ in spans), max)
    return Traced(tokens, list(starts), list(accumulate((end for _, end in spans), max)))


def _trace_piece(piece: str, rules: Rules) -> list[tuple[str, CharacterRange]]:
    tokens = rules.tokens(piece)
    return list(zip(tokens, _spans_in(piece, tokens), strict=True))


_remembered = lru_cache(maxsize=50_000)(_trace_piece)


def _corrected(
    text: str, tokens: list[str], apart: list[str], spans: list[CharacterRange]
) -> Iterator[CharacterRange]:
    """Find the tokens again where pieces give others together than apart, as `12 500` does."""
    done = filled = 0
    for same in Levenshtein.editops(apart, tokens, score_hint=_BAND_HINT).as_matching_blocks():
        if same.b > filled:
            start = spans[done - 1][1] if done else 0
            end = max(spans[same.a][0] if same.a < len(spans) else len(text), start)
            for first, last in _spans_in(text[start:end], tokens[filled : same.b]):
                yield start + first, start + last
        done, filled = same.a + same.size, same.b + same.size
        yield from spans[same.a : done]


def _spans_in(raw: str, tokens: Sequence[str]) -> list[CharacterRange]:
    raw, tokens = _lowered(raw), list(map(_lowered, tokens))
    spans = []
    end = 0
    for token in tokens:
        if (start := raw.find(token, end)) < 0:
            return _spans_by_likeness(raw, tokens)
        end = start + len(token)
        spans.append((start, end))
    return spans if raw.isascii() else [(start, _past_marks(raw, end)) for start, end in spans]


def _spans_by_likeness(raw: str, tokens: Sequence[str]) -> list[CharacterRange]:
    """Place tokens whose letters changed.

    A letter that the normalizer changed comes from what lies between those that it kept.
    """
    joined = " ".join(tokens)
    origins: list[CharacterRange] = []  # of each character of `joined`
    done = 0
    # A space between tokens must not pin them to a space that is inside a number or a tag.
    edits = Levenshtein.editops(raw.replace(" ", "\n"), joined, score_hint=_BAND_HINT)
    for same in edits.as_matching_blocks():
        between = _WITHOUT_EDGES.search(raw, done, same.a)
        origins += [between.span() if between else (done, same.a)] * (same.b - len(origins))
        done = same.a + same.size
        origins += [(at, at + 1) for at in range(same.a, done)]
    firsts = accumulate((len(token) + 1 for token in tokens), initial=0)
    spans = [
        (origins[first][0], _past_marks(raw, origins[first + len(token) - 1][1]))
        for first, token in zip(firsts, tokens, strict=False)
    ]
    if all(start < end for start, end in spans):
        return spans
    whole = _WITHOUT_EDGES.search(raw)  # the order has changed, as when $5 is spelled out
    return [whole.span() if whole else (0, len(raw))] * len(tokens)


def _lowered(text: str) -> str:
    """In small letters and as long as before, since İ alone would become two characters."""
    return text.replace("İ", "i").lower()


def _past_marks(raw: str, end: int) -> int:
    marks = _MARKS.match(raw, end)
    return marks.end() if marks else end
