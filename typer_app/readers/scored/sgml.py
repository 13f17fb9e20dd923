"""sclite's `-o sgml` alignments, which look like XML but escape nothing."""

import re
from typing import Any

from typer_app.readers.files import File
from typer_app.readers.nist_text import bare_word
from typer_app.readers.rows import LINE, ReadContext, Rows
from typer_app.readers.schema import ATTRIBUTE_PREFIX
from typer_app.readers.scored.pairs import AlignedStep, check_totals, pair

_ATTRIBUTE = re.compile(r' (\w{1,30})="([^"]*)"')
_WORD = r'"(.{0,999}?)"'
_ITEM = re.compile(
    rf'(?:([CS]),{_WORD},{_WORD}|(D),{_WORD},()|(I),(),{_WORD})(?:,[^,:"]*)*+(?::(?=[CSDI],)|$)'
)


def is_sgml(file: File) -> bool:
    return file.has_line(r'<SYSTEM title="')


def read_sgml(file: File, context: ReadContext) -> Rows:
    rows: list[dict[str, Any]] = []
    speaker, by_characters, closed = "", False, False
    lines = file.filled_lines()
    for number, line in lines:
        tag = dict(_ATTRIBUTE.findall(line))
        if line.startswith("<SYSTEM") and closed:
            raise file.error("a second system starts here", "Give each its own file.", number)
        if line.startswith("</SYSTEM"):
            closed = True
        elif line.startswith("<SPEAKER"):
            speaker = tag.get("id", "")
        elif line.startswith("<PATH"):
            pairs = _pairs(file, *next(lines, (number, "")))
            rows.append(_row(file, number, tag, pairs) | {"speaker": speaker or None})
            by_characters |= "char_align" in tag
    if not closed:
        raise file.error("it has no closing </SYSTEM>", "Is it cut short, or not sclite's sgml?")
    return Rows(rows, scored_by="sclite", scored_unit="character" if by_characters else "word")


def _row(file: File, number: int, tag: dict[str, str], pairs: list[AlignedStep]) -> dict[str, Any]:
    if "id" not in tag or not re.fullmatch(r"\d{1,9}", tag.get("word_cnt", "")):
        raise file.error("this PATH has no id or no word_cnt", "Use sclite's own file.", number)
    check_totals(file, number, {"items": int(tag["word_cnt"])}, {"items": len(pairs)})
    times = [tag.get(name, "") for name in ("R_T1", "R_T2")]
    timed = all(re.fullmatch(r"\d{1,9}\.\d+", time) for time in times)
    return {
        "id": tag["id"].removeprefix("(").removesuffix(")"),
        "alignment": pairs,
        "recording": tag.get("file"),
        "duration": round(float(times[1]) - float(times[0]), 6) if timed else None,
        f"{ATTRIBUTE_PREFIX}labels": tag.get("labels", "").strip("<>") or None,
        LINE: number,
    }


def _pairs(file: File, number: int, body: str) -> list[AlignedStep]:
    if body.startswith("</PATH"):
        return []
    pairs: list[AlignedStep] = []
    at, body = 0, body.strip()
    while at < len(body):
        item = _ITEM.match(body, at)
        if not item:
            cause = f"item {len(pairs) + 1} of the alignment cannot be read"
            raise file.error(cause, "Use the file that sclite wrote.", number)
        op, ref, hyp = (group for group in item.groups() if group is not None)
        pairs.append(pair(op, bare_word(ref), bare_word(hyp) or None))
        at = item.end()
    return pairs
