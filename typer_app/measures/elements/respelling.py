"""Write the words of an element as the element does, wherever a text has them in another way."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from typer_app.text.across_scripts import SameSounds
from typer_app.text.forgiving.kinds import free_letters
from typer_app.text.forgiving.matcher import Matcher
from typer_app.text.forgiving.other_script import across_scripts
from typer_app.text.forgiving.raw_text import RawText
from typer_app.text.forgiving.spacing import Spacing
from typer_app.text.forgiving.spellings import Spellings, Stems
from typer_app.text.forgiving.stretch import Phrase, Stretch
from typer_app.text.rules import Rules

_SHORTEST_STEM = 3  # letters behind a prefix; fewer are the end of too many other words


class Respelled(NamedTuple):
    """A text's new tokens, and the tokens of the text that each stands for."""

    tokens: Phrase
    sources: list[range]

    def source_of(self, place: range) -> range:
        """Carry a place among the new tokens over to the text."""
        return range(self.sources[place.start].start, self.sources[place.stop - 1].stop)


class Respeller:
    """Knows a word in the other script, behind a joined prefix, and in a spelling that is free."""

    def __init__(self, rules: Rules) -> None:
        self._letters = free_letters(rules)
        self._prefixes = tuple(map(self._letters.of_token, rules.choices.joined_prefixes))
        self._scripts = across_scripts(rules) if rules.choices.latin_spellings else None
        self._matchers: list[Matcher] = []
        if rules.choices.spellings:
            self._matchers.append(Spellings(rules, self._letters))
        if any("*" in group[0] for group in rules.choices.spellings):
            self._matchers.append(Stems(rules, self._letters))
        if rules.choices.forgive_spacing:
            self._matchers.append(Spacing(rules, self._letters))
        # Whether a text may hold a word without holding its letters in a row.
        self.changes_words = bool(self._scripts or self._prefixes or self._letters.folds)
        self._no_raw_text = RawText("", "", self._letters)
        self._stems = lru_cache(maxsize=200_000)(self._with_stems)

    def towards(self, form: Phrase, tokens: Phrase) -> Respelled | None:
        """Put the form's words in place of those that are the same, or give None if none differ."""
        starting_at = defaultdict(list)
        for pair in self.pairs(form, tokens):
            starting_at[pair.other_start].append(pair)
        if not starting_at:
            return None
        words: list[str] = []
        sources: list[range] = []
        at = expected = 0
        while at < len(tokens):
            # Of the words that a token can be, the form's next is the likeliest, then the longest.
            best = max(
                starting_at.get(at, ()),
                key=lambda pair: (pair.start == expected, pair.stop - pair.start, pair.other_stop),
                default=None,
            )
            if best and form[expected : expected + 1] != tokens[at : at + 1]:
                new, stop, expected = form[best.start : best.stop], best.other_stop, best.stop
            else:
                new, stop = tokens[at : at + 1], at + 1
                expected = expected + 1 if new == form[expected : expected + 1] else 0
            words += new
            sources += [range(at, stop)] * len(new)
            at, expected = stop, expected % len(form)
        return Respelled(tuple(words), sources)

    def pairs(self, form: Phrase, tokens: Phrase) -> Iterator[SameSounds]:
        """Find the words of the form that the tokens have in another way."""
        said, written = form, tokens
        if self.changes_words:
            said, written = (tuple(map(self._letters.of_token, side)) for side in (form, tokens))
            wanted = set(said)
            for at, token in enumerate(written):
                for stem in wanted.intersection(self._stems(token)):
                    for start, word in enumerate(said):
                        if word == stem and form[start] != tokens[at]:
                            yield SameSounds(start, start + 1, at, at + 1)
        if self._scripts:
            yield from self._scripts.matches(said, written, self._stems)
        for matcher in self._matchers:
            for match in matcher.matches(Stretch(said, written, self._no_raw_text)):
                yield SameSounds(match.ref_start, match.ref_end, match.hyp_start, match.hyp_end)

    def _with_stems(self, token: str) -> list[str]:
        """List a token, and what is left of it without each prefix that it may have."""
        stems = [token]
        for prefix in filter(token.startswith, self._prefixes):
            stem = token.removeprefix(prefix)
            # In Latin letters a digit may be a letter, so b3 holds no number, but ب3 does.
            if len(stem) >= _SHORTEST_STEM or (stem.isdecimal() and not prefix.isascii()):
                stems.append(stem)
                # The article loses its first letter behind a preposition: للدار holds الدار.
                if prefix.endswith("ل") and len(prefix) > 1:
                    stems.append(f"ال{stem}")
        return stems


@lru_cache(maxsize=256)
def respeller(rules: Rules) -> Respeller:
    """Give the one respeller of these rules."""
    return Respeller(rules)
