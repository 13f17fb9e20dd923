"""Kaldi's `per_utt` alignments: `ref`, `hyp`, `op` and `#csid` rows for each utterance."""

import re
from itertools import groupby
from typing import Any

from typer_app.readers.files import File, fields
from typer_app.readers.rows import LINE, ReadContext, Rows
from typer_app.readers.scored.pairs import check_totals, count_ops, pair
from typer_app.wording import quoted

_KINDS = ("ref", "hyp", "op", "#csid")
_REMEDY = "Use the per_utt file as Kaldi wrote it, with its ref, hyp and op rows."


def is_per_utt(file: File) -> bool:
    return file.has_line(r"\S+ +#csid \d") or all(
        file.has_line(rf"\S+\s+{row}") for row in (r"ref\b", r"hyp\b", r"op[\sCSDI]*$")
    )


def read_per_utt(file: File, context: ReadContext) -> Rows:
    lines = ((number, fields(line)) for number, line in file.filled_lines())
    rows = [
        _row(file, utterance_id, list(group))
        for utterance_id, group in groupby(lines, key=lambda line: line[1][0])
    ]
    return Rows(rows, scored_by="Kaldi")


def _row(file: File, utterance_id: str, lines: list[tuple[int, list[str]]]) -> dict[str, Any]:
    cells: dict[str, list[str]] = {}
    for number, (_, *rest) in lines:
        if not rest or rest[0] not in _KINDS or rest[0] in cells:
            raise file.error("the row is repeated or of no known kind", _REMEDY, number)
        cells[rest[0]] = rest[1:]
    first, last = lines[0][0], lines[-1][0]
    try:
        pairs = [pair(*step) for step in zip(cells["op"], cells["ref"], cells["hyp"], strict=True)]
    except (KeyError, ValueError):
        cause = f"{quoted(utterance_id)} lacks a ref, hyp or op row, or their lengths differ"
        raise file.error(cause, _REMEDY, first) from None
    if not set(cells["op"]) <= set("CSDI"):
        raise file.error("an operation is not C, S, D or I", _REMEDY, first)
    if "#csid" in cells:
        if not re.fullmatch(r"(?:\d{1,9} ){3}\d{1,9}", " ".join(cells["#csid"])):
            raise file.error("the #csid row does not hold four counts", _REMEDY, last)
        stated = dict(zip("CSID", map(int, cells["#csid"]), strict=True))
        check_totals(file, last, stated, count_ops(pairs))
    return {"id": utterance_id, "alignment": pairs, LINE: first}
