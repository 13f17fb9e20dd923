"""Spellings of one word, from closed lists and never from likeness."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import HYP, REF, Matcher, has_any
from typer_app.text.forgiving.stretch import Kind, Match, Phrase, Stretch
from typer_app.text.rules import Rules


class Spellings(Matcher):
    """Matches the words and phrases that stand in one group under `spellings`."""

    def __init__(self, rules: Rules, letters: FreeLetters) -> None:
        self._others: dict[Phrase, set[Phrase]] = defaultdict(set)
        for group in rules.choices.spellings:
            phrases = set(map(letters.of_phrase, group)) - {()}
            for phrase in phrases:
                self._others[phrase] |= phrases - {phrase}
        self._starting_with: dict[str, list[Phrase]] = defaultdict(list)
        for phrase in self._others:
            self._starting_with[phrase[0]].append(phrase)

    def suspects(self) -> pl.Expr:
        listed = [" ".join(phrase) for phrase in self._others]
        return has_any(REF, listed) & has_any(HYP, listed)

    def matches(self, stretch: Stretch) -> Iterator[Match]:
        for i, phrase in self._listed(stretch.ref):
            for j, other in self._listed(stretch.hyp):
                if other in self._others[phrase]:
                    is_spacing = "".join(phrase) == "".join(other)
                    kind: Kind = "spacing" if is_spacing else "spelling"
                    yield Match(i, i + len(phrase), j, j + len(other), kind)

    def _listed(self, tokens: Phrase) -> Iterator[tuple[int, Phrase]]:
        for at, token in enumerate(tokens):
            for phrase in self._starting_with.get(token, ()):
                if tokens[at : at + len(phrase)] == phrase:
                    yield at, phrase
