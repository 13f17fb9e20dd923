"""Find the words that one text has in Latin letters and another in the language's other script."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from typer_app.text.sound_rules import LONGEST_WORD, LatinSpelling, SoundRules

Tokens = Sequence[str]
# Gives the forms in which a token may open a match, such as with and without its preposition.
Openings = Callable[[str], Iterable[str]]

_MOST_JOINED = 3  # words that the other script may write as one: el alaoui is العلوي
_LATIN = regex.compile(r"\p{Latin}")
OTHER_SCRIPT = r"[\p{L}--\p{Latin}--\p{Common}]"  # one letter of it
_IN_OTHER_SCRIPT = regex.compile(f"{OTHER_SCRIPT}+", regex.V1)


class SameSounds(NamedTuple):
    """Tokens of one text, and the tokens of another that have the same sounds."""

    start: int
    stop: int
    other_start: int
    other_stop: int


class _Index(NamedTuple):
    """A text's words in the other script, alone and joined to those that follow."""

    places: dict[str, list[range]]
    beginnings: set[str]


def _as_it_is(token: str) -> tuple[str]:
    return (token,)


class AcrossScripts:
    """Matches words by their sounds. It knows no words, only how letters may be written."""

    def __init__(self, spellings: Iterable[LatinSpelling]) -> None:
        self._rules = SoundRules(spellings)

    def matches(
        self,
        one: Tokens,
        other: Tokens,
        openings: Openings = _as_it_is,
        most_joined: int = _MOST_JOINED,
    ) -> list[SameSounds]:
        """Find, in order, each word that is one or several words of the other text.

        `openings` applies to the tokens of `other`.
        """
        forwards = self._from_latin(one, _as_it_is, other, openings, most_joined)
        backwards = self._from_latin(other, openings, one, _as_it_is, most_joined)
        pairs = {*forwards, *(pair[::-1] for pair in backwards)}
        return sorted(SameSounds(a.start, a.stop, b.start, b.stop) for a, b in pairs)

    def _from_latin(
        self,
        tokens: Tokens,
        openings: Openings,
        others: Tokens,
        other_openings: Openings,
        most_joined: int,
    ) -> Iterator[tuple[range, range]]:
        """Match the words in Latin letters among `tokens` with the words of `others`."""
        starts = [at for at, token in enumerate(tokens) if is_latin(token)]
        if not starts:
            return
        places, beginnings = _index(tuple(others), other_openings, most_joined)
        for start in starts if places else ():
            for opening in openings(tokens[start]):
                texts = {""}
                words = [opening, *tokens[start + 1 : start + most_joined]]
                for count, word in enumerate(words, 1):
                    if not (texts and is_latin(word)):
                        break
                    texts = self._rules.written_after(texts, word, beginnings)
                    for place in (place for text in texts for place in places.get(text, ())):
                        # A space may come or go, but "an ice" is not "a nice".
                        if 1 in (count, len(place)):
                            yield range(start, start + count), place


@lru_cache(maxsize=100_000)
def is_latin(token: str) -> bool:
    """Tell whether a token has a Latin letter. Digits are letters only then: 3 is a number."""
    return _LATIN.search(token) is not None


@lru_cache(maxsize=100_000)
def _is_in_other_script(token: str) -> bool:
    return len(token) <= LONGEST_WORD and _IN_OTHER_SCRIPT.fullmatch(token) is not None


@lru_cache(maxsize=4)  # one transcript is searched for many elements
def _index(tokens: tuple[str, ...], openings: Openings, most_joined: int) -> _Index:
    places = defaultdict(list)
    for start, token in enumerate(tokens):
        for opening in openings(token):
            text = ""
            for count, word in enumerate([opening, *tokens[start + 1 : start + most_joined]], 1):
                if not _is_in_other_script(word):
                    break
                text += word
                places[text].append(range(start, start + count))
    return _Index(places, {text[:length] for text in places for length in range(len(text) + 1)})
