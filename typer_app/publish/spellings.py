"""Find how a passage's words were spelled before normalizing, so that a search finds either."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import regex
from rapidfuzz.distance import Levenshtein

from typer_app.measures.causes.word_pairs import phrase
from typer_app.publish.masking import MASK
from typer_app.text.words import MAYBE_UNSPACED
from typer_app.unspaced import UNSPACED

_PIECE = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
_PUNCTUATION = '.,;:!?…"“”«»()،؛؟߸߹。，'


class Spellings:
    """One side of an utterance as it was typed, tied to its tokens wherever the two agree."""

    def __init__(self, text: str, tokens: Sequence[str]) -> None:
        self._size = len(tokens)
        pieces = _PIECE.findall(text) if MAYBE_UNSPACED.search(text) else text.split()
        self._words = [piece.strip(_PUNCTUATION) for piece in pieces]
        self._tokens = tokens
        self._ties: list[tuple[int, int, int]] | None = None

    def of(self, first: int, stop: int) -> str:
        """Give the text of these tokens. In doubt it gives less, never a neighbour's words."""
        if MASK in self._tokens:
            return ""
        if (first, stop) == (0, self._size):
            return phrase(self._words).lower()
        ties = self._tied()
        token, word, _ = ties[bisect_left(ties, first, key=lambda tie: tie[0] + tie[2])]
        start = word + max(first - token, 0)
        token, word, size = ties[bisect_right(ties, stop, key=lambda tie: tie[0]) - 1]
        return phrase(self._words[start : word + min(stop - token, size)]).lower()

    def _tied(self) -> list[tuple[int, int, int]]:
        """List the runs in which tokens and words agree: each one's token, word and length."""
        if self._ties is None:
            tokens, words = (list(map(str.lower, side)) for side in (self._tokens, self._words))
            runs = Levenshtein.editops(tokens, words, score_hint=64).as_matching_blocks()
            self._ties = [(0, 0, 0), *((run.a, run.b, run.size) for run in runs)]
        return self._ties
