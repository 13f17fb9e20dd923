"""Match a listener's sheet against a system's transcripts, and store the result."""

import datetime
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake.revisions import fingerprint
from typer_app.languages import canonical_language
from typer_app.measures.elements.spot_check import check_spots, transcripts_by_call
from typer_app.readers import read
from typer_app.readers.shape import ReadOptions
from typer_app.readers.spot_sheet import read_sheet, write_empty_sheet
from typer_app.store import Row, Store, removal
from typer_app.text.normalizer import Normalizer


def write_template(sheet: Path, transcripts: list[Path | pl.DataFrame]) -> None:
    frame = read(transcripts, "run", ReadOptions()).frame if transcripts else None
    if frame is not None and {"id", "recording"} <= set(frame.columns):
        frame = frame.with_columns(id=pl.coalesce("recording", "id"))
    write_empty_sheet(sheet, [] if frame is None else transcripts_by_call(frame)["id"])


def match_sheet(
    sheet: Path,
    transcripts: list[Path | pl.DataFrame],
    options: ReadOptions,
    normalizer: Normalizer,
    language: str | None,
) -> pl.DataFrame:
    listed = read_sheet(sheet, ReadOptions(encoding=options.encoding))
    heard = read(transcripts, "run", options).frame
    return check_spots(listed, heard, normalizer, canonical_language(language or "und"))


def store_spot_check(store: Store, header: Row, items: pl.DataFrame, *, replace: bool) -> int:
    header = header | {"date": header["date"] or datetime.date.today()}
    header["fingerprint"] = fingerprint(items)
    earlier = store.row(
        "from base.spot_checks where system = ? and version = ? and date = ?",
        [header[key] for key in ("system", "version", "date")],
    )
    if earlier and not replace:
        if earlier["fingerprint"] == header["fingerprint"]:
            return int(earlier["spot_check_id"])
        raise ScorecardError(
            f"A spot check of {header['system']}@{header['version']} on {header['date']} is "
            "already stored, with other content.",
            "Add --replace to overwrite it, or give this one its own --date.",
        )
    if earlier:
        removal.remove_spot_check(store, earlier["spot_check_id"])
    new_id = store.next_id()
    store.insert("spot_checks", spot_check_id=new_id, **header)
    store.append("spot_check_items", items.with_row_index("position"), spot_check_id=new_id)
    return new_id
