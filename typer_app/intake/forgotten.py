"""Keep an old file from bringing a forgotten person's words back."""

import polars as pl

from typer_app.store.forgetting import Kind, digest, words_digest

Digests = set[tuple[Kind, str]]


def without_forgotten(frame: pl.DataFrame, digests: Digests) -> pl.DataFrame:
    """An id alone says nothing of whose words these are, since a later file may use it again."""
    if not digests:
        return frame
    speakers = _speakers(frame)
    gone = labels(speakers.explode(), "speaker", digests)
    texts = zip(frame["id"], frame["reference"], strict=True)
    theirs = pl.Series([("words", words_digest(*text)) in digests for text in texts])
    theirs |= speakers.list.eval(pl.element().is_in(gone)).list.any()
    # Format 1 kept only ids. They count where no one else is named and they are no row number.
    old_ids = [each for each in labels(frame["id"], "utterance", digests) if not each.isdecimal()]
    theirs |= frame["id"].is_in(old_ids) & (speakers.list.len() == 0)
    return frame.filter(~theirs)


def labels(column: pl.Series, kind: Kind, digests: Digests) -> list[str]:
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
