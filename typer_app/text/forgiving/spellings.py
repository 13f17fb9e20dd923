"""Spellings of one word, from closed lists and never from likeness."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import polars as pl

from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import HYP, REF, Matcher, has_any
from typer_app.text.forgiving.stretch import Kind, Match, Phrase, Stretch
from typer_app.text.letters import any_of
from typer_app.text.rules import Rules


class Spellings(Matcher):
    """Matches the words and phrases that stand in one group under `spellings`."""

    def __init__(self, rules: Rules, letters: FreeLetters) -> None:
        self._others: dict[Phrase, set[Phrase]] = defaultdict(set)
        for group in rules.choices.spellings:
            if "*" not in group[0]:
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
        openings = self._starting_with.keys()
        if openings.isdisjoint(stretch.ref) or openings.isdisjoint(stretch.hyp):
            return
        for (i, phrase), (j, other) in product(*map(self._listed, (stretch.ref, stretch.hyp))):
            if other in self._others[phrase]:
                kind: Kind = "spacing" if "".join(phrase) == "".join(other) else "spelling"
                yield Match(i, i + len(phrase), j, j + len(other), kind)

    def _listed(self, tokens: Phrase) -> Iterator[tuple[int, Phrase]]:
        for at, token in enumerate(tokens):
            for phrase in self._starting_with.get(token, ()):
                if tokens[at : at + len(phrase)] == phrase:
                    yield at, phrase


class Stems(Matcher):
    """Matches words that differ only in a listed part, as `colour*` and `color*` let `colours`."""

    def __init__(self, rules: Rules, letters: FreeLetters) -> None:
        def part(entry: str) -> str:
            """Write an entry as it stands in a word that has a space on both sides."""
            text = "".join(letters.of_phrase(entry.strip("*")))
            return ("" if entry[0] == "*" else " ") + text + ("" if entry[-1] == "*" else " ")

        groups = [group for group in rules.choices.spellings if "*" in group[0]]
        self._usual = {part(entry): part(group[-1]) for group in groups for entry in group[:-1]}
        self._parts = re.compile(any_of(self._usual))
        self._folded = lru_cache(maxsize=200_000)(self._in_one_spelling)

    def suspects(self) -> pl.Expr:
        both = " " + REF + " " + HYP + " "
        return both.str.contains_any(list(self._usual))

    def matches(self, stretch: Stretch) -> Iterator[Match]:
        ref, hyp = stretch.ref, stretch.hyp
        folded_hyp = list(map(self._folded, hyp))
        for i, word in enumerate(map(self._folded, ref)):
            if word in folded_hyp:
                for j, other in enumerate(folded_hyp):
                    if word == other and ref[i] != hyp[j]:
                        yield Match(i, i + 1, j, j + 1, "spelling")

    def _in_one_spelling(self, token: str) -> str:
        return self._parts.sub(lambda match: self._usual[match[0]], f" {token} ")
