"""Keep an old file from bringing a forgotten person's words back."""

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers import Paired
from typer_app.store.forgetting import Kind, digest, words_digest
from typer_app.wording import listed

Digests = set[tuple[Kind, str]]


def is_forgotten(frame: pl.DataFrame, digests: Digests) -> pl.Series:
    """An id alone says nothing of whose words these are, since a later file may use it again."""
    if not digests:
        return pl.repeat(False, frame.height, eager=True)
    speakers = _speakers(frame)
    gone = _labels(speakers.explode(), "speaker", digests)
    texts = zip(frame["id"], frame["reference"], strict=True)
    theirs = pl.Series([("words", words_digest(*text)) in digests for text in texts])
    theirs |= speakers.list.eval(pl.element().is_in(gone)).list.any()
    # Format 1 kept only ids. They count where no one else is named and they are no row number.
    old_ids = [each for each in _labels(frame["id"], "utterance", digests) if not each.isdecimal()]
    theirs |= frame["id"].is_in(old_ids) & (speakers.list.len() == 0)
    return theirs


def check_recordings(paired: Paired, forgotten: pl.Series, digests: Digests) -> None:
    """Without their segments, a person's words cannot be told from the rest of a recording."""
    frame = paired.source.frame
    if "recording" not in frame:
        return
    heard = frame.drop_nulls("hypothesis")["recording"]
    if paired.recordings is not None:
        heard = pl.concat([heard, paired.recordings["recording"]])
    unmarked = set(_labels(heard, "recording", digests)) - set(frame["recording"].filter(forgotten))
    if unmarked:
        raise ScorecardError(
            f"a forgotten speaker is heard in {listed(sorted(unmarked), 3)}, and the references no "
            "longer say where",
            "Give the original references with --reference, so that their part is left out, or "
            "leave out these recordings.",
            path=paired.source.name,
        )


def _labels(column: pl.Series, kind: Kind, digests: Digests) -> list[str]:
    """Those that are forgotten."""
    return [label for label in column.drop_nulls().unique() if (kind, digest(label)) in digests]


def _speakers(frame: pl.DataFrame) -> pl.Series:
    """Everyone who speaks in each row."""
    named = [
        pl.col("speaker") if "speaker" in frame else pl.repeat(None, pl.len(), dtype=pl.String)
    ]
    if "turns" in frame:
        named.append(pl.col("turns").list.eval(pl.element().struct.field("speaker")).fill_null([]))
    return frame.select(pl.concat_list(named).list.drop_nulls()).to_series()
