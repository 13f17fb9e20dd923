"""Steps that change characters: typography, case, diacritics and character maps."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Mapping

import regex

TextChange = Callable[[str], str]

_INVISIBLE = re.compile(
    "[\u0640\u07fa"  # tatweel and its N'Ko equivalent
    "\u00ad\u034f\u200b\u2060-\u2064\ufeff"  # soft hyphen, joiners, zero-width space, BOM
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # direction controls
    "\ufe00-\ufe0f\U000e0100-\U000e01ef"  # variation selectors
    "\u055b\u055c\u055e"  # Armenian marks of intonation, which stand inside a word
    "\x00-\x08\x0e-\x1b\x7f]"
)
# Ligatures, Arabic presentation forms, and small, full-width and half-width forms.
_PRESENTATION_FORMS = re.compile("[\u0132\u0133\ufb00-\ufdcf\ufdf0-\ufdff\ufe50-\uffee]+")
_SMALL_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_LONE_JOINERS = re.compile(r"[\u200c\u200d](?<!\S.)[\u200c\u200d]*(?!\S)")


def any_of(texts: Iterable[str]) -> str:
    """Make a pattern for any of these texts, which prefers the longest."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))


def remove_typography(text: str) -> str:
    """Remove invisible characters, and give ligatures and wide forms their plain letters."""
    return _INVISIBLE.sub("", _PRESENTATION_FORMS.sub(_plain_form, text))


def _plain_form(match: re.Match[str]) -> str:
    # The isolated form of an Arabic vowel decomposes to a space and the vowel.
    return regex.sub(r" (?=\p{M})", "", unicodedata.normalize("NFKC", match[0]))


def drop_lone_joiners(text: str) -> str:
    """Remove zero-width joiners that stand alone as a word."""
    return _LONE_JOINERS.sub("", text) if "\u200c" in text or "\u200d" in text else text


def lower_case(language: str) -> TextChange:
    """Make the step that lowers case, with the dotless ı of Turkish and its relatives."""
    capital_i = "ı" if re.split("[-+]", language)[0] in {"tr", "az", "crh", "gag"} else "I"
    return lambda text: text.replace("İ", "i").replace("I", capital_i).lower()


def lower_ascii(text: str) -> str:
    return text.translate(_SMALL_ASCII)


def without_marks(marks: str) -> TextChange:
    """Make the step that removes these combining marks."""
    pattern = re.compile(any_of(marks))
    return lambda text: unicodedata.normalize(
        "NFC", pattern.sub("", unicodedata.normalize("NFD", text))
    )


def mapped(replacements: Mapping[str, str]) -> TextChange:
    """Make the step that applies a character map, the longest entry first."""
    pattern = re.compile(any_of(replacements))
    return lambda text: pattern.sub(lambda match: replacements[match[0]], text)
