"""The conventions that NIST's transcripts and sclite's reports share."""

import re
from collections.abc import Iterator

from typer_app.readers.files import File, fields

_MARKUP = re.compile(r"[;*@{\\]")
_TAGS = re.compile(r"(?<=[^\\]);.*")
_TRAILING_STAR = re.compile(r"(?<=.)\*$")


def content_lines(file: File) -> Iterator[tuple[int, str]]:
    """Give the numbered lines that are neither blank nor comments."""
    return ((n, line) for n, line in file.filled_lines() if not line.lstrip().startswith(";;"))


def bare_word(word: str) -> str:
    """Give a word without the `;tags` that sclite does not compare."""
    return _TAGS.sub("", word).replace("\\;", ";")


def transcript(text: str) -> str:
    """Give the words that sclite compares, with alternatives spaced as `{ a / b / @ }`."""
    if not _MARKUP.search(text):
        return " ".join(fields(text))
    # Braces that do not pair up, or offer no choice, are letters, as they are in Buckwalter.
    has_groups = "/" in text and text.count("{") == text.count("}")
    words, depth = [], 0
    for field in fields(text):
        in_group = has_groups and (depth > 0 or field.startswith("{"))
        for word in filter(None, re.split(r"([{/}])", field)) if in_group else [field]:
            if in_group:
                depth += (word == "{") - (word == "}")
            if word != "@" or depth > 0:
                words.append(_TRAILING_STAR.sub("", bare_word(word)))
    return " ".join(words)
