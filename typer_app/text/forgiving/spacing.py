"""A space that is a matter of writing: the language leaves it free, or a hyphen shows one word."""

from collections.abc import Iterator
from itertools import accumulate

import polars as pl
import regex

from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import HAS_HYPHENS, HYP, OPS, REF, Matcher, has_any
from typer_app.text.forgiving.stretch import Match, Phrase, Stretch
from typer_app.text.rules import Rules
from typer_app.unspaced import UNSPACED

_HALF_SPACE = "\u200c"
_SPACED_FREELY = rf"[\p{{Hangul}}{UNSPACED}]"
_IS_SPACED_FREELY = regex.compile(_SPACED_FREELY)
_INITIAL = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
_SPELLED_OUT = regex.compile(rf"{_INITIAL}(?: {_INITIAL})+(?:'?s)?")


class Spacing(Matcher):
    """Matches the same letters with other spaces, if each space that differs is a free one."""

    reads_hyphens = True

    def __init__(self, rules: Rules, letters: FreeLetters) -> None:
        self._prefixes, self._suffixes = (
            {"".join(letters.of_phrase(entry)) for entry in entries}
            for entries in (rules.choices.free_prefixes, rules.choices.free_suffixes)
        )

    def suspects(self) -> pl.Expr:
        signs = rf"{_SPACED_FREELY}|{_HALF_SPACE}|(?:^| ){_INITIAL} {_INITIAL}(?:'?s)?(?: |$)"
        reasons = [HAS_HYPHENS, REF.str.contains(signs), HYP.str.contains(signs)]
        if affixes := self._prefixes | self._suffixes:
            reasons += [has_any(REF, affixes), has_any(HYP, affixes)]
        return OPS.str.contains("S") & pl.any_horizontal(reasons)

    def matches(self, stretch: Stretch) -> Iterator[Match]:
        ref, hyp = stretch.ref, stretch.hyp
        for i, word in enumerate(ref):
            for j, other in enumerate(hyp):
                if word[0] == other[0] and word != other and (ends := _common_end(ref, hyp, i, j)):
                    one, another = ref[i : ends[0]], hyp[j : ends[1]]
                    if self._is_free(one, another, stretch) and self._is_free(
                        another, one, stretch
                    ):
                        yield Match(i, ends[0], j, ends[1], "spacing")

    def _is_free(self, tokens: Phrase, others: Phrase, stretch: Stretch) -> bool:
        """Tell whether the other side may do without every space between these tokens."""
        if len(others) == 1 and _SPELLED_OUT.fullmatch(" ".join(tokens)):
            return True
        half_spaces = set(accumulate(map(len, _HALF_SPACE.join(others).split(_HALF_SPACE))))
        offsets = accumulate(len(token.replace(_HALF_SPACE, "")) for token in tokens)
        return all(
            offset in half_spaces or self._may_join(before, after, stretch)
            for offset, before, after in zip(offsets, tokens, tokens[1:], strict=False)
        )

    def _may_join(self, before: str, after: str, stretch: Stretch) -> bool:
        if before[-1].isdigit() and after[0].isdigit():
            return False
        return (
            before in self._prefixes
            or after in self._suffixes
            or (before, after) in stretch.hyphenated
            or bool(_IS_SPACED_FREELY.search(before[-1] + after[0]))
        )


def _common_end(ref: Phrase, hyp: Phrase, i: int, j: int) -> tuple[int, int] | None:
    """Find where both sides next end a token, if they have the same letters up to there."""
    one, other = ref[i].replace(_HALF_SPACE, ""), hyp[j].replace(_HALF_SPACE, "")
    i, j = i + 1, j + 1
    while one != other:
        if other.startswith(one) and i < len(ref):
            one, i = one + ref[i].replace(_HALF_SPACE, ""), i + 1
        elif one.startswith(other) and j < len(hyp):
            other, j = other + hyp[j].replace(_HALF_SPACE, ""), j + 1
        else:
            return None
    return i, j
