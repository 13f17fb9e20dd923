"""What evaluation scripts save: Hugging Face's numbered logs and lmms-eval's samples."""

from collections.abc import Iterable
from dataclasses import replace

from typer_app.readers.files import File
from typer_app.readers.rows import LINE, ReadContext, Rows
from typer_app.readers.tables.text_table import TextTable

_MOST_LINES_A_ROW = 3


def is_hf_log(file: File) -> bool:
    """Recognise rows that each follow their number, from 0, on a line of its own."""
    rows = _numbered_rows(enumerate(file.head, 1))
    is_telling = len(rows) > 1 or (bool(rows) and file.name.startswith("log_"))
    return is_telling and sum(map(bool, file.head)) <= _MOST_LINES_A_ROW * len(rows)


def read_hf_log(file: File, context: ReadContext) -> Rows:
    """Read the rows without ids: theirs start at 0, and those of a stored test set may at 1."""
    rows = _numbered_rows(file.lines())
    return Rows(
        [{context.text_role: " ".join(filter(None, texts)), LINE: at} for at, texts in rows]
    )


def _numbered_rows(lines: Iterable[tuple[int, str]]) -> list[tuple[int, list[str]]]:
    """Give each row's line and texts. The line after a number is text, even if it is a number."""
    rows: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line.strip() == str(len(rows)) and (not rows or rows[-1][1]):
            rows.append((number, []))
        elif rows:
            rows[-1][1].append(line.strip())
        elif line.strip():
            break
    return rows


def is_lmms_eval(table: TextTable) -> bool:
    return {"doc_id", "target", "filtered_resps"} <= set(table.frame.columns)


def as_lmms_eval(table: TextTable) -> TextTable:
    """Keep the id and the two texts. The rest is the prompt, digests and the tool's own scores."""
    frame = table.frame.select("target", "filtered_resps", id="doc_id")
    return replace(table, frame=frame, format="lmms-eval")
