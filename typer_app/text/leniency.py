"""Find the errors that are only another way to write the reference."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import polars as pl
import regex
from rapidfuzz.distance import Levenshtein

from typer_app.alignment import Alignment, Region
from typer_app.languages import NOT_STATED, base_languages
from typer_app.text.bulk import recurring_tokens
from typer_app.text.match_chain import best_chain, between, with_ends
from typer_app.text.numbers.amounts import Amounts, is_whole
from typer_app.text.numbers.finders import amount_finders
from typer_app.text.numbers.match_forms import (
    CompactText,
    common_ends,
    compact_token,
    notation_of,
    possible_starts,
)
from typer_app.text.numbers.spoken_forms import OPEN
from typer_app.text.rules import Rules
from typer_app.text.settings import FORGIVING, Choices
from typer_app.text.spelling_variants import are_variants, simplified, without_yo
from typer_app.text.words import INAUDIBLE
from typer_app.unspaced import UNSPACED

ForgivenKind = Literal["number_format", "word_boundary", "spelling_variant"]
Tokens = Sequence[str]

# Errors with the correct tokens between and beside them, as "$7.1 million" against "7.1 million
# dollars" needs. The bounds keep the work linear where a long call is all wrong.
_WINDOW = re.compile(r"C{0,2}[SDI]{1,60}(?:C{1,3}[SDI]{1,20}){0,20}C{0,2}")
_DIGIT = re.compile(r"\d")
_SPACED_FREELY = regex.compile(rf"[\p{{Hangul}}{UNSPACED}]")
# What is left of a normalizer for number words, whose fillers and repetitions are meant.
_FOR_NUMBER_WORDS = {
    "external": "none",
    "digits": "ascii",
    "punctuation": "remove",
    "word_unit": "word",
    "fillers": [],
    "repetitions": "keep",
}
_LIKE_STANDARD = Choices(
    unicode_form="NFC", typography="remove", case="lower", encodings="fold", hyphens="split"
)


class Forgiven(NamedTuple):
    """Tokens of the reference, and the tokens of the hypothesis that say the same."""

    ref_start: int
    ref_end: int
    hyp_start: int
    hyp_end: int
    kind: ForgivenKind

    def shifted(self, ref_by: int, hyp_by: int) -> "Forgiven":
        """Move it by so many tokens on each side, to count from another start."""
        return Forgiven(
            self.ref_start + ref_by,
            self.ref_end + ref_by,
            self.hyp_start + hyp_by,
            self.hyp_end + hyp_by,
            self.kind,
        )


def may_forgive(ref: pl.Expr, hyp: pl.Expr, ops: pl.Expr) -> pl.Expr:
    """Rule out the rows that certainly have nothing to forgive. Tokens are joined by spaces."""
    signs = r"[\d\p{Han}ё\u0308\u200c-]"
    has_signs = ref.str.contains(signs) | hyp.str.contains(signs)
    return ops.str.contains("S[SDI]|[DI]S") | (has_signs & ops.str.contains("[SDI]"))


def windows(alignment: Alignment) -> Iterator[Region]:
    """Find the regions that are judged as one: errors, with the correct tokens close to them."""
    return alignment.regions(_WINDOW)


@lru_cache(maxsize=256)
def leniency_for(language: str, rules: Rules | None = None) -> "Leniency":
    """Make a leniency that forgives all that `lenient` does, whatever the rules themselves do."""
    choices = rules.choices if rules else _LIKE_STANDARD
    return Leniency(choices.model_copy(update=dict.fromkeys(FORGIVING, True)), language)


class Leniency:
    """Finds what one language's choices forgive."""

    def __init__(
        self,
        choices: Choices,
        language: str,
        *,
        cldr_only: bool = False,
        fold: Callable[[str], str] = str,
    ) -> None:
        self._fold = fold  # what has been done to the tokens, and so must be done to number words
        self._choices, self._language, self._cldr_only = choices, language, cldr_only
        bases = base_languages(language)
        self._folds_yo = choices.forgive_yo and ("ru" in bases or language == NOT_STATED)
        self._folds_han = choices.forgive_chinese_script and "ja" not in bases
        self._notation = notation_of(language, is_extended=choices.extended_numbers)
        # Several systems make the same errors, and causes and advice ask about the same ones.
        self._chain = lru_cache(maxsize=10_000)(self._best_matches)

    def in_alignment(self, alignment: Alignment) -> list[Forgiven]:
        """Find all that is forgiven in an utterance, in order."""
        return [
            part.shifted(window.ref.start, window.hyp.start)
            for window in windows(alignment)
            for part in self.in_stretch(alignment.ref[window.ref], alignment.hyp[window.hyp])
        ]

    def in_stretch(self, ref: Tokens, hyp: Tokens) -> list[Forgiven]:
        """Find the parts whose forgiving leaves the fewest errors, in order."""
        folded_ref, folded_hyp = self._folded(ref), self._folded(hyp)
        parts: list[Forgiven] = []
        if self._may_match(folded_ref, folded_hyp):
            sides = tuple(folded_ref), tuple(folded_hyp)
            parts += self._lone_numbers(*sides) or self._chain(*sides)
        if folded_ref is ref and folded_hyp is hyp:
            return parts
        variants = [
            Forgiven(i, i + 1, j, j + 1, "spelling_variant")
            for i, j in _equal_between(parts, folded_ref, folded_hyp)
            if ref[i] != hyp[j] and are_variants(ref[i], hyp[j], folded_ref[i])
        ]
        return sorted(parts + variants)

    def places(self, phrase: Tokens, tokens: Tokens) -> Iterator[range]:
        """Find where the whole phrase stands among the tokens, in a form that is forgiven."""
        phrase, tokens = self._folded(phrase), self._folded(tokens)
        if not (self._choices.forgive_word_boundaries or self._has_numbers(phrase, tokens)):
            return
        compact_phrase, compact_tokens = self._compared(phrase, tokens)
        for start in possible_starts(compact_phrase, compact_tokens, 0):
            reached = {(0, start)}
            while reached:
                i, j = reached.pop()
                for ends in common_ends(compact_phrase, compact_tokens, i, j):
                    is_same = list(phrase[i : ends[0]]) == list(tokens[j : ends[1]])
                    if is_same or self._forgiven(
                        compact_phrase, compact_tokens, i, ends[0], j, ends[1]
                    ):
                        if ends[0] == len(phrase):
                            yield range(start, ends[1])
                        else:
                            reached.add(ends)

    def is_number_in_words(self, tokens: Tokens) -> bool:
        return any(amounts.speech.is_number("".join(tokens)) for amounts in self.amounts)

    def whole_number(self, tokens: Tokens, start: int, stop: int) -> tuple[int, int]:
        """Widen the bounds over the number words on either side."""
        for amounts in self.amounts:
            start, stop = amounts.speech.whole_number(tokens, start, stop)
        return start, stop

    @cached_property
    def amounts(self) -> list[Amounts]:
        """Make a reader of amounts for each language whose number words may occur."""
        choices = self._choices
        rules = Rules(choices.model_copy(update=_FOR_NUMBER_WORDS), self._language)

        def compact(phrases: Iterable[str]) -> list[str]:
            return [
                "".join(
                    compact_token(self._fold(token), self._notation)
                    for token in self._folded(recurring_tokens(phrase, rules))
                )
                for phrase in phrases
            ]

        return amount_finders(choices, self._language, compact, cldr_only=self._cldr_only)

    def _folded(self, tokens: Tokens) -> Tokens:
        """Write tokens in Simplified Chinese and without ё. Unchanged, they are the same object."""
        tokens = simplified(tokens) if self._folds_han else tokens
        return without_yo(tokens) if self._folds_yo else tokens

    def _has_numbers(self, ref: Tokens, hyp: Tokens) -> bool:
        return self._choices.forgive_numbers and bool(_DIGIT.search("".join([*ref, *hyp])))

    def _compared(self, ref: Tokens, hyp: Tokens) -> tuple[CompactText, CompactText]:
        """Write both sides without spaces, and mark the amounts that they may share."""
        compact_ref, compact_hyp = (CompactText(side, self._notation) for side in (ref, hyp))
        if self._has_numbers(ref, hyp):
            for amounts in self.amounts:
                compact_ref.add_amounts(amounts.find(compact_ref, compact_hyp))
                compact_hyp.add_amounts(amounts.find(compact_hyp, compact_ref))
        return compact_ref, compact_hyp

    def _may_match(self, ref: Tokens, hyp: Tokens) -> bool:
        """Rule out quickly the stretches in which no part can match another."""
        only_ref, only_hyp = set(ref).difference(hyp), set(hyp).difference(ref)
        if (only_ref or only_hyp) and self._has_numbers(ref, hyp):
            return True
        return self._choices.forgive_word_boundaries and (
            _any_within(only_ref, hyp) or _any_within(only_hyp, ref)
        )

    def _lone_numbers(self, ref: Tokens, hyp: Tokens) -> list[Forgiven]:
        """Fast path: judge each number without its neighbours, if that leaves nothing to find.

        The same numbers recur among other words, so the answers are remembered.
        Slow twin: `_best_matches`. Held equal by `test_a_lone_number_is_forgiven_as_among_others`.
        """
        # Listed words are read as whole numbers, so their neighbours always matter.
        if not self._choices.extended_numbers or self._choices.numerals.words:
            return []
        parts = []
        rest_of_ref, rest_of_hyp = list(ref), list(hyp)
        blocks = Levenshtein.editops(ref, hyp).as_matching_blocks()
        ends = [(0, 0), *((same.a + same.size, same.b + same.size) for same in blocks)]
        for (i, j), same in reversed(list(zip(ends, blocks, strict=False))):
            said, written = ref[i : same.a], hyp[j : same.b]
            if said and written and self._has_numbers(said, written):
                if self._has_numbers(ref[i - 1 : i], ref[same.a : same.a + 1]):
                    return []  # a figure beside it may be a part of it, as in 2 1/2
                whole = Forgiven(0, len(said), 0, len(written), "number_format")
                is_cardinal = self._is_cardinal(said, written) or self._is_cardinal(written, said)
                if not is_cardinal and self._chain(said, written) != [whole]:
                    return []
                parts.append(whole.shifted(i, j))
                rest_of_ref[i : same.a] = rest_of_hyp[j : same.b] = [INAUDIBLE]
        return [] if self._may_match(rest_of_ref, rest_of_hyp) else parts[::-1]

    def _is_cardinal(self, figure: Tokens, words: Tokens) -> bool:
        """Tell whether some words are the plainest reading of one whole number."""
        if not (len(figure) == 1 and is_whole(figure[0])):
            return False
        return "".join(words) in self.amounts[0].speech.cardinals(int(figure[0]))

    def _best_matches(self, ref: Tokens, hyp: Tokens) -> list[Forgiven]:
        return best_chain(sorted(self._matches(ref, hyp)), ref, hyp)

    def _matches(self, ref: Tokens, hyp: Tokens) -> Iterator[Forgiven]:
        """Find every part of one side that says the same as a part of the other."""
        compact_ref, compact_hyp = self._compared(ref, hyp)
        for i in range(len(ref)):
            for j in possible_starts(compact_ref, compact_hyp, i):
                for i_end, j_end in common_ends(compact_ref, compact_hyp, i, j):
                    differs = list(ref[i:i_end]) != list(hyp[j:j_end])
                    match = (
                        self._forgiven(compact_ref, compact_hyp, i, i_end, j, j_end)
                        if differs
                        else None
                    )
                    if match and self._is_whole(match, ref, hyp):
                        yield match

    def _forgiven(
        self,
        compact_ref: CompactText,
        compact_hyp: CompactText,
        i: int,
        i_end: int,
        j: int,
        j_end: int,
    ) -> Forgiven | None:
        """Name the difference between two parts that say the same, if the choices forgive it."""
        text = compact_ref.between(i, i_end)
        if OPEN in text or OPEN in compact_hyp.between(j, j_end):
            forgives = self._choices.forgive_numbers
            return Forgiven(i, i_end, j, j_end, "number_format") if forgives else None
        # "an ice" is not "a nice": a space may move only where spacing is a matter of taste.
        is_split = 1 in (i_end - i, j_end - j) or _SPACED_FREELY.search(text)
        forgives = self._choices.forgive_word_boundaries and bool(is_split)
        return Forgiven(i, i_end, j, j_end, "word_boundary") if forgives else None

    def _is_whole(self, match: Forgiven, ref: Tokens, hyp: Tokens) -> bool:
        """Tell whether a match takes in all of a number.

        The `twenty` of `twenty one` does not, unless the other side accounts for the `one`.
        """
        if match.kind != "number_format":
            return True
        sides = [(ref, match.ref_start, match.ref_end), (hyp, match.hyp_start, match.hyp_end)]
        for (tokens, start, stop), (others, first, last) in (sides, sides[::-1]):
            whole_start, whole_stop = self.whole_number(tokens, start, stop)
            if whole_start < start and not _accounts_for(others[:first][-1:], tokens[start - 1]):
                return False
            if whole_stop > stop and not _accounts_for(others[last : last + 1], tokens[stop]):
                return False
        return True


def _accounts_for(neighbour: Tokens, word: str) -> bool:
    return any(token == word or _DIGIT.search(token) for token in neighbour)


def _any_within(tokens: Iterable[str], others: Tokens) -> bool:
    """Tell whether one of the tokens is spelled out within the others, spaces aside."""
    text = _without_joints("".join(others))
    return any(_without_joints(token) in text for token in tokens)


def _without_joints(text: str) -> str:
    return text.replace("\u200c", "").replace("-", "")


def _equal_between(parts: list[Forgiven], ref: Tokens, hyp: Tokens) -> Iterator[tuple[int, int]]:
    """Find the equal tokens that pair up outside what has been forgiven already."""
    for before, after in pairwise(with_ends(parts, ref, hyp)):
        for same in Levenshtein.editops(*between(before, after, ref, hyp)).as_matching_blocks():
            i, j = before.ref_end + same.a, before.hyp_end + same.b
            yield from ((i + step, j + step) for step in range(same.size))
