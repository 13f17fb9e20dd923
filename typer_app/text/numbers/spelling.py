"""Numbers spelled out by the CLDR's rules, for languages whose number words we cannot parse."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

import regex

from typer_app.languages import base_languages
from typer_app.text.numbers.reading import MAX_DIGITS, NUMBER_WORDS
from typer_app.text.rules import Rules

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_PLAIN_NUMBER = regex.compile(rf"(?:0|[1-9][0-9]{{0,{MAX_DIGITS}}})(?:\.[0-9]{{1,6}})?")
# Between them, these use nearly every number word of a language.
_SAMPLE = (
    *range(21),
    *range(30, 100, 10),
    *range(21, 100, 11),
    *range(100, 1000, 100),
    *(101, 1000, 2000, 5000, 10**4, 10**6),
)
_WORD = regex.compile(r"\p{Han}|[^\s\u200b\p{Han}-]+")
_SCALES = (3, 4, 6, 8, 9)  # the zeros that one word can stand for
_LONGEST_WORD = 6  # in tokens, which in Thai are letters

Word = tuple[str, ...]


class NumberSpeller:
    def __init__(self, language: str, rules: Rules) -> None:
        self._languages = [base for base in base_languages(language) if base not in NUMBER_WORDS]
        self._rules = rules
        self._spellings: dict[str, frozenset[str]] = {}

    def spellings(self, value: str) -> frozenset[str]:
        """In each gender and case, normalized and without spaces."""
        if value not in self._spellings:
            spelled = self._in_words(value)
            amounts = [value[:-zeros] for zeros in _SCALES if value.endswith("0" * zeros)]
            self._spellings[value] = frozenset(spelled) | {
                amount + whole.removeprefix(words)  # 330 тысяч, 3万
                for amount in amounts
                for words in self._in_words(amount)
                for whole in spelled
                if whole.startswith(words)
            }
        return self._spellings[value]

    def _in_words(self, value: str) -> set[str]:
        return {"".join(self._rules.tokens(text)) for text in self._spell(value)} - {""}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The tokens that numbers are made of."""
        return frozenset(token for number in self._sample for word in number for token in word)

    def whole_number(self, tokens: Sequence[str], start: int, stop: int) -> tuple[int, int]:
        """The bounds, widened over the number words on either side."""
        lengths = range(1, _LONGEST_WORD + 1)
        while more := [
            n for n in lengths if tuple(tokens[max(start - n, 0) : start]) in self._words
        ]:
            start = max(start - more[-1], 0)
        while more := [n for n in lengths if tuple(tokens[stop : stop + n]) in self._words]:
            stop = min(stop + more[-1], len(tokens))
        return start, stop

    @cached_property
    def _words(self) -> set[Word]:
        """A word such as `and`, which no number starts or ends with, counts only beside another."""
        outer = {word for number in self._sample for word in (number[0], number[-1])}
        inner = {word for number in self._sample for word in number} - outer
        return outer | {pair for a in outer for b in inner for pair in (a + b, b + a)}

    @cached_property
    def _sample(self) -> list[list[Word]]:
        texts = {text for number in _SAMPLE for text in self._spell(str(number))}
        word_tokens = cache(lambda word: tuple(self._rules.tokens(word)))
        numbers = (list(filter(None, map(word_tokens, _WORD.findall(text)))) for text in texts)
        return list(filter(None, numbers))

    @cached_property
    def _engines(self) -> list["RbnfEngine"]:
        if not self._languages:
            return []
        from unicode_rbnf import RbnfEngine

        covered = RbnfEngine.get_supported_languages()
        return [RbnfEngine.for_language(base) for base in self._languages if base in covered]

    def _spell(self, value: str) -> set[str]:
        if not _PLAIN_NUMBER.fullmatch(value):
            return set()
        texts: set[str] = set()
        for engine in self._engines:
            try:
                texts.update(engine.format_number(value).text_by_ruleset.values())
            except Exception:  # the library has no one error for a number beyond its rules
                continue
        return texts
