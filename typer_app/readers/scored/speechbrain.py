"""SpeechBrain's `wer.txt`: a summary, a legend, then three rows for each utterance."""

import re
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any

from typer_app.readers.files import File
from typer_app.readers.rows import LINE, ReadContext, Rows
from typer_app.readers.scored.pairs import AlignedStep, check_totals, count_ops, pair
from typer_app.wording import counted

_N = r"(\d{1,9})"
_COUNTS = rf"%WER \S+ \[ \d+ / {_N}, {_N} ins, {_N} del, {_N} sub \]"
_SUMMARY = re.compile(_COUNTS)
_UTTERANCE = re.compile(rf", {_COUNTS}\s*$")
_SCORED = re.compile(rf"Scored {_N} sentences, {_N} not present in hyp")
_BETWEEN_CELLS = " ; "
_OPS = {"=": "C", "S": "S", "D": "D", "I": "I"}


def is_speechbrain(file: File) -> bool:
    return file.has_line(rf"(?:.*, )?{_COUNTS}")


def read_speechbrain(file: File, context: ReadContext) -> Rows:
    rows: list[dict[str, Any]] = []
    summaries: list[tuple[int, dict[str, int]]] = []
    unspoken: list[dict[str, Any]] = []
    notes = []
    lines = file.lines()
    for number, line in lines:
        if match := _UTTERANCE.search(line):
            pairs = _pairs(file, number, [row for _, row in islice(lines, 3)])
            check_totals(file, number, _errors(match), count_ops(pairs))
            rows.append({"id": line[: match.start()], "alignment": pairs, LINE: number})
            if match[1] == "0":
                unspoken.append(rows[-1])
        elif match := _SUMMARY.match(line):
            summaries.append((number, _errors(match)))
        elif match := _SCORED.match(line):
            summaries.append((number, {"utterances": int(match[1])}))
            if int(match[2]):
                absent = counted(int(match[2]), "utterance")
                notes.append(f"{file.path} says that {absent} had no hypothesis.")
    if not rows:
        raise file.error("it holds totals but no alignments", "Give the texts, or the full report.")
    totals = count_ops(item for row in rows for item in row["alignment"]) | {
        "utterances": len(rows)
    }
    for number, stated in summaries:
        check_totals(file, number, stated, totals)
    # An empty reference may be printed as one blank token, which the summary does not count.
    for row in unspoken:
        hyp_words = (item["hyp"] for item in row["alignment"])
        row["alignment"] = [pair("I", None, word) for word in hyp_words if word and word.strip()]
    return Rows(rows, tuple(notes), scored_by="SpeechBrain")


def _errors(match: re.Match[str]) -> dict[str, int]:
    return dict(zip("IDS", map(int, match.groups()[1:]), strict=True))


def _pairs(file: File, number: int, rows: Sequence[str]) -> list[AlignedStep]:
    """Cut the rows where the row of operations has its cells: a token can be `;` or a blank."""
    refs, ops, hyps = [*rows, "", "", ""][:3]
    cells = ops.split(_BETWEEN_CELLS) if ops.strip() else []
    if any(cell.strip() not in _OPS for cell in cells) or (cells and len(rows) < 3):
        cause = "three rows of alignment should follow this line"
        raise file.error(cause, "Use the file that SpeechBrain wrote.", number)
    starts = [0, *accumulate(len(cell) + len(_BETWEEN_CELLS) for cell in cells)]
    ends = [*(start - len(_BETWEEN_CELLS) for start in starts[1:-1]), None]
    pairs = []
    for cell, start, end in zip(cells, starts, ends, strict=False):
        if end is not None and {refs[end + 1 : end + 2], hyps[end + 1 : end + 2]} != {";"}:
            cause = "the three rows after this line are not in columns"
            raise file.error(cause, "Use the file that SpeechBrain wrote.", number)
        ref, hyp = (row[start:end].strip(" ") or " " for row in (refs, hyps))
        pairs.append(pair(_OPS[cell.strip()], ref, hyp))
    return pairs
