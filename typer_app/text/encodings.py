"""One encoding for text that Unicode lets be written in several, even in a normal form."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from typer_app.languages import base_languages

_CHILLUS = dict(zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))
_INDIC = "\u0900-\u0dff"
_VIETNAMESE_TONES = "\u0300\u0301\u0303\u0309\u0323"
# An acronym's mark stands before its last letter, or before that and an ending. A quotation
# mark after a one-letter prefix does not.
INSIDE_ACRONYM = "(?<=[א-ת]){}(?=[א-ת](?:י|ית|ים|ות|יות|י?י[םה])?(?![א-ת]))"


class Fold(NamedTuple):
    """A rule that rewrites one encoding of some text as the preferred one."""

    trigger: str  # for a character class: no text without one of these is changed
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    language: str | None = None


def _toned(vowel: str) -> str:
    return unicodedata.normalize("NFC", "".join(vowel + tone for tone in _VIETNAMESE_TONES))


def _tone_on_second_vowel(match: re.Match[str]) -> str:
    first, tone, second = list(unicodedata.normalize("NFD", match[0]))
    return unicodedata.normalize("NFC", first + second + tone)


_O, _U = _toned("o") + _toned("O"), _toned("u") + _toned("U")
_FOLDS = (
    # Thai and Lao am typed as a ring and aa, with any tone between them, and ae typed as e twice.
    Fold("\u0e4d", "\u0e4d([\u0e48-\u0e4b]?)\u0e32", "\\1\u0e33"),
    Fold("\u0ecd", "\u0ecd([\u0ec8-\u0ecb]?)\u0eb2", "\\1\u0eb3"),
    Fold("เ", "เเ", "แ"),
    Fold("ເ", "ເເ", "ແ"),
    # Letters that were written with a joiner before Unicode had a code for them.
    Fold("\u200d", "([ണനരലളക])\u0d4d\u200d", lambda match: _CHILLUS[match[1]]),
    Fold("\u200d", "ত\u09cd\u200d", "ৎ"),
    Fold("\u200d", "र\u094d\u200d(?=[यह])", "ऱ\u094d"),
    Fold("ൻ", "ൻ\u0d4dറ", "ന\u0d4dറ"),
    # Any other joiner in an Indic word only chooses how it is drawn.
    Fold("\u200c\u200d", f"(?<=[{_INDIC}])[\u200c\u200d]+", ""),
    Fold("şţŞŢ", "[şţŞŢ]", lambda match: "șțȘȚ"["şţŞŢ".index(match[0])], "ro"),
    Fold(_O + _U, rf"(?:[{_O}][aeAE]|[{_U}][yY])(?!\w)", _tone_on_second_vowel, "vi"),
    Fold("\u0307", "i\u0307", "i"),  # what Python's lower() makes of İ
    Fold("א-ת", INSIDE_ACRONYM.format("""(?:["“”„″]|['’׳]{2})"""), "״"),
    Fold("ևե", "և|եվ", "եւ"),
)


class EncodingFolds:
    """The step that applies the folds of one language."""

    def __init__(self, language: str) -> None:
        folds = [fold for fold in _FOLDS if fold.language in (None, *base_languages(language))]
        self._folds = [(re.compile(fold.pattern), fold.replacement) for fold in folds]
        self.triggers = f"[{''.join(fold.trigger for fold in folds)}]"
        self._trigger = re.compile(self.triggers)

    def __call__(self, text: str) -> str:
        if self._trigger.search(text):
            for pattern, replacement in self._folds:
                text = pattern.sub(replacement, text)
        return text
