"""Put corrected references in place, with the turns and elements that point into them."""

from collections.abc import Callable, Iterator
from itertools import accumulate

import polars as pl
import regex
from rapidfuzz.distance import Indel

from typer_app.intake.review_sheet import Decisions
from typer_app.readers.elements import mark_elements
from typer_app.readers.schema import ReadOptions, Transcripts
from typer_app.store import Row
from typer_app.unspaced import UNSPACED
from typer_app.wording import quoted

_PIECE = regex.compile(rf"[\w--[{UNSPACED}]]+|.", regex.V1 | regex.DOTALL)


def revised_utterances(utterances: pl.DataFrame, decided: Decisions) -> pl.DataFrame:
    """Drop the excluded utterances and correct the others. Note what that does to elements."""
    is_excluded = pl.col("id").is_in(decided.excluded)
    kept = _with_ignored(utterances.filter(~is_excluded), utterances.filter(is_excluded))
    if not decided.corrected:
        return kept
    changed = kept.filter(pl.col("id").is_in(list(decided.corrected)))
    changed = changed.select("id", "reference", "turns", "elements")
    rows = [
        _corrected(row, decided.corrected[row["id"]], decided.notes)
        for row in changed.iter_rows(named=True)
    ]
    source = Transcripts(pl.DataFrame(rows, changed.schema), "the sheet", "table")
    marked = mark_elements(source, [], ReadOptions()).frame
    return kept.update(marked, on="id", include_nulls=True, maintain_order="left")


def _with_ignored(kept: pl.DataFrame, excluded: pl.DataFrame) -> pl.DataFrame:
    """Mark the excluded times as ignored, so that a run on the whole recording is not blamed."""
    timed = excluded.drop_nulls(["recording", "start", "end"])
    gained: dict[str, list[Row]] = {}
    for row in timed.iter_rows(named=True):
        beside = kept.filter(
            pl.col("recording") == row["recording"], pl.col("channel").eq_missing(row["channel"])
        ).drop_nulls("start")
        if beside.height:
            nearest = beside.row((beside["start"] - row["start"]).abs().arg_min() or 0, named=True)
            times = {"start_time": row["start"], "end_time": row["end"]}
            ignored = gained.setdefault(nearest["id"], nearest["ignored"] or [])
            ignored += [*(row["ignored"] or []), times]
    schema = kept.select("id", "ignored").schema
    return kept.update(pl.DataFrame([*gained.items()], schema, orient="row"), on="id")


def _corrected(row: Row, text: str, notes: list[str]) -> Row:
    moved = _mover(row["reference"], text)
    turns = row["turns"] and [
        turn | {"start": moved(turn["start"], False)} for turn in row["turns"]
    ]
    elements = row["elements"] and list(_elements(row, text, moved, notes))
    return row | {"reference": text, "turns": turns, "elements": elements or None}


def _elements(
    row: Row, text: str, moved: Callable[[int, bool], int], notes: list[str]
) -> Iterator[Row]:
    """Give the elements that the corrected text still has, at their new offsets."""
    old, seen = row["reference"], []
    back = _mover(text, old)
    for element in row["elements"]:
        name = f"In {quoted(row['id'])}, the {element['type']} {quoted(element['text'])}"
        if element["start"] is None:
            seen.append(wanted := element["text"].casefold())
            if text.casefold().count(wanted) >= min(
                seen.count(wanted), old.casefold().count(wanted)
            ):
                yield element
                continue
        else:
            start, end = moved(element["start"], False), moved(element["end"], True)
            if text[start:end] == old[element["start"] : element["end"]]:
                yield element | {"start": start, "end": end}
                continue
            # Where the words around it changed too, nothing says which of the new ones it is.
            alone = (back(start, False), back(end, True)) == (element["start"], element["end"])
            if alone and (now := text[start:end].strip()):
                notes.append(f"{name} is now {quoted(now)}.")
                yield element | {"text": now, "variants": [], "start": start, "end": end}
                continue
        notes.append(f"{name} is gone. To mark an element, write [its words](type).")


def _mover(old: str, new: str) -> Callable[[int, bool], int]:
    """Make a function that moves a start or an end from the old text to the new one."""
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    old_at, new_at = ([0, *accumulate(map(len, pieces))] for pieces in (before, after))
    same = [
        (old_at[block.a], old_at[block.a + block.size], new_at[block.b])
        for block in Indel.editops(before, after).as_matching_blocks()
    ]

    def moved(offset: int, is_end: bool) -> int:
        """Take changed text whole: a start goes to where it begins, an end to where it ends."""
        if offset == 0 and not is_end:
            return 0
        reached = 0
        for start, end, new_start in same:
            is_inside = start < offset <= end if is_end else start <= offset < end
            if is_inside:
                return new_start + offset - start
            if offset <= start:
                return new_start if is_end else reached
            reached = new_start + end - start
        return len(new)

    return moved
