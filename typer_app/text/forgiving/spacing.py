"""A space that is a matter of writing: the language leaves it free, or a hyphen shows one word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl
import regex

from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import HAS_HYPHENS, HYP, REF, Matcher, has_any
from typer_app.text.forgiving.raw_text import RawText
from typer_app.text.forgiving.stretch import Match, Phrase, Stretch
from typer_app.text.rules import Rules
from typer_app.unspaced import UNSPACED

_HALF_SPACE = "\u200c"
_JOINT = re.compile(f"([ '{_HALF_SPACE}])")
_SPACED_FREELY = rf"[\p{{Hangul}}{UNSPACED}]"
_IS_SPACED_FREELY = regex.compile(_SPACED_FREELY)
_INITIAL = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
_SPELLED_OUT = regex.compile(rf"({_INITIAL}(?: {_INITIAL})+)(?:'?s)?")


class _Joint(NamedTuple):
    """A space, a half-space or an apostrophe, with the letters on both sides of it."""

    before: str
    mark: str
    after: str


class Spacing(Matcher):
    """Matches the same letters with other spaces, if each space that differs is a free one."""

    def __init__(self, rules: Rules, letters: FreeLetters) -> None:
        def listed(entries: list[str]) -> set[str]:
            return {"".join(letters.of_phrase(entry)) for entry in entries}

        prefixes = rules.choices.free_prefixes
        self._prefixes = listed([entry for entry in prefixes if not entry.endswith("'")])
        self._elided = listed([entry for entry in prefixes if entry.endswith("'")])
        self._suffixes = listed(rules.choices.free_suffixes)

    def suspects(self) -> pl.Expr:
        signs = rf"{_SPACED_FREELY}|{_HALF_SPACE}|(?:^| ){_INITIAL} {_INITIAL}(?:'?s)?(?: |$)"
        reasons = [HAS_HYPHENS, REF.str.contains(signs), HYP.str.contains(signs)]
        if affixes := self._prefixes | self._elided | self._suffixes:
            reasons += [has_any(REF, affixes), has_any(HYP, affixes)]
        return pl.any_horizontal(reasons)

    def matches(self, stretch: Stretch) -> Iterator[Match]:
        ref, hyp = stretch.ref, stretch.hyp
        for i, word in enumerate(ref):
            for j, other in enumerate(hyp):
                ends = word[0] == other[0] and word != other and _common_end(ref, hyp, i, j)
                if ends and self._is_free(ref[i : ends[0]], hyp[j : ends[1]], stretch.raw):
                    yield Match(i, ends[0], j, ends[1], "spacing")

    def _is_free(self, one: Phrase, other: Phrase, raw: RawText) -> bool:
        """Tell whether each joint that the two sides do not share is a free one."""
        fewer, more = sorted((one, other), key=len)
        if len(fewer) == 1 and (initials := _SPELLED_OUT.fullmatch(" ".join(more))):
            letters = initials[1].replace(" ", "")
            if letters in raw.acronyms or letters.removesuffix("s") in raw.acronyms:
                return True
        ours, theirs = _joints(one), _joints(other)
        for offset, joint in (ours | theirs).items():
            marks = {side[offset].mark if offset in side else "" for side in (ours, theirs)}
            if marks == {" ", ""}:
                is_free = self._may_join(joint.before, joint.after, raw)
            elif marks == {" ", "'"}:
                is_free = joint.before in self._elided
            else:
                is_free = len(marks) == 1 or "'" not in marks
            if not is_free:
                return False
        return True

    def _may_join(self, before: str, after: str, raw: RawText) -> bool:
        if before[-1:].isdigit() and after[:1].isdigit():
            return False
        return (
            before in self._prefixes
            or after in self._suffixes
            or bool(_IS_SPACED_FREELY.search(before[-1:] + after[:1]))
            or (before, after) in raw.hyphenated
        )


def _joints(tokens: Phrase) -> dict[int, _Joint]:
    """Find the joints of some tokens, by the number of letters before each."""
    pieces, joints, offset = _JOINT.split(" ".join(tokens)), {}, 0
    for at in range(1, len(pieces), 2):
        offset += len(pieces[at - 1])
        joints[offset] = _Joint(*pieces[at - 1 : at + 2])
    return joints


def _letters(token: str) -> str:
    return token.replace(_HALF_SPACE, "").replace("'", "")


def _common_end(ref: Phrase, hyp: Phrase, i: int, j: int) -> tuple[int, int] | None:
    """Find where both sides next end a token, if they have the same letters up to there."""
    one, other = _letters(ref[i]), _letters(hyp[j])
    i, j = i + 1, j + 1
    while one != other:
        if other.startswith(one) and i < len(ref):
            one, i = one + _letters(ref[i]), i + 1
        elif one.startswith(other) and j < len(hyp):
            other, j = other + _letters(hyp[j]), j + 1
        else:
            return None
    return i, j
