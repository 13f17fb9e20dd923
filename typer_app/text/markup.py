"""Remove what stands in a transcript but was not said: reasoning, tags, times and marks.

Only what is certain goes. Other words in brackets are speech, as in "he went to [Wales]".
"""

import re
import tomllib
from functools import cache, lru_cache
from importlib import resources
from typing import Literal

# Polars reads these too. SIGNS has the wide forms, since it is matched against raw text.
SIGNS = r"[\[<{(*`［＜﹤｛﹛（﹙＊﹡｀>＞﹥]"
BRACKETED = (
    r"\[[^\[\]\n]{1,80}\]|<[/0-9A-Za-z][^<>\[\n]{0,200}>|\{[^{}\n]{1,40}\}"
    r"|\(\( *\)\)|\([^()\[<{\n]{1,40}\)|\*[^*\[<{\s][^*\[<{\n]{0,40}\*"
)
CLOCK = r"[0-9]{1,2}(?::[0-9]{2}){1,2}(?:[.,][0-9]+)?"
CUE_TIMES = rf"{CLOCK} *--> *{CLOCK}"
NUMBERED_SPEAKER = (
    r"\[ *(?:(?i:speaker|spk)[ _-]?(?:[0-9]{1,3}|[A-Z])|S[0-9]{1,3}) *\]:?"
    r"|\b(?:(?:Speaker|SPEAKER)[ _]?(?:[0-9]{1,3}|[A-Z])|(?i:spk_?|speaker_)[0-9]{1,3}) ?:"
)

_BRACKETED = re.compile(BRACKETED)
_CUE_TIMES = re.compile(CUE_TIMES)
_NUMBERED_SPEAKER = re.compile(NUMBERED_SPEAKER)
_THINK = "(?:think|thinking|reasoning)"
# A chat template may hold the opening tag, and a limit on tokens may cut off the closing one.
_REASONING = re.compile(
    rf"<{_THINK}>.*?(?:</{_THINK}>|$)|^(?:(?!<{_THINK}>).)*</{_THINK}>", re.I | re.M
)
_HAS_REASONING = re.compile(rf"</?{_THINK}>", re.I)
_FENCE = re.compile(r"```(?:text|txt|plaintext|markdown)\b")
_TIME = rf"(?:{CLOCK}|[0-9]+\.[0-9]{{2,3}}s?|(?:[0-9]+h)?[0-9]+m[0-9]+s(?:[0-9]+ms)?)"
_TIMES = re.compile(rf"{_TIME}(?: *(?:-|–|-+>) *{_TIME})?")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*)((?: +[\w:-]+=(?:\"[^\"]*\"|'[^']*'|[^ /]+))*) *(/?)>")
_NEVER_CLOSED = {"br", "hr", "p", "b", "i", "u"}
_FURTHEST_CLOSING = 2000  # characters
# {period}, {breath} or {\an8}, but not Switchboard's {D you know}, whose words were said.
_COMMAND = re.compile(r"(?![A-Z] )[^\W\d]+(?:[ -][^\W\d]+){0,3}|\\.+")
_MOST_WORDS = 4

Kind = Literal["speech", "mark", "unclear"]


def without_reasoning(lines: str) -> str:
    """Remove what a language model wrote to itself before its answer."""
    if not _HAS_REASONING.search(lines):
        return lines
    return "\n".join(
        _REASONING.sub(" ", line) if _HAS_REASONING.search(line) else line
        for line in lines.split("\n")
    )


def without_markup(lines: str, unclear: str) -> str:
    """Remove tags, times and marks, and put `unclear` for a passage that was not understood."""

    def replacement(match: re.Match[str]) -> str:
        kind = _kind(match[0])
        if kind == "unclear":
            return f" {unclear} "
        return " " if kind == "mark" or _is_closed_later(match) else match[0]

    lines = _FENCE.sub(" ", _BRACKETED.sub(replacement, lines))
    return _CUE_TIMES.sub(" ", lines) if "-->" in lines else lines


def without_numbered_speakers(lines: str) -> str:
    """Remove a diarizer's labels, such as [S01] and Speaker 2:, which need not recur."""
    return _NUMBERED_SPEAKER.sub(" ", lines) if ":" in lines or "[" in lines else lines


@lru_cache(maxsize=4096)
def _kind(bracketed: str) -> Kind:
    opening, inside = bracketed[0], bracketed[1:-1].strip()
    phrase = " ".join(inside.lower().replace("_", " ").strip("/.").split())
    is_prose = opening in "(*"  # where a question mark or a figure is the writer's own
    if bracketed.startswith("(("):
        return "unclear"
    if phrase in _marks()["unclear"] and not inside.startswith("/"):
        return "speech" if is_prose and "?" in phrase else "unclear"
    if is_prose:
        is_mark = _names_a_sound(phrase, among_any_words=False)
    elif opening == "{":
        is_mark = bracketed[1] != " " and _COMMAND.fullmatch(inside) is not None
    else:
        is_mark = (
            _names_a_sound(phrase, among_any_words=opening == "[")
            or phrase in _marks()["codes"]
            or _TIMES.fullmatch(inside) is not None
            or _is_tag(bracketed)
        )
    return "mark" if is_mark else "speech"


def _names_a_sound(phrase: str, *, among_any_words: bool) -> bool:
    sounds, words = _marks()["sounds"], set(phrase.split())
    if phrase in sounds:
        return True
    if len(words) > _MOST_WORDS or sounds.isdisjoint(words):
        return False
    return among_any_words or words - sounds <= _marks()["beside_sounds"]


def _is_tag(bracketed: str) -> bool:
    """Tell whether this is a tag by its form alone. A lone <word> may have been said."""
    if not (tag := _TAG.fullmatch(bracketed)):
        return False
    closes, name, attributes, closes_itself = tag.groups()
    is_code = name.isupper() or "_" in name or name in _NEVER_CLOSED
    return bool(closes or attributes or closes_itself or is_code)


def _is_closed_later(match: re.Match[str]) -> bool:
    if not match[0].startswith("<"):
        return False
    rest = match.string[match.end() : match.end() + _FURTHEST_CLOSING].partition("\n")[0]
    name = re.split("[ .]", match[0][1:-1])[0]  # subtitles have <v Ann> and <c.yellow>
    return f"</{name}>" in rest


@cache
def _marks() -> dict[str, frozenset[str]]:
    text = resources.files(__package__).joinpath("marks.toml").read_text("utf-8")
    return {name: frozenset(words) for name, words in tomllib.loads(text).items()}
