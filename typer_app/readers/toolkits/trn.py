"""NIST trn transcripts: `the red kite (ann-001)`."""

import re
from typing import Any

from typer_app.readers.files import File
from typer_app.readers.nist_text import content_lines, transcript
from typer_app.readers.rows import LINE, ReadContext, Rows

_SPHINX_SCORE = re.compile(r" +-\d+$")


def is_trn(file: File) -> bool:
    return file.suffix == ".trn" or file.mostly(r"(?:^|\s)\([^\s()]+(?: -\d+)?\)\s*$")


def read_trn(file: File, context: ReadContext) -> Rows:
    rows: list[dict[str, Any]] = []
    for number, line in content_lines(file):
        text, bracket, end = line.rstrip().rpartition("(")
        if not bracket or not end.endswith(")"):
            cause = "the line does not end with an id in brackets"
            raise file.error(cause, "Write each line as: the red kite (ann-001)", number)
        name = _SPHINX_SCORE.sub("", end[:-1].strip())
        rows.append({"id": name or None, context.text_role: transcript(text), LINE: number})
    speakers = [_speaker(row["id"] or "") for row in rows]
    # One prefix for all, as in utt_1 and utt_2, is not a speaker.
    if not all(speakers) or len(set(speakers)) < 2:
        return Rows(rows)
    rows = [row | {"speaker": speaker} for row, speaker in zip(rows, speakers, strict=True)]
    note = "As in sclite, the speaker of a trn line is its id up to the first - or _."
    return Rows(rows, notes=(note,))


def _speaker(utterance_id: str) -> str:
    speaker, mark, _ = utterance_id.partition("-" if "-" in utterance_id else "_")
    return speaker if mark else ""
