"""Letters that a language writes for one another, and marks that it may leave out."""

import re
import unicodedata
from functools import cache, lru_cache

from typer_app.text.letters import any_of
from typer_app.text.rules import Rules
from typer_app.text.settings import marks_in


class FreeLetters:
    """Folds the spellings of a word into one. A text keeps its number of tokens."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._same = {
            unicodedata.normalize("NFC", old): new
            for old, new in rules.choices.same_letters.items()
        }
        marks = "".join(map(marks_in, rules.choices.optional_marks))
        self._marks = re.compile(rf"(?<=\S)[{marks}]") if marks else None
        self._letters = re.compile(any_of(self._same)) if self._same else None
        self.folds = bool(marks or self._same)
        # Every token that folding changes holds one of these.
        self.signs = [*self._same, *marks, *_letters_with(marks)]
        self.of_token = lru_cache(maxsize=200_000)(self._of_token)

    def of_phrase(self, text: str) -> tuple[str, ...]:
        """Give the folded tokens of an entry in a list."""
        return tuple(map(self.of_token, self._rules.tokens(text)))

    def _of_token(self, token: str) -> str:
        folded = token
        if self._marks:
            folded = self._marks.sub("", unicodedata.normalize("NFD", folded))
            folded = unicodedata.normalize("NFC", folded)
        if self._letters:
            folded = self._letters.sub(lambda match: self._same[match[0]], folded)
        return folded or token


@cache
def _letters_with(marks: str) -> list[str]:
    """List the composed letters that hold one of these marks."""
    letters = map(chr, range(0xC0, 0x3100)) if marks else ()
    wanted = set(marks)
    return [letter for letter in letters if wanted & set(unicodedata.normalize("NFD", letter))]
