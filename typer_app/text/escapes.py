"""Undo what a program did to a text: colour codes, escapes and a tokenizer's pieces."""

import html
import re
from html.entities import html5

# Polars reads these too. SIGNS matches every text that is changed, and each holds a TRIGGER.
SIGNS = r"[\x1b\\▁]|&#?[0-9A-Za-z]+;|@@ "
TRIGGERS = r"[\x1b\\▁&@]"

_SIGNS = re.compile(SIGNS)
_COLOUR = re.compile(r"(?:\x1b|\\x1b|\\033|\\u001b)\[[0-9;]*[A-Za-z]")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][0-9A-Za-z]{1,30};)")
_UTF16 = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")
_UTF8 = re.compile(r"(?:\\x[0-9a-fA-F]{2})+")
_LINE_BREAK = re.compile(r"\\[nrt]")


def unescaped(lines: str) -> str:
    """Give each line as it was before it was coloured, escaped or cut into pieces."""
    if not _SIGNS.search(lines):
        return lines
    return "\n".join(_line(line) if _SIGNS.search(line) else line for line in lines.split("\n"))


def _line(text: str) -> str:
    text = _ENTITY.sub(_character, _COLOUR.sub("", text))
    text = _UTF16.sub(lambda match: _decoded(match[0], "\\u", "utf-16-be"), text)
    text = _UTF8.sub(lambda match: _decoded(match[0], "\\x", "utf-8"), text)
    text = _LINE_BREAK.sub(" ", text)
    if text.startswith("▁") and " ▁" in text:  # the spaces only separate pieces: ▁the ▁win dow
        text = text.replace(" ", "")
    text = re.sub(r"(?<=\w)@@ ", "", text.replace("▁", " "))
    return " ".join(text.split())


def _character(match: re.Match[str]) -> str:
    # `html.unescape` alone would also read the start of an unknown name, as in "cut&copying;".
    is_known = match[1].startswith("#") or match[1] in html5
    return html.unescape(f"&{match[1]}") if is_known else match[0]


def _decoded(escapes: str, prefix: str, encoding: str) -> str:
    try:
        return bytes.fromhex(escapes.replace(prefix, "")).decode(encoding)
    except UnicodeDecodeError:
        return escapes
