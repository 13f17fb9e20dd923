"""Which attributes are the test set's, and which are a run's own."""

from collections.abc import Sequence

import polars as pl

from typer_app.readers.schema import ATTRIBUTE_PREFIX
from typer_app.store.test_sets import ATTRIBUTES

# Slices by `duration` are the built-in buckets, so a column of that name needs another.
RENAMED = {f"{ATTRIBUTE_PREFIX}duration": f"{ATTRIBUTE_PREFIX}duration column"}
LANGUAGES = ("reference_language", "speaker_language")


def columns(frame: pl.DataFrame) -> list[str]:
    """List a frame's attribute columns, with their prefix."""
    return [column for column in frame.columns if column.startswith(ATTRIBUTE_PREFIX)]


def names(frame: pl.DataFrame) -> list[str]:
    """List a frame's attributes under the names that the user knows."""
    return [column.removeprefix(ATTRIBUTE_PREFIX) for column in columns(frame)]


def of(rows: pl.DataFrame) -> pl.DataFrame:
    """Turn a frame's attribute columns into one row for each position and attribute."""
    parts = [
        rows.select("position", name=pl.lit(name.removeprefix(ATTRIBUTE_PREFIX)), value=rows[name])
        for name in sorted([*columns(rows), *(name for name in LANGUAGES if name in rows)])
        if rows[name].null_count() < rows.height
    ]
    return pl.concat([pl.DataFrame(schema=ATTRIBUTES), *parts])


def not_shared(given: pl.DataFrame, shared: pl.DataFrame) -> pl.DataFrame:
    """Keep the run's attributes that the test set lacks or has otherwise, such as a confidence.

    Another spelling of the test set's value is that value, so it moves no row out of its slice.
    """
    if given.equals(shared):
        return given.clear()
    value, shared_value = pl.col("value"), pl.col("value_shared")
    both = given.join(shared, ["position", "name"], "left", suffix="_shared", maintain_order="left")
    both = both.with_columns(
        value=pl.when(_folded(value) == _folded(shared_value)).then(shared_value).otherwise(value)
    )
    differing = both.filter(value.is_not_null() & value.ne_missing(shared_value))["name"].unique()
    return both.filter(pl.col("name").is_in(differing.implode())).select(ATTRIBUTES.names())


def agreed(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Give the first of several systems' frames, with only the attributes on which they agree."""
    first = frames[0]
    for column in columns(first) if len(frames) > 1 else ():
        values = pl.DataFrame({str(at): frame[column] for at, frame in enumerate(frames)})
        stated = values.select(pl.coalesce(pl.all())).to_series().alias(column)
        varies = values.select(pl.any_horizontal(_folded(pl.all()) != _folded(pl.lit(stated))))
        first = first.drop(column) if varies.to_series().any() else first.with_columns(stated)
    return first


def _folded(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(r"[\s_]+", " ")
