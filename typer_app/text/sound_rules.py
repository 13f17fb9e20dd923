"""The rules by which words in Latin letters are written in a language's other script."""

from collections.abc import Container, Iterable
from functools import cache, lru_cache
from typing import Annotated

import regex
from pydantic import AfterValidator, BaseModel, ConfigDict

# The ways to write each sound of a word, in order.
Sounds = tuple[tuple[str, ...], ...]

LONGEST_WORD = 40  # characters


@cache
def _valid(pattern: str) -> str:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"{pattern} is not a regular expression: {error}") from None
    return pattern


LatinPattern = Annotated[str, AfterValidator(_valid)]


class LatinSpelling(BaseModel):
    """One way to spell with Latin letters, such as Arabizi or French."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # Pairs keep their order, which a table would lose when the settings are stored.
    rules: list[tuple[LatinPattern, list[str]]]
    never: LatinPattern | None = None  # marks a word that is not in this spelling


class _Reader:
    """Cuts words into sounds, by the first rule of a spelling that fits at each place."""

    def __init__(self, spelling: LatinSpelling) -> None:
        rules = {f"rule{number}": rule for number, rule in enumerate(spelling.rules)}
        self._ways = {name: tuple(ways) for name, (_, ways) in rules.items()}
        groups = (f"(?P<{name}>{pattern})" for name, (pattern, _) in rules.items())
        self._pattern = regex.compile("|".join([*groups, "."]))
        self._never = regex.compile(spelling.never) if spelling.never else None

    def sounds(self, word: str) -> Sounds | None:
        """Give a word's sounds, or None if it is not in this spelling."""
        if self._never and self._never.search(word):
            return None
        sounds, previous = [], None
        for match in self._pattern.finditer(word):
            if match.lastgroup is None:
                return None
            ways = self._ways[match.lastgroup]
            # A doubled letter is one long sound, which the other script may write once.
            sounds.append((*ways, "") if match[0] == previous else ways)
            previous = match[0] or previous
        return tuple(sounds)


class SoundRules:
    """Writes words in Latin letters in the other script, in every way that the rules allow."""

    def __init__(self, spellings: Iterable[LatinSpelling]) -> None:
        self._readers = list(map(_Reader, spellings))
        self._readings = lru_cache(maxsize=100_000)(self._read)

    def written_after(self, texts: set[str], word: str, wanted: Container[str]) -> set[str]:
        """Add the word to each text. `wanted` holds every beginning of what is looked for."""
        longer: set[str] = set()
        for sounds in self._readings(word):
            for text in texts:
                reached = {text}
                for ways in sounds:
                    reached = {
                        grown
                        for so_far in reached
                        for way in ways
                        if (grown := so_far + way) in wanted
                    }
                    if not reached:
                        break
                longer |= reached - {text}  # a word that leaves no trace was not written
        return longer

    def _read(self, word: str) -> list[Sounds]:
        if len(word) > LONGEST_WORD:
            return []
        word = word.lower().replace("’", "'")
        return [sounds for reader in self._readers if (sounds := reader.sounds(word))]
