"""Which errors are only another way to write what was said."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import polars as pl
import regex
from rapidfuzz.distance import Levenshtein

from typer_app.languages import NOT_STATED, base_languages
from typer_app.text.letters import UNSPACED
from typer_app.text.numbers.amounts import Amounts
from typer_app.text.numbers.digits import convention_of, number_languages
from typer_app.text.numbers.match_forms import (
    CompactText,
    common_ends,
    compact_token,
    possible_starts,
)
from typer_app.text.numbers.spoken_forms import OPEN, Habits, Speech, habits_of
from typer_app.text.rules import Rules
from typer_app.text.settings import FORGIVING, Choices
from typer_app.text.spelling_variants import are_variants, simplified, without_yo

Kind = Literal["number_format", "word_boundary", "spelling_variant"]
Tokens = Sequence[str]

# Errors with the correct tokens between and beside them, as "$7.1 million" against "7.1 million
# dollars" needs. The bounds keep the work linear where a long call is all wrong.
_WINDOW = re.compile(r"C{0,2}[SDI]{1,60}(?:C{1,3}[SDI]{1,20}){0,20}C{0,2}")
_LOOK_BACK = 12  # how many earlier matches each one is tried after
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

    said_start: int
    said_end: int
    written_start: int
    written_end: int
    kind: Kind


class Window(NamedTuple):
    """Some steps of an alignment, and the tokens that they take from either side."""

    steps: slice
    said: slice
    written: slice


class _Chain(NamedTuple):
    errors: int  # that are left before the end of its last part
    tokens: int  # that it forgives
    parts: list[Forgiven]


def may_forgive(said: pl.Expr, written: pl.Expr, ops: pl.Expr) -> pl.Expr:
    """False where there is certainly nothing to forgive. Tokens are joined by spaces."""
    signs = r"[\d\p{Han}ё\u0308\u200c-]"
    has_signs = said.str.contains(signs) | written.str.contains(signs)
    return ops.str.contains("S[SDI]|[DI]S") | (has_signs & ops.str.contains("[SDI]"))


def windows(ops: str) -> Iterator[Window]:
    said = written = done = 0
    for found in _WINDOW.finditer(ops):
        said_start, written_start = _advanced(said, written, ops[done : found.start()])
        said, written = _advanced(said_start, written_start, found[0])
        done = found.end()
        yield Window(slice(*found.span()), slice(said_start, said), slice(written_start, written))


def _advanced(said: int, written: int, ops: str) -> tuple[int, int]:
    only_written, only_said = ops.count("I") + ops.count("F"), ops.count("D") + ops.count("O")
    return said + len(ops) - only_written, written + len(ops) - only_said


@lru_cache(maxsize=256)
def leniency_for(language: str, rules: Rules | None = None) -> "Leniency":
    """All that `lenient` forgives, whatever the rules themselves do."""
    choices = rules.choices if rules else _LIKE_STANDARD
    return Leniency(choices.model_copy(update=dict.fromkeys(FORGIVING, True)), language)


class Leniency:
    """What one language's choices forgive."""

    def __init__(self, choices: Choices, language: str, *, cldr_only: bool = False) -> None:
        self._choices, self._language, self._cldr_only = choices, language, cldr_only
        bases = base_languages(language)
        self._folds_yo = choices.forgive_yo and ("ru" in bases or language == NOT_STATED)
        self._folds_han = choices.forgive_chinese_script and "ja" not in bases
        self._digits_are_letters = convention_of(language).digits_are_letters
        # Several systems make the same errors, and causes and advice ask about the same ones.
        self._chain = lru_cache(maxsize=10_000)(self._best_matches)

    def in_utterance(self, said: Tokens, written: Tokens, ops: str) -> list[Forgiven]:
        found = []
        for _, own, other in windows(ops):
            for a, b, c, d, kind in self.in_stretch(said[own], written[other]):
                i, j = own.start, other.start
                found.append(Forgiven(i + a, i + b, j + c, j + d, kind))
        return found

    def in_stretch(self, said: Tokens, written: Tokens) -> list[Forgiven]:
        """The parts whose forgiving leaves the fewest errors, in order."""
        own, other = self._folded(said), self._folded(written)
        found = list(self._chain(tuple(own), tuple(other))) if self._may_match(own, other) else []
        if own is said and other is written:
            return found
        variants = [
            Forgiven(i, i + 1, j, j + 1, "spelling_variant")
            for i, j in _equal_between(found, own, other)
            if said[i] != written[j] and are_variants(said[i], written[j], own[i])
        ]
        return sorted(found + variants)

    def places(self, phrase: Tokens, tokens: Tokens) -> Iterator[range]:
        """Where the whole phrase stands among the tokens, in a form that is forgiven."""
        phrase, tokens = self._folded(phrase), self._folded(tokens)
        if not (self._choices.forgive_word_boundaries or self._has_numbers(phrase, tokens)):
            return
        one, other = self._compared(phrase, tokens)
        for start in possible_starts(one, other, 0):
            reached = {(0, start)}
            while reached:
                i, j = reached.pop()
                for ends in common_ends(one, other, i, j):
                    is_same = list(phrase[i : ends[0]]) == list(tokens[j : ends[1]])
                    if is_same or self._forgiven(one, other, i, ends[0], j, ends[1]):
                        if ends[0] == len(phrase):
                            yield range(start, ends[1])
                        else:
                            reached.add(ends)

    def is_number_in_words(self, tokens: Tokens) -> bool:
        return any(amounts.speech.is_number("".join(tokens)) for amounts in self.amounts)

    def whole_number(self, tokens: Tokens, start: int, stop: int) -> tuple[int, int]:
        """The bounds, widened over the number words on either side."""
        for amounts in self.amounts:
            start, stop = amounts.speech.whole_number(tokens, start, stop)
        return start, stop

    @cached_property
    def amounts(self) -> list[Amounts]:
        choices = self._choices
        rules = Rules(choices.model_copy(update=_FOR_NUMBER_WORDS), self._language)

        def compact(phrases: Iterable[str]) -> list[str]:
            lines = rules.run("\n".join(" ".join(phrase.split()) for phrase in phrases))
            return [
                "".join(
                    compact_token(token, self._digits_are_letters)
                    for token in self._folded(line.split())
                )
                for line in lines.split("\n")
            ]

        listed = choices.number_words, choices.number_joiners
        return [
            Amounts(
                Speech(base, Habits() if self._cldr_only else habits_of(base), compact, *listed)
            )
            for base in number_languages(self._language)
        ]

    def _folded(self, tokens: Tokens) -> Tokens:
        """In Simplified Chinese and without ё, or the very same tokens if they are so already."""
        tokens = simplified(tokens) if self._folds_han else tokens
        return without_yo(tokens) if self._folds_yo else tokens

    def _has_numbers(self, said: Tokens, written: Tokens) -> bool:
        return self._choices.forgive_numbers and bool(_DIGIT.search("".join([*said, *written])))

    def _compared(self, said: Tokens, written: Tokens) -> tuple[CompactText, CompactText]:
        one, other = (CompactText(side, self._digits_are_letters) for side in (said, written))
        if self._has_numbers(said, written):
            for amounts in self.amounts:
                one.add_amounts(amounts.find(one.text, other.text))
                other.add_amounts(amounts.find(other.text, one.text))
        return one, other

    def _may_match(self, said: Tokens, written: Tokens) -> bool:
        only_said, only_written = set(said).difference(written), set(written).difference(said)
        if (only_said or only_written) and self._has_numbers(said, written):
            return True
        return self._choices.forgive_word_boundaries and (
            _any_within(only_said, written) or _any_within(only_written, said)
        )

    def _best_matches(self, said: Tokens, written: Tokens) -> list[Forgiven]:
        return _best_chain(sorted(self._matches(said, written)), said, written)

    def _matches(self, said: Tokens, written: Tokens) -> Iterator[Forgiven]:
        """Every part of one side that says the same as a part of the other."""
        one, other = self._compared(said, written)
        for i in range(len(said)):
            for j in possible_starts(one, other, i):
                for i_end, j_end in common_ends(one, other, i, j):
                    differs = list(said[i:i_end]) != list(written[j:j_end])
                    found = self._forgiven(one, other, i, i_end, j, j_end) if differs else None
                    if found and self._is_whole(found, said, written):
                        yield found

    def _forgiven(
        self, one: CompactText, other: CompactText, i: int, i_end: int, j: int, j_end: int
    ) -> Forgiven | None:
        text = one.between(i, i_end)
        if OPEN in text or OPEN in other.between(j, j_end):
            forgives = self._choices.forgive_numbers
            return Forgiven(i, i_end, j, j_end, "number_format") if forgives else None
        # "an ice" is not "a nice": a space may move only where spacing is a matter of taste.
        is_split = 1 in (i_end - i, j_end - j) or _SPACED_FREELY.search(text)
        forgives = self._choices.forgive_word_boundaries and bool(is_split)
        return Forgiven(i, i_end, j, j_end, "word_boundary") if forgives else None

    def _is_whole(self, found: Forgiven, said: Tokens, written: Tokens) -> bool:
        """False of the `twenty` in `twenty one`, unless the other side accounts for the `one`."""
        if found.kind != "number_format":
            return True
        sides = [(said, found.said_start, found.said_end), (written, *found[2:4])]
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
    text = _without_joints("".join(others))
    return any(_without_joints(token) in text for token in tokens)


def _without_joints(text: str) -> str:
    return text.replace("\u200c", "").replace("-", "")


def _best_chain(matches: list[Forgiven], said: Tokens, written: Tokens) -> list[Forgiven]:
    """Of equally good choices, the one that forgives the fewest tokens."""
    if not matches:
        return []
    start, end = _with_ends([], said, written)
    best = [_Chain(0, 0, [start])]
    ending_at: dict[tuple[int, int], list[_Chain]] = defaultdict(list)
    for match in (*matches, end):
        nearby = best[:1] + best[-_LOOK_BACK:] + ending_at[match.said_start, match.written_start]
        size = match.said_end - match.said_start + match.written_end - match.written_start
        errors, tokens, parts = min(
            (errors + Levenshtein.distance(*_gap(parts[-1], match, said, written)), tokens, parts)
            for errors, tokens, parts in (best if match is end else nearby)
            if parts[-1].said_end <= match.said_start
            and parts[-1].written_end <= match.written_start
        )
        best.append(_Chain(errors, tokens + size, [*parts, match]))
        ending_at[match.said_end, match.written_end].append(best[-1])
    return best[-1].parts[1:-1]


def _gap(before: Forgiven, after: Forgiven, said: Tokens, written: Tokens) -> tuple[Tokens, Tokens]:
    return said[before.said_end : after.said_start], written[
        before.written_end : after.written_start
    ]


def _equal_between(
    found: list[Forgiven], said: Tokens, written: Tokens
) -> Iterator[tuple[int, int]]:
    """The tokens that pair up outside what has been forgiven already."""
    for before, after in pairwise(_with_ends(found, said, written)):
        for same in Levenshtein.editops(*_gap(before, after, said, written)).as_matching_blocks():
            i, j = before.said_end + same.a, before.written_end + same.b
            yield from ((i + step, j + step) for step in range(same.size))


def _with_ends(found: list[Forgiven], said: Tokens, written: Tokens) -> list[Forgiven]:
    """With an empty match at the start of both sides, and one at their end."""
    start, end = (
        Forgiven(i, i, j, j, "word_boundary") for i, j in [(0, 0), (len(said), len(written))]
    )
    return [start, *found, end]
