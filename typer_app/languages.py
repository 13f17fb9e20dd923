"""One tag for each language, however it was labelled, and a name for each tag."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

from babel import Locale
from babel.core import get_global
from babel.localedata import locale_identifiers

NOT_STATED = "und"

# Where speech teams use another name than the Unicode CLDR does, or it has none.
_DISPLAY_NAMES = {
    NOT_STATED: "Not stated",
    "aeb": "Tunisian Arabic",
    "apc": "Levantine Arabic",
    "ary": "Darija",
    "bn": "Bengali",
    "nqo": "N'Ko",
}
_OTHER_NAMES = {
    "Bamanankan": "bm",
    "Darija marocaine": "ary",
    "Dioula": "dyu",
    "Farsi": "fa",
    "Mandarin": "zh",
    "Mandarin Chinese": "zh",
    "Moroccan Darija": "ary",
    "الدارجة": "ary",
}
# CLDR folds these into Akan and Filipino, though each has a two-letter code of its own.
_KEPT_APART = {"tw": "tw", "twi": "tw", "tgl": "tl"}
_SCRIPT_NAMES = {"Nkoo": "N'Ko"}
_WRITTEN_IN_NKO = {"bm", "dyu", "emk", "man"}

_SCRIPT_SUBTAG = re.compile(r"-[A-Z][a-z]{3}\b")
_NOT_TELLING = re.compile(r"[\u0300-\u036f\s'’ʼ_.,()-]")
_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?", re.I | re.A)


@cache
def canonical_language(label: str) -> str:
    """Give a label's tag: `French`, `fra` and `FR` give `fr`, and `fr+ary` gives `ary+fr`.

    An unknown label stays as it is.
    """
    tags = {_tag(part) or part for part in _parts(label)}
    return "+".join(sorted(tags)) or NOT_STATED


@cache
def language_name(tag: str) -> str:
    """Name a tag in English, as in `Darija + French` or `Bambara (N'Ko)`.

    An unknown label stays as it is.
    """
    return " + ".join(_name(part) for part in _parts(tag))


def base_languages(tag: str) -> list[str]:
    """Give a tag's languages without script or region: `ary-Arab+fr` gives `ary` and `fr`."""
    bases = (subtags[0] if (subtags := subtags_of(part)) else part for part in _parts(tag))
    return list(dict.fromkeys(bases))


def common_language(labels: Iterable[str]) -> str | None:
    """Give the language of labels that differ only in script: `bm` and `bm-Nkoo` give `bm`.

    N'Ko's own code stands for any Manding language.
    """
    tags = {_SCRIPT_SUBTAG.sub("", canonical_language(label)) for label in labels}
    if len(tags) == 2 and not tags.isdisjoint(_WRITTEN_IN_NKO):
        tags.discard("nqo")
    return tags.pop() if len(tags) == 1 else None


def _parts(label: str) -> list[str]:
    return [part.strip() for part in label.split("+") if part.strip()]


def _tag(label: str) -> str | None:
    # `Ga` is the name of a language of Ghana, whereas `ga` is the code for Irish.
    subtags = subtags_of(unicodedata.normalize("NFKC", label).rstrip("."))
    if subtags and not (label.istitle() and _folded(label) in _common_names()):
        return "-".join(filter(None, subtags))
    if tag := _common_names().get(_folded(label)):
        return tag
    name, _, detail = label.partition("(")
    code = _common_names().get(_folded(name)) or _native_names().get(_folded(name))
    if not (code and detail):
        return code
    subtags = subtags_of(f"{code}-{_details().get(_folded(detail)) or detail.rstrip(')')}")
    return "-".join(filter(None, subtags)) if subtags else None


def subtags_of(label: str) -> tuple[str, str, str] | None:
    """Give the language, script and region, if each that is given is a known code."""
    if not (match := _TAG.fullmatch(label)):
        return None
    english = Locale("en")
    code, script, region = match[1].lower(), (match[2] or "").title(), (match[3] or "").upper()
    alias = _KEPT_APART.get(code) or get_global("language_aliases").get(code)
    known = (
        (alias or code in english.languages or code in get_global("likely_subtags"))
        and (not script or script in english.scripts)
        and (not region or region in english.territories)
    )
    return (alias if alias and len(alias) == 2 else code, script, region) if known else None


def _name(tag: str) -> str:
    code, script, region = subtags_of(tag) or ("", "", "")
    english = Locale("en")
    name = _DISPLAY_NAMES.get(code) or english.languages.get(code)
    if not name:
        return tag
    script_name = _SCRIPT_NAMES.get(script) or english.scripts.get(script)
    detail = ", ".join(filter(None, [script_name, english.territories.get(region)]))
    return f"{name} ({detail})" if detail else str(name)


def _folded(name: str) -> str:
    """Give a name without its case, accents, spaces and apostrophes."""
    return _NOT_TELLING.sub("", unicodedata.normalize("NFKD", name.casefold()))


def _by_name(names: Mapping[str, str]) -> dict[str, str]:
    return {_folded(name): code.replace("_", "-") for code, name in names.items()}


@cache
def _common_names() -> dict[str, str]:
    others = {_folded(name): code for name, code in _OTHER_NAMES.items()}
    french, english = Locale("fr").languages, Locale("en").languages
    return _by_name(french) | _by_name(english) | _by_name(_DISPLAY_NAMES) | others


@cache
def _details() -> dict[str, str]:
    return _by_name({**Locale("en").territories, **Locale("en").scripts})


@cache
def _native_names() -> dict[str, str]:
    """Give each language's code by its own name for itself.

    This opens every locale, so it is only for a label that nothing else explains.
    """
    codes = sorted(code for code in locale_identifiers() if "_" not in code)
    return _by_name({code: name for code in codes if (name := Locale(code).language_name)})
