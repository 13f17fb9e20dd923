"""A test set whose references are in two scripts, and an input that has only one of them."""

import polars as pl

from typer_app.languages import common_language
from typer_app.scoring.options import ScoringOptions
from typer_app.store.test_sets import TestSet
from typer_app.text.scripts import are_in_two_scripts

_OTHERS = "other_references"


def notes_on_scripts(frame: pl.DataFrame, options: ScoringOptions) -> list[str]:
    """Say how references in more than one script are used, if the input has such."""
    if _OTHERS not in frame or not options.normalizer.choices.own_script:
        return []
    rows = frame.drop_nulls(_OTHERS)
    if are_in_two_scripts(rows["reference"], rows[_OTHERS].list.last()):
        return ["The references are in more than one script. Each system is scored in its own."]
    return []


def with_stored_references(frame: pl.DataFrame, stored: TestSet) -> pl.DataFrame:
    """Take the test set's references, if the input has some of them with another script first."""
    kept = stored.utterances
    if kept[_OTHERS].null_count() == kept.height:
        return frame
    rows = frame.select("id").join(kept, "id", "left", maintain_order="left")
    if not are_in_two_scripts(frame["reference"], rows["reference"]):
        return frame
    if _texts(frame).list.set_difference(_texts(rows)).list.len().sum():
        return frame
    # Offsets would point into the other script's text.
    frame = frame.drop("turns", "elements", strict=False)
    frame = frame.with_columns(rows.select("reference", _OTHERS))
    if "language" not in frame:
        return frame
    tags = zip(frame["language"], rows["language"], strict=True)
    languages = [old if new and common_language([new, old]) else new for new, old in tags]
    return frame.with_columns(language=pl.Series(languages, dtype=pl.String))


def _texts(rows: pl.DataFrame) -> pl.Series:
    others = [pl.col(_OTHERS).fill_null([])] if _OTHERS in rows else []
    listed = pl.concat_list("reference", *others).list.eval(pl.element().str.strip_chars())
    return rows.select(listed).to_series()
