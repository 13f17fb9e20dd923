"""Rev's `.nlp` files: a whole recording, one token a line, with speakers, entities and readings."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from typer_app.readers.files import File
from typer_app.readers.rows import FORMER_TEXT, PIECES, ReadContext, Rows, RowValues
from typer_app.readers.timed.segments import Segment, turns_of

_LIST_ITEM = re.compile(r"[^\[\]'\",\s]+")
_FOREIGN = re.compile(r"^<foreign:.*>$")
_TIME = re.compile(r"\d{1,9}(?:\.\d*)?")
_SIGNS = "%‰$€£¥₹°"
_GROUP_MARKS = {"{", "/", "}", "@"}
# Tags that only carry readings: nothing is decided by a contraction.
_NOT_ENTITIES = {"CONTRACTION", "FALLBACK"}


class _NlpToken(NamedTuple):
    text: str  # with the sign that belongs to it
    before: str  # punctuation
    after: str
    bare: str  # the token column alone
    timed: Segment
    tag: str  # `id:CLASS`; the id is the key to the accepted readings
    entity_ids: list[str]


def is_nlp(file: File) -> bool:
    return file.suffix == ".nlp" or file.has_line(r"token *\| *speaker *\|")


def read_nlp(file: File, context: ReadContext) -> Rows:
    tokens = list(_tokens(file))
    readings = _readings(file) if context.side == "reference" else {}
    text, spans = _text_and_spans(tokens, readings)
    bare = [_NlpToken(token.bare, "", "", *token[3:]) for token in tokens]
    row: RowValues = {"id": file.stem, "recording": file.stem, context.text_role: text}
    row[FORMER_TEXT] = _text_and_spans(bare, readings)[0]
    placed = [(start, token.timed) for token, (start, _) in zip(tokens, spans, strict=True)]
    if context.side != "reference":
        # A system that does not tell speakers apart fills the column with one number.
        if len({part.speaker for _, part in placed}) < 2:
            placed = [(start, part._replace(speaker=None)) for start, part in placed]
        pieces = json.dumps([part for _, part in placed])
        return Rows([row | {"hypothesis_turns": turns_of(placed), PIECES: pieces}])
    # Speaker numbers are local to a file, so they take its name.
    turns = turns_of(placed) if any(token.timed.speaker for token in tokens) else None
    row["turns"] = turns and [t | {"speaker": f"{file.stem}-{t['speaker']}"} for t in turns]
    row["elements"] = _elements(tokens, spans, _entity_types(file)) or None
    return Rows([row])


def _tokens(file: File) -> Iterator[_NlpToken]:
    lines = file.filled_lines()
    header_line, header = next(lines, (1, ""))
    names = [name.strip().lower() for name in header.split("|")]
    if "token" not in names:
        raise file.error(
            "its header has no token column", "Start with token|speaker|…", header_line
        )
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) != len(names):
            cause = f"the row has {len(cells)} cells where {len(names)} were expected"
            raise file.error(cause, "Give every row the cells that the header names.", number)
        row = defaultdict(str, zip(names, cells, strict=True))
        if row["token"]:
            yield _token(row)


def _token(row: Mapping[str, str]) -> _NlpToken:
    bare = "<foreign>" if _FOREIGN.match(row["token"]) else row["token"]
    before, after = row["prepunctuation"], row["punctuation"]
    opening, closing = before.rstrip(_SIGNS), after.lstrip(_SIGNS)
    text = before.removeprefix(opening) + bare + after.removesuffix(closing)
    start, end = _time(row["ts"]), _time(row["endts"])
    timed = Segment(f"{before}{bare}{after} ", start, end, row["speaker"] or None)
    tag = _LIST_ITEM.search(row["tags"])
    entity_ids = _LIST_ITEM.findall(row["wer_tags"])
    return _NlpToken(text, opening, closing, bare, timed, tag[0] if tag else "", entity_ids)


def _time(cell: str) -> float | None:
    return float(cell) if cell and _TIME.fullmatch(cell) else None


def _sidecar(file: File, ending: str, rev_folder: str) -> File | None:
    """Find a file beside the transcript, or in the folder where Rev publishes it."""
    folder, name = file.path.parent, file.stem + ending
    places = (folder / name, folder / ".." / rev_folder / name)
    return next((replace(file, path=path) for path in places if path.is_file()), None)


def _readings(file: File) -> dict[str, list[str]]:
    if not (sidecar := _sidecar(file, ".norm.json", "normalizations")):
        return {}
    try:
        return {
            tag_id: [" ".join(candidate["verbalization"]) for candidate in entry["candidates"]]
            for tag_id, entry in sidecar.json.items()
        }
    except (AttributeError, KeyError, TypeError):
        remedy = 'Write it as {"3": {"candidates": [{"verbalization": ["forty", "two"]}]}}.'
        raise sidecar.error("it does not list readings by tag", remedy) from None


def _entity_types(file: File) -> dict[str, str] | None:
    if not (sidecar := _sidecar(file, ".wer_tag.json", "wer_tags")):
        return None
    try:
        entries = sidecar.json
        return {tag_id: entry["entity_type"].upper() for tag_id, entry in entries.items()}
    except (AttributeError, KeyError, TypeError):
        remedy = 'Write it as {"3": {"entity_type": "CARDINAL"}}.'
        raise sidecar.error("it does not list entity types by tag", remedy) from None


def _text_and_spans(
    tokens: list[_NlpToken], readings: dict[str, list[str]]
) -> tuple[str, list[tuple[int, int]]]:
    """Give the text, and each token's offsets in it.

    A token that has readings spans their whole group.
    """
    pieces: list[str] = []
    spans: list[tuple[int, int]] = []
    at = 0
    for tag, same_tag in groupby(tokens, key=lambda token: token.tag):
        run = list(same_tag)
        words = [token.before + token.text + token.after for token in run]
        if accepted := readings.get(tag.partition(":")[0]):
            others = [text and run[0].before + text + run[-1].after for text in accepted]
            pieces.append(_group([" ".join(words), *others]))
            spans += [(at, at + len(pieces[-1]))] * len(run)
            at += len(pieces[-1]) + 1
            continue
        pieces += words
        for token, word in zip(run, words, strict=True):
            spans.append((at + len(token.before), at + len(word) - len(token.after)))
            at += len(word) + 1
    return " ".join(pieces), spans


def _group(readings: list[str]) -> str:
    plain = (" ".join(w for w in text.split() if w not in _GROUP_MARKS) for text in readings)
    choices = [choice or "@" for choice in dict.fromkeys(plain)]
    return f"{{ {' / '.join(choices)} }}" if len(choices) > 1 else readings[0]


def _elements(
    tokens: list[_NlpToken], spans: list[tuple[int, int]], types: dict[str, str] | None
) -> list[dict[str, Any]]:
    """Make an element of neighbouring tokens with the same tag. Elements may overlap."""
    elements = []
    previous: dict[str, dict[str, Any]] = {}
    for token, (start, end) in zip(tokens, spans, strict=True):
        if types is None:
            tags = {token.tag: token.tag.partition(":")[2]}
        else:
            tags = {tag_id: types.get(tag_id, "") for tag_id in token.entity_ids}
        current = {}
        for tag, kind in tags.items():
            if element := previous.get(tag):
                element |= {"text": f"{element['text']} {token.text}", "end": end}
            elif kind and kind not in _NOT_ENTITIES:
                element = {"type": kind.lower(), "text": token.text, "variants": []}
                elements.append(element)
                element |= {"start": start, "end": end}
            if element:
                current[tag] = element
        previous = current
    return elements
