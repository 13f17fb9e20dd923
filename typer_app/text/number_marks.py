"""The marks that make a number another number: <4 is not >4, and 1/2 is not 1-2."""

import unicodedata

import regex

from typer_app.text.numbers.digits import convention_of

FRACTIONS = "¼-¾⅐-⅞"

_FRACTION = regex.compile(f"[{FRACTIONS}]")
# Before a word such as 3afak, whose digit is a letter, a sign is punctuation.
_NUMBER = r"-?\p{Sc}?\.?\d++(?!\p{Latin}{3})"
_BOUNDS = {"<=": "≤", "≦": "≤", "⩽": "≤", ">=": "≥", "≧": "≥", "⩾": "≥", "≈": "~", "+/-": "±"}
# An arrow (->) or a change of speaker in captions (>>) is no bound.
_BOUND = regex.compile(rf"(<=|>=|\+/-|[<>≤≦⩽≥≧⩾~≈±])(?<![-=<>][<>]) *(?={_NUMBER})")
_DASH = regex.compile(r"(?<=\d)(?: *[‐‑‒–〜] *| +- +|~)(?=\d)")
_SLASH = regex.compile(r"(?<=\d) *[/⁄∕] *(?=\d)")
_JOINED = regex.compile(r"(?<!\d)\d++(?:[.,]\d++)*+(?:[-/:]\d++(?:[.,]\d++)*+)++")
_CODE = regex.compile(r"-.*-|/\d+/|-0\d+$")
_LATIN = regex.compile(r"\p{Latin}")

# What the punctuation step leaves alone, once `settle_marks` has run.
KEPT = (
    r"(?<=\d)[-/:](?=\d)"
    rf"|(?<!\S)[<>~](?={_NUMBER})"
    rf"|(?<=(?<!\S)[<>~≤≥±])(?=[-.])(?={_NUMBER})."
    rf"|(?<=(?<!\S)[<>~≤≥±]-)\.(?=\d)"
)


def settle_marks(text: str, language: str) -> str:
    """Write each bound, fraction and range in one way, and take dates and codes apart."""
    text = _FRACTION.sub(lambda match: f" {unicodedata.normalize('NFKC', match[0])} ", text)
    text = _SLASH.sub("/", _DASH.sub("-", text))
    text = _BOUND.sub(lambda match: " " + _BOUNDS.get(match[1], match[1]), text)
    digits_are_letters = convention_of(language).digits_are_letters
    return _JOINED.sub(lambda match: _whole_or_apart(match, digits_are_letters), text)


def _whole_or_apart(match: regex.Match[str], digits_are_letters: bool) -> str:
    """Split what is no single number: 555-010-4477, 12/05/2020, or two words as in sba7-3afak."""
    text, (start, end) = match.string, match.span()
    if digits_are_letters and _LATIN.search(text[max(start - 1, 0) : end + 1]):
        return regex.sub("[-/:]", " ", match[0])
    return regex.sub("[-/]", " ", match[0]) if _CODE.search(match[0]) else match[0]
