"""Decisive elements as users mark them: inline, in a column, or in a side file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.ids import with_ids_of
from typer_app.readers.rows import LINE, first_row, placed, row_error
from typer_app.readers.schema import ELEMENT, Input, ReadOptions, Transcripts
from typer_app.readers.tables.elements import read_element_rows
from typer_app.readers.tables.frames import FRAME_NAME
from typer_app.wording import listed, quoted

ID_HEADERS = ("id", "utterance_id", "utt_id", "utterance", "audio_filepath", "path", "file", "call")
MAX_NESTING = 50

_BRACKET = re.compile(r"\[|\](?P<begun>\((?:\s*(?P<type>[^\s()\[\]][^()\[\]]*)\))?)?")


def mark_elements(
    source: Transcripts, side_files: Sequence[Input], options: ReadOptions
) -> Transcripts:
    """Move inline markup out of the references, and add the elements of the side files."""
    frame = source.frame
    marked = frame["reference"].str.contains("](", literal=True)
    if not (side_files or marked.any()):
        return source
    if "elements" not in frame.columns:
        frame = frame.with_columns(elements=pl.lit(None, pl.List(ELEMENT)))
    if marked.any():
        changed = frame.select("id", "reference", "elements", pl.col("^turns$")).filter(marked)
        stripped = [_strip_markup(row, source.name) for row in changed.iter_rows(named=True)]
        frame = frame.update(pl.DataFrame(stripped, changed.schema), on="id")
    for given in side_files:
        side = _read_side_file(given, frame["id"], options)
        frame = frame.join(side, on="id", how="left", maintain_order="left")
        both = pl.concat_list(pl.col("elements", "listed").fill_null([]))
        frame = frame.with_columns(elements=both).drop("listed")
    return replace(source, frame=frame)


def _read_side_file(given: Input, ids: pl.Series, options: ReadOptions) -> pl.DataFrame:
    """Give one row per utterance: its `id`, and the elements `listed` for it."""
    rows = read_element_rows(given, options, "id", ID_HEADERS).drop_nulls("text")
    places = rows.select("id", pl.col("line").alias(LINE)).unique(
        "id", keep="first", maintain_order=True
    )
    name = FRAME_NAME if isinstance(given, pl.DataFrame) else str(given)
    matched = with_ids_of(Transcripts(placed(places, name), name, "table"), ids).frame
    if stray := first_row(matched, ~pl.col("id").is_in(ids.implode())):
        remedy = f"Use the ids of the references, such as {listed(ids.head(3).to_list())}."
        raise row_error(stray, f"there is no utterance {quoted(stray['id'])}", remedy)
    offset = pl.lit(None, pl.Int64)
    element = pl.struct("type", "text", "variants", start=offset, end=offset)
    rows = rows.with_columns(pl.col("id").replace_strict(places["id"], matched["id"]))
    return rows.group_by("id").agg(listed=element)


def _strip_markup(row: dict[str, Any], source: str) -> dict[str, Any]:
    """Delete the markup and nothing else, so that a word with markup inside stays one word."""
    text = row["reference"]
    marks = list(_marks(text, row["id"], source))
    cuts = sorted(cut for start, end in marks for cut in ((start, start + 1), end.span()))
    starts, stops = [start for start, _ in cuts], [stop for _, stop in cuts]
    plain = "".join(text[a:b] for a, b in zip([0, *stops], [*starts, len(text)], strict=True))
    removed = [0, *accumulate(stop - start for start, stop in cuts)]

    def moved(item: dict[str, Any]) -> dict[str, Any]:
        offsets = {key: item[key] for key in ("start", "end") if item.get(key) is not None}
        return item | {key: at - removed[bisect_right(stops, at)] for key, at in offsets.items()}

    inline = [
        moved({"type": end["type"].strip(), "variants": [], "start": start, "end": end.start()})
        for start, end in marks
    ]
    for element in inline:
        element["text"] = " ".join(plain[element["start"] : element["end"]].split())
    return row | {
        "reference": plain,
        "elements": inline + list(map(moved, row["elements"] or [])),
        "turns": row.get("turns") and list(map(moved, row["turns"])),
    }


def _marks(text: str, utterance: str, source: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield the offset of each element's `[`, and its `](type)`."""
    opened: list[int] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "[":
            opened.append(bracket.start())
        elif not bracket["begun"]:  # the end of a tag such as [noise]
            del opened[-1:]
        elif not (opened and opened[-1] + 1 < bracket.start() and bracket["type"]):
            near = text[max(bracket.start() - 30, 0) : bracket.start() + 20]
            cause = (
                f"utterance {quoted(utterance)} has incomplete element markup near {quoted(near)}"
            )
            raise ScorecardError(cause, "Mark an element as [Lina Amrani](name).", path=source)
        elif len(opened) > MAX_NESTING:
            cause = f"utterance {quoted(utterance)} nests brackets more than {MAX_NESTING} deep"
            raise ScorecardError(cause, "Close each [ that it opens.", path=source)
        else:
            yield opened.pop(), bracket
