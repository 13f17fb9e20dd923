"""Numbers spelled out by the CLDR's rules, for languages whose number words we cannot parse."""

from functools import cached_property
from typing import TYPE_CHECKING

import regex

from typer_app.languages import base_languages
from typer_app.scoring.numbers import MAX_DIGITS, NUMBER_WORDS
from typer_app.text import Rules

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_PLAIN_NUMBER = regex.compile(rf"(?:0|[1-9][0-9]{{0,{MAX_DIGITS}}})(?:\.[0-9]{{1,6}})?")
# Between them, these use nearly every number word of a language.
_SAMPLE = (*range(22), *range(30, 100, 10), *range(100, 1000, 100), 1000, 2000, 5000, 10**4, 10**6)


class NumberSpeller:
    def __init__(self, language: str, rules: Rules) -> None:
        self._languages = [base for base in base_languages(language) if base not in NUMBER_WORDS]
        self._rules = rules
        self._spellings: dict[str, frozenset[str]] = {}

    def spellings(self, value: str) -> frozenset[str]:
        """In each gender and case, normalized and without spaces."""
        if value not in self._spellings:
            self._spellings[value] = frozenset(map("".join, self._spell(value)))
        return self._spellings[value]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The tokens that numbers are made of."""
        spelled = (tokens for number in _SAMPLE for tokens in self._spell(str(number)))
        return frozenset(token for tokens in spelled for token in tokens)

    @cached_property
    def _engines(self) -> list["RbnfEngine"]:
        if not self._languages:
            return []
        from unicode_rbnf import RbnfEngine

        covered = RbnfEngine.get_supported_languages()
        return [RbnfEngine.for_language(base) for base in self._languages if base in covered]

    def _spell(self, value: str) -> list[list[str]]:
        if not _PLAIN_NUMBER.fullmatch(value):
            return []
        texts: set[str] = set()
        for engine in self._engines:
            try:
                texts.update(engine.format_number(value).text_by_ruleset.values())
            except Exception:  # the library has no one error for a number beyond its rules
                continue
        return [tokens for text in texts if (tokens := self._rules.tokens(text))]
