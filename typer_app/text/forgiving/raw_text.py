"""What an utterance's raw text shows and its tokens do not: hyphens and capitals."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise

from typer_app.text.forgiving.letters import FreeLetters

HYPHEN = r"[\-‐‑]"
_HYPHEN = re.compile(HYPHEN)
_ACRONYM = re.compile(r"(?<![\w.])(?:(?:[^\W\d]\.)+[^\W\d]\b|[A-ZА-ЯΑ-Ω]{2,}(?=s?\b))")


class RawText:
    """The reference and the hypothesis of one utterance, read only if a matcher asks."""

    def __init__(self, reference: str, hypothesis: str, letters: FreeLetters) -> None:
        self._sides, self._letters = (reference, hypothesis), letters
        self._capitalized: dict[str, bool] = {}

    @cached_property
    def hyphenated(self) -> set[tuple[str, str]]:
        """Give the pairs of tokens that a hyphen joins, on either side."""
        words = {word for side in self._sides if _HYPHEN.search(side) for word in side.split()}
        with_hyphens = filter(_HYPHEN.search, words)
        return {pair for word in with_hyphens for pair in _joined_in(word, self._letters)}

    @cached_property
    def acronyms(self) -> set[str]:
        """Give the words in capitals or with full stops, such as VPN and a.m., as one token."""
        return {
            word.replace(".", "").lower() for side in self._sides for word in _ACRONYM.findall(side)
        }

    def is_capitalized(self, token: str) -> bool:
        """Tell whether a token stands out in capitals, as ER does but no hesitation."""
        if token not in self._capitalized:
            word = token.upper()
            self._capitalized[token] = word != token and any(
                word in side and not side.isupper() and word in _ACRONYM.findall(side)
                for side in self._sides
            )
        return self._capitalized[token]


@lru_cache(maxsize=50_000)
def _joined_in(word: str, letters: FreeLetters) -> list[tuple[str, str]]:
    parts = map(letters.of_phrase, _HYPHEN.split(word))
    return [(before[-1], after[0]) for before, after in pairwise(parts) if before and after]
