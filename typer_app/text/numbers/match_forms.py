"""Tokens without the spaces between them, to find where two texts say the same in other forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from typer_app.text.numbers.digits import convention_of, figure_value
from typer_app.text.numbers.spoken_forms import OPEN, bracketed

_FIGURE = re.compile(r"(?:(?<!\w)\.)?\d+(?:[.,]\d+)*")
# Ways to join two parts of a word that are not heard: the Persian half-space, and a hyphen.
_JOINT = regex.compile(r"(?<=[\p{L}\p{M}])[\u200c-](?=\p{L})")
_LATIN = regex.compile(r"\p{Latin}")
# A figure that Arabizi cannot mean as letters, such as 25dh, 10h30 or b20.
_FIGURE_IN_ARABIZI = re.compile(r"[bflow]?\d\d+|[\d.,-]+(?:dhs?|k[gm]|[gm]o|min|h\d*)|\d\d+mad")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)-(?=\d)")
RANGE_DASH = "–"  # stands for the hyphen of 5-3, so that this is not 5 and -3


class Amount(NamedTuple):
    """An amount, by its offsets into a compact text, with its other readings."""

    start: int
    end: int
    readings: tuple[str, ...]


class Notation(NamedTuple):
    """How to tell the figures in a token."""

    digits_are_letters: bool
    is_extended: bool


def notation_of(language: str, *, is_extended: bool) -> Notation:
    return Notation(convention_of(language).digits_are_letters, is_extended)


@lru_cache(maxsize=200_000)
def compact_token(token: str, notation: Notation) -> str:
    """Drop a token's silent joints, and bracket each figure so that `48 21` is not `4821`."""
    token = _JOINT.sub("", token)
    is_arabizi = notation.digits_are_letters and _LATIN.search(token)
    if is_arabizi and not (notation.is_extended and _FIGURE_IN_ARABIZI.fullmatch(token)):
        return token
    if notation.is_extended:
        token = _BETWEEN_DIGITS.sub(RANGE_DASH, token)
    return _FIGURE.sub(lambda match: bracketed(figure_value(_with_whole_part(match[0]))), token)


def _with_whole_part(figure: str) -> str:
    return "0" + figure if figure[0] == "." else figure


class CompactText:
    """Tokens joined without spaces, with where each starts and the amounts among them."""

    def __init__(self, tokens: Sequence[str], notation: Notation) -> None:
        self.tokens = tokens
        self.parts = parts = [compact_token(token, notation) for token in tokens]
        self.text = "".join(parts)
        self.offsets = list(accumulate(map(len, parts), initial=0))  # of each token, then the end
        self.token_at = {offset: index for index, offset in enumerate(self.offsets)}
        self.amounts: dict[int, list[Amount]] = defaultdict(list)  # by where they start

    def add_amounts(self, amounts: Iterable[Amount]) -> None:
        for amount in amounts:
            self.amounts[amount.start].append(amount)

    def between(self, start: int, stop: int) -> str:
        """Give the compact text of the tokens from `start` up to `stop`."""
        return self.text[self.offsets[start] : self.offsets[stop]]


def possible_starts(one: CompactText, other: CompactText, i: int) -> Iterator[int]:
    """Yield the other text's tokens from which it may run on as the first does from token i."""
    offset, part = one.offsets[i], one.parts[i]
    readings = tuple(text for amount in one.amounts.get(offset, ()) for text in amount.readings)
    for j, (other_offset, other_part) in enumerate(zip(other.offsets, other.parts, strict=False)):
        if (
            (part[0] == other_part[0] and _may_overlap(part, other_part))
            or other.text.startswith(readings, other_offset)
            or (
                other_offset in other.amounts
                and any(
                    one.text.startswith(amount.readings, offset)
                    for amount in other.amounts[other_offset]
                )
            )
        ):
            yield j


def _may_overlap(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or OPEN in one[1:] + other[1:]


def common_ends(one: CompactText, other: CompactText, i: int, j: int) -> set[tuple[int, int]]:
    """Find, from token i of one and token j of the other, where both next start a token.

    Up to there they have the same letters, but where an amount stands against one of its readings.
    """
    ends = set()
    start = (one.offsets[i], other.offsets[j])
    waiting, seen = [start], {start}
    while waiting:
        offset, other_offset = place = waiting.pop()
        if place != start and offset in one.token_at and other_offset in other.token_at:
            ends.add((one.token_at[offset], other.token_at[other_offset]))
            continue
        steps = set(_readings(one, other, offset, other_offset)) if offset in one.amounts else set()
        if other_offset in other.amounts:
            steps.update(end[::-1] for end in _readings(other, one, other_offset, offset))
        if offset < len(one.text) and other.text.startswith(one.text[offset], other_offset):
            steps.add((offset + 1, other_offset + 1))
        waiting += steps - seen
        seen |= steps
    return ends


def _readings(
    one: CompactText, other: CompactText, offset: int, other_offset: int
) -> Iterator[tuple[int, int]]:
    """Yield the offsets after each amount here whose reading the other text has."""
    for _, end, readings in one.amounts[offset]:
        if other.text.startswith(readings, other_offset):
            yield from (
                (end, other_offset + len(text))
                for text in readings
                if other.text.startswith(text, other_offset)
            )
