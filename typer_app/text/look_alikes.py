"""Give a letter that was typed on another keyboard the code of the letter that it stands for."""

import re

import regex

from typer_app.languages import base_languages
from typer_app.text.letters import mapped

_CYRILLIC = dict(zip("аеорсухіјѕАВЕКМНОРСТХІЈЅ", "aeopcyxijsABEKMHOPCTXIJS", strict=True))
_GREEK = dict(zip("οΑΒΕΗΙΚΜΝΟΡΤΧ", "oABEHIKMNOPTX", strict=True))
# The letters of African alphabets. Inside a Latin word, ε is hardly ever Greek.
_AFRICAN = dict(zip("εϵєԑЄԐͻ", "ɛɛɛɛƐƐɔ", strict=True))
_AS_LATIN = str.maketrans(_CYRILLIC | _GREEK | _AFRICAN)
# Not і, ј and ѕ, which most Cyrillic alphabets lack.
_AS_CYRILLIC = str.maketrans({new: old for old, new in _CYRILLIC.items() if new not in "jsIJS"})
_OTHER_SCRIPT = "\u0370-\u052f"
_HAS_OTHER_SCRIPT = re.compile(f"[{_OTHER_SCRIPT}]")
_LATIN = regex.compile(r"\p{Latin}")
_MIXED_WORD = regex.compile(
    rf"(?<![\p{{L}}\p{{M}}])(?=[\p{{L}}\p{{M}}]*?\p{{Latin}})"
    rf"(?=[\p{{L}}\p{{M}}]*?[{_OTHER_SCRIPT}])[\p{{L}}\p{{M}}]+"
)
_SIDE_BY_SIDE = re.compile(
    f"[A-Za-zÀ-ʯ][\u0300-\u036f]*[{_OTHER_SCRIPT}]|[{_OTHER_SCRIPT}][A-Za-zÀ-ʯ]"
)
# Only a matter of speed: in these languages it is the Latin letters that are rare.
_NOT_IN_LATIN = {"be", "bg", "el", "kk", "ky", "mk", "mn", "ru", "tg", "uk"}

_EVERYWHERE = {"µ": "μ", "ↄ": "ɔ", "ᴐ": "ɔ"}
_BY_LANGUAGE = {
    "ar ary arq aeb arz apc ajp acm afb ars ayl apd mey": {"ی": "ي", "ک": "ك"},
    "fa ur": {"ي": "ی", "ك": "ک"},
    "bm dyu mnk emk man": {"ε": "ɛ", "η": "ŋ", "ƞ": "ŋ"},
    "ha": {f"{mark}{y}": hook for mark in "'’‘ʼ" for y, hook in ("yƴ", "YƳ")},
    "kab": {"γ": "ɣ", "Γ": "Ɣ", "ε": "ɛ", "Σ": "Ɛ", "ğ": "ǧ", "Ğ": "Ǧ"},
    "yo": {"\u0329": "\u0323"},  # a line below for the dot below
}


class LookAlikes:
    """The step that repairs the look-alike letters of one language."""

    def __init__(self, language: str) -> None:
        bases = set(base_languages(language))
        letters = dict(_EVERYWHERE)
        # In a mix such as ar+fa, each keyboard is right for one of the languages.
        tables = [table for tags, table in _BY_LANGUAGE.items() if bases & set(tags.split())]
        for table in tables:
            letters |= table
        letters = {old: new for old, new in letters.items() if new not in letters}
        self._mapped = mapped(letters)
        rare = r"\p{Latin}" if bases <= _NOT_IN_LATIN else _OTHER_SCRIPT
        # No text without one of these is changed.
        self.triggers = f"[{rare}{''.join(old[0] for old in letters)}]"
        # Matches the words that may be changed, for Polars.
        self.suspects = rf"\S*(?:{'|'.join([_SIDE_BY_SIDE.pattern, *letters])})\S*"

    def __call__(self, text: str) -> str:
        if text.isascii() and "'" not in text:
            return text
        text = self._mapped(text)
        if _HAS_OTHER_SCRIPT.search(text) and _SIDE_BY_SIDE.search(text):
            return _MIXED_WORD.sub(lambda word: _in_one_script(word[0]), text)
        return text


def _in_one_script(word: str) -> str:
    """Write a word in the only script that can hold it. If both or neither can, it stays."""
    latin, cyrillic = word.translate(_AS_LATIN), word.translate(_AS_CYRILLIC)
    can_be_latin = not _HAS_OTHER_SCRIPT.search(latin)
    can_be_cyrillic = regex.fullmatch(r"[\p{Cyrillic}\p{M}]+", cyrillic) is not None
    if can_be_latin == can_be_cyrillic:
        return word
    return latin if can_be_latin else cyrillic
