"""A long number, such as that of a telephone, whose digits the other text groups differently."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from typer_app.text.numbers.match_forms import RANGE_DASH, Amount
from typer_app.text.numbers.spoken_forms import CLOSE, OPEN, Speech, bracketed

# Fewer digits than this are a quantity, and 48 21 is not 4821.
FEWEST_DIGITS = 7
_MOST_DIGITS = 24
_LONGEST_SPOKEN_GROUP = 4
_FIGURES = re.compile(f"{OPEN}([0-9]+){CLOSE}")
_SIGN_OF_A_QUANTITY = regex.compile(r"[\p{Sc}%‰°/:<>≤≥~±-]")


class Group(NamedTuple):
    """A figure or a number in listed words, by its offsets into a compact text."""

    start: int
    end: int
    digits: str
    in_words: bool = False


def regrouped(groups: Sequence[Group], text: str, other: str, speech: Speech) -> Iterator[Amount]:
    """Yield each run of groups whose digits the other text has in the same order."""
    groupings = cache(lambda digits: _groupings(digits, other, speech))
    for first, opening in enumerate(groups):
        digits = ""
        for last in range(first, len(groups)):
            group = groups[last]
            digits += group.digits
            if not digits.isdecimal() or len(digits) > _MOST_DIGITS:
                break
            if last > first and not _continues(groups[last - 1], group, text):
                break
            around = text[opening.start - 1 : opening.start] + text[group.end : group.end + 1]
            if len(digits) >= FEWEST_DIGITS and not _SIGN_OF_A_QUANTITY.search(around):
                if readings := groupings(digits):
                    yield Amount(opening.start, group.end, tuple(readings))
            elif last > first and all(map(_is_dictated, groups[first : last + 1])):
                yield Amount(opening.start, group.end, (bracketed(digits),))


def _is_dictated(group: Group) -> bool:
    return group.in_words and len(group.digits) == 1


def _continues(before: Group, group: Group, text: str) -> bool:
    """Tell whether two groups may belong to one number, as 555-1234 does and 1990-1995 does not."""
    if text[before.end : group.start] != RANGE_DASH:
        return before.end == group.start
    are_round = before.digits.endswith("0") and group.digits.endswith("0")
    ascends = len(before.digits) == len(group.digits) and before.digits < group.digits
    return not (are_round or ascends)


def _groupings(digits: str, other: str, speech: Speech) -> set[str]:
    """Find the parts of the other text that give these digits, in figures or in words."""
    figures = {figure[1] for figure in _FIGURES.finditer(other)}
    in_words = speech.any_word.search(other) is not None
    # For each count of digits read: the text that reads them, with its last group and that's form.
    reached: list[set[tuple[str, str, str]]] = [{("", "", "")}, *(set() for _ in digits)]
    for start, ways in enumerate(reached[:-1]):
        for stop in range(start + 1, len(digits) + 1) if ways else ():
            group = digits[start:stop]
            forms = {bracketed(group)} if group in figures else set()
            if in_words and len(group) <= _LONGEST_SPOKEN_GROUP:
                forms |= speech.group_readings(group)
            reached[stop].update(
                (said + form, group, form)
                for form in forms
                for said, last_group, last_form in ways
                if said + form in other
                and not (
                    last_group
                    and speech.as_one_number(int(last_group), int(group), {last_form + form})
                )
            )
    return {said for said, _, _ in reached[-1]}
