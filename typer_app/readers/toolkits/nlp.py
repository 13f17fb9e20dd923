"""Rev's `.nlp` files: a whole recording, one token a line, with speakers, entities and readings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from typer_app.readers.files import File, has_line
from typer_app.readers.rows import source_of, text_role
from typer_app.readers.shape import Side, Transcripts
from typer_app.readers.tables.json_records import parse_json

_LIST_ITEM = re.compile(r"[^\[\]'\",\s]+")
_FOREIGN = re.compile(r"^<foreign:.*>$")
_GROUP_MARKS = {"{", "/", "}", "@"}
# Tags that only carry readings: nothing is decided by a contraction.
_NOT_ENTITIES = {"CONTRACTION", "FALLBACK"}


class _Token(NamedTuple):
    text: str
    speaker: str
    tag: str  # `id:CLASS`; the id is the key to the accepted readings
    entity_ids: list[str]


def is_nlp(file: File) -> bool:
    return file.suffix == ".nlp" or has_line(file, r"token *\| *speaker *\|")


def read_nlp(file: File, side: Side) -> Transcripts:
    tokens = list(_tokens(file))
    row: dict[str, Any] = {"id": file.stem, "recording": file.stem}
    if side != "reference":
        return source_of(file, "nlp", [row | {text_role(side): " ".join(t.text for t in tokens)}])
    text, spans = _reference(tokens, _readings(file))
    row |= {
        "reference": text,
        "turns": _turns(file.stem, tokens, spans) or None,
        "elements": _elements(tokens, spans, _entity_types(file)) or None,
    }
    return source_of(file, "nlp", [row])


def _tokens(file: File) -> Iterator[_Token]:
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
        row = dict(zip(names, cells, strict=True))
        tags, entity_ids = (_LIST_ITEM.findall(row.get(name, "")) for name in ("tags", "wer_tags"))
        if row["token"]:
            text = _FOREIGN.sub("<foreign>", row["token"])
            yield _Token(text, row.get("speaker", ""), tags[0] if tags else "", entity_ids)


def _sidecar(file: File, ending: str, rev_folder: str) -> File | None:
    """Beside the transcript, or in the neighbouring folder where Rev publishes it."""
    folder, name = file.path.parent, file.stem + ending
    places = (folder / name, folder / ".." / rev_folder / name)
    return next((replace(file, path=path) for path in places if path.is_file()), None)


def _readings(file: File) -> dict[str, list[str]]:
    if not (sidecar := _sidecar(file, ".norm.json", "normalizations")):
        return {}
    try:
        return {
            tag_id: [" ".join(candidate["verbalization"]) for candidate in entry["candidates"]]
            for tag_id, entry in parse_json(sidecar, sidecar.text()).items()
        }
    except (AttributeError, KeyError, TypeError):
        remedy = 'Write it as {"3": {"candidates": [{"verbalization": ["forty", "two"]}]}}.'
        raise sidecar.error("it does not list readings by tag", remedy) from None


def _entity_types(file: File) -> dict[str, str] | None:
    if not (sidecar := _sidecar(file, ".wer_tag.json", "wer_tags")):
        return None
    try:
        entries = parse_json(sidecar, sidecar.text())
        return {tag_id: entry["entity_type"].upper() for tag_id, entry in entries.items()}
    except (AttributeError, KeyError, TypeError):
        remedy = 'Write it as {"3": {"entity_type": "CARDINAL"}}.'
        raise sidecar.error("it does not list entity types by tag", remedy) from None


def _reference(
    tokens: list[_Token], readings: dict[str, list[str]]
) -> tuple[str, list[tuple[int, int]]]:
    """The text, and each token's span in it. A token that has readings spans their whole group."""
    pieces: list[str] = []
    spans: list[tuple[int, int]] = []
    start = 0
    for tag, run in groupby(tokens, key=lambda token: token.tag):
        written = [token.text for token in run]
        if accepted := readings.get(tag.partition(":")[0]):
            parts = [(_group([" ".join(written), *accepted]), len(written))]
        else:
            parts = [(word, 1) for word in written]
        for piece, token_count in parts:
            pieces.append(piece)
            spans += [(start, start + len(piece))] * token_count
            start += len(piece) + 1
    return " ".join(pieces), spans


def _group(readings: list[str]) -> str:
    plain = (" ".join(w for w in text.split() if w not in _GROUP_MARKS) for text in readings)
    choices = [choice or "@" for choice in dict.fromkeys(plain)]
    return f"{{ {' / '.join(choices)} }}" if len(choices) > 1 else readings[0]


def _turns(call: str, tokens: list[_Token], spans: list[tuple[int, int]]) -> list[dict[str, Any]]:
    """Speaker numbers are local to a file, so they take its name."""
    turns: list[dict[str, Any]] = []
    for token, (start, _) in zip(tokens, spans, strict=True):
        speaker = f"{call}-{token.speaker}"
        if token.speaker and not turns:
            turns.append({"speaker": speaker, "start": 0})
        elif token.speaker and speaker != turns[-1]["speaker"] and start > turns[-1]["start"]:
            turns.append({"speaker": speaker, "start": start})
    return turns


def _elements(
    tokens: list[_Token], spans: list[tuple[int, int]], types: dict[str, str] | None
) -> list[dict[str, Any]]:
    """Neighbouring tokens with the same tag are one entity. Entities may overlap."""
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
