"""Count what a site publishes besides whole transcripts, from the files that it publishes."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping

from typer_app.publish import PASSAGE_INDEX
from typer_app.publish.masking import FRAGMENTS, IDS
from typer_app.readers.limits import MAX_LINE_BYTES
from typer_app.spreadsheet import as_typed

csv.field_size_limit(MAX_LINE_BYTES)

Tally = dict[str, list[str]]  # the different texts of each kind: fragments, ids and speakers
_KINDS = dict.fromkeys(FRAGMENTS, "fragments") | dict.fromkeys(IDS, "ids") | {"speaker": "speakers"}


def of_rows(rows: Iterable[Mapping[str, object]]) -> Tally:
    """Collect the fragments, ids and speakers that rows hold."""
    texts: dict[str, set[str]] = {kind: set() for kind in _KINDS.values()}
    for row in rows:
        for column in row.keys() & _KINDS.keys():
            if row[column]:
                texts[_KINDS[column]].add(str(row[column]))
    return {kind: sorted(of_kind) for kind, of_kind in texts.items()}


def of_files(files: Mapping[str, str]) -> Tally:
    """Read the downloads and the filters' indexes. Every table has a download, so all count."""
    return joined(of_rows(_rows(name, text)) for name, text in files.items())


def joined(tallies: Iterable[Tally]) -> Tally:
    texts: dict[str, set[str]] = {kind: set() for kind in _KINDS.values()}
    for tally in tallies:
        for kind, of_kind in tally.items():
            texts[kind].update(of_kind)
    return {kind: sorted(of_kind) for kind, of_kind in texts.items()}


def _rows(name: str, text: str) -> Iterator[dict[str, str]]:
    if name.endswith(".csv"):
        for row in csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")):
            yield {column: as_typed(cell) for column, cell in row.items() if column in _KINDS}
    elif name.endswith(f"/{PASSAGE_INDEX}"):
        yield from json.loads(text[text.index("(") + 1 : -1])
