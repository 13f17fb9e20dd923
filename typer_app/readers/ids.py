"""Matching the ids of two files that name the same utterances a little differently."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.headers import column_option
from typer_app.readers.rows import FILE, LINE, noted, row_error
from typer_app.readers.schema import ATTRIBUTE_PREFIX, AUDIO_EXTENSIONS, Transcripts
from typer_app.wording import counted, listed, quoted

_EXTENSION = rf"\.(?:{AUDIO_EXTENSIONS}|txt|json|nlp|srt|vtt|eaf|textgrid)$"
_STEM = pl.col("id").str.normalize("NFC").str.to_lowercase().str.replace(_EXTENSION, "")
_BASE_NAME = _STEM.str.replace(r"^.*[/\\]", "")
# A spreadsheet turns 007 into 7, and a data frame 7 into 7.0.
_NUMBER = _BASE_NAME.str.replace(r"^0*([0-9]+)(?:\.0)?$", "${1}")


def with_ids_of(source: Transcripts, ids: pl.Series, key: str = "id") -> Transcripts:
    """Respell each key that differs from just one of `ids` by case, extension, folder or zeros."""
    if source.frame[key].equals(ids):
        return source
    places = [name for name in (FILE, LINE) if name in source.frame]
    given = source.frame.select(*places, id=key).unique("id", keep="first", maintain_order=True)
    known = ids.unique(maintain_order=True).to_frame("id")
    changes: dict[str, str] = {}
    for loose in (_STEM, _BASE_NAME, _NUMBER):
        strays = given.join(known, on="id", how="anti", maintain_order="left")
        if strays.is_empty():
            break
        unclaimed = known.join(given, on="id", how="anti").select(key=loose, match="id")
        pairs = strays.with_columns(key=loose).join(unclaimed, "key", maintain_order="left_right")
        _refuse_ambiguity(pairs)
        matches = dict(pairs.select("id", "match").iter_rows())
        given = given.with_columns(pl.col("id").replace(matches))
        changes |= matches
    if not changes:
        return source
    old, new = next(iter(changes.items()))
    note = (
        f"{source.name}: matched {counted(len(changes), 'id')} without regard to case, extension, "
        f"folder or leading zeros, such as {quoted(old)} with {quoted(new)}."
    )
    return noted(
        replace(source, frame=source.frame.with_columns(pl.col(key).replace(changes))), note
    )


def base_names(ids: pl.Series) -> pl.Series:
    """Strip each id of its folder, extension and case."""
    return ids.to_frame("id").select(_BASE_NAME).to_series()


def count_alike(names: pl.Series, others: pl.Series) -> int:
    """Count the distinct names that are among the others, in any spelling."""
    first, second = (side.unique().to_frame("id").select(_NUMBER)["id"] for side in (names, others))
    return int(first.is_in(second.drop_nulls().implode()).sum())


def without_speaker_prefixes(run: Transcripts, others: Sequence[Transcripts]) -> Transcripts:
    """Cut ESPnet's `speaker-utterance` ids to the `utterance` of its data folder."""
    for other in others:
        if run.scored_by == "sclite" and "id" in other.frame and "speaker" in other.frame:
            prefixed = (other.frame["speaker"] + "-" + other.frame["id"]).str.to_lowercase()
            plain = dict(zip(prefixed, other.frame["id"], strict=True))
            ids = run.frame["id"].str.to_lowercase().replace_strict(plain, default=None)
            if ids.null_count() == 0:
                return replace(run, frame=run.frame.with_columns(ids))
    return run


def check_same_order(source: Transcripts, base: Transcripts) -> None:
    """Refuse rows that pair by position but hold the same names in another order."""
    for in_source, in_base in product(_names(source), _names(base)):
        if (
            (in_source.name == in_base.name or "id" in (in_source.name, in_base.name))
            and not in_source.equals(in_base)
            and in_source.n_unique() == len(in_source)
            and in_source.sort().equals(in_base.sort())
        ):
            header = (in_base if in_source.name == "id" else in_source).name.removeprefix(
                ATTRIBUTE_PREFIX
            )
            raise ScorecardError(
                f"its rows are in another order than those of {base.name}, going by the column "
                f"{quoted(header)}",
                f"Pair them by that column with {column_option('id', [header])}.",
                path=source.name,
            )


def _names(source: Transcripts) -> list[pl.Series]:
    return [
        column
        for column in source.frame
        if column.name == "id" or column.name.startswith(ATTRIBUTE_PREFIX)
    ]


def _refuse_ambiguity(pairs: pl.DataFrame) -> None:
    doubtful = pairs.filter(pl.col("key").is_duplicated())
    if not doubtful.is_empty():
        row = doubtful.row(0, named=True)
        alike = doubtful.filter(pl.col("key") == row["key"])
        ids = pl.concat([alike["id"], alike["match"]]).unique(maintain_order=True).to_list()
        raise row_error(
            row,
            f"the ids {listed(ids)} differ only by case, extension, folder or zeros, so they do "
            "not match one to one",
            "Write the ids the same way in both files.",
        )
