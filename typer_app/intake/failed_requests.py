"""Keep the fact that a request failed, and never the error's text, which may hold a key."""

import polars as pl

from typer_app.intake import attributes
from typer_app.readers.error_text import failed_requests, is_error_message
from typer_app.readers.schema import ATTRIBUTE_PREFIX
from typer_app.store import Store, erasing, runs, test_sets

FAILED_LABEL = "failed request"  # in place of an error that an attribute held
_FAILED = pl.col("failed")
_ERROR_HEADER = (
    r"^(?:\w+[ _.-])?(?:err|error|erreur|exception|traceback|stderr)"
    r"(?:[ _.-]?(?:message|msg|text|details?|reason))?$"
)
_SENTENCE = r"\pL\S*\s+\S+\s+\S"  # three words; fewer are a category, such as "rate limit"


def without_error_text(rows: pl.DataFrame) -> pl.DataFrame:
    """Empty each hypothesis that is an error, and mark it in the column `failed`."""
    rows = _emptied(rows, failed_requests(rows["hypothesis"], rows["reference"]))
    return rows.with_columns(_without_errors(rows, name) for name in attributes.columns(rows))


def without_failed_recordings(
    rows: pl.DataFrame, recordings: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Empty each whole recording's text that is an error, and mark all its segments in `rows`."""
    name = pl.coalesce(column for column in ("recording", "id") if column in rows)
    whole = rows.group_by(name.alias("recording")).agg(pl.col("reference").str.join(" "))
    references = recordings.join(whole, "recording", "left", maintain_order="left")["reference"]
    failed = failed_requests(recordings["hypothesis"], references)
    if not failed.any():
        return rows, recordings
    is_lost = pl.lit(False)
    for recording, channel in recordings.filter(failed).select("recording", "channel").iter_rows():
        is_in_it = name == recording
        is_lost |= is_in_it if channel is None else is_in_it & (pl.col("channel") == channel)
    marked = _emptied(rows, rows.select(is_lost.fill_null(False)).to_series())
    return marked, _emptied(recordings, failed).drop("failed")


def erase_stored_error_text(store: Store) -> None:
    """Mark the failed requests that an earlier release scored as speech, and erase their text."""
    for run in runs.stored_runs(store):
        if run.is_human:
            continue
        utterances = test_sets.load(store, run.test_set_id).utterances
        rows = runs.load_hypotheses(store, run.run_id).join(
            utterances.select("position", "reference", "recording"),
            "position",
            maintain_order="left",
        )
        failed = failed_requests(rows["hypothesis"], rows["reference"])
        if positions := [*rows.filter(failed)["position"], *_in_failed_recordings(rows)]:
            erasing.erase_hypotheses(store, run, positions)
    if errors := _errors_among(erasing.attribute_values(store)):
        erasing.replace_attribute_values(store, errors, FAILED_LABEL)


def _in_failed_recordings(rows: pl.DataFrame) -> list[int]:
    """Find the segments among which the words of one error were shared out."""
    text = pl.col("hypothesis")
    whole = (
        rows.drop_nulls(["recording", "hypothesis"])
        .group_by("recording")
        .agg("position", text.str.join(" "), pl.col("reference").str.join(" "))
        # A transcript that merely starts with a failed segment is about as long as its reference.
        .filter(3 * text.str.len_chars() < pl.col("reference").str.len_chars())
    )
    failed = whole.filter(failed_requests(whole["hypothesis"], whole["reference"]))
    return [position for positions in failed["position"] for position in positions]


def _without_errors(rows: pl.DataFrame, column: str) -> pl.Series:
    is_blank = pl.col("hypothesis").fill_null("").str.strip_chars() == ""
    labels = rows.select(is_blank=is_blank).with_columns(value=rows[column]).unique()
    errors = _errors_among(labels.with_columns(name=pl.lit(column.removeprefix(ATTRIBUTE_PREFIX))))
    return rows[column].replace(errors, FAILED_LABEL) if errors else rows[column]


def _errors_among(labels: pl.DataFrame) -> list[str]:
    """Pick the errors among attributes' `value`s, given each `name` and whether its row `is_blank`.

    Beside no transcript, a sentence under a header such as `error` is one, whatever it says.
    """
    value = pl.col("value")
    explains_blank = pl.col("is_blank") & pl.col("name").str.contains(_ERROR_HEADER)
    is_error = is_error_message(value) | (explains_blank & value.str.contains(_SENTENCE))
    return labels.filter(is_error)["value"].unique().to_list()


def _emptied(rows: pl.DataFrame, failed: pl.Series) -> pl.DataFrame:
    """Add the column only if a request failed, so that other runs keep their fingerprints."""
    if not failed.any():
        return rows
    is_failed = pl.lit(failed) | _FAILED if "failed" in rows else pl.lit(failed)
    rows = rows.with_columns(failed=pl.when(is_failed).then(True))
    blanks = {"hypothesis": pl.lit(""), "hypothesis_turns": pl.lit(None)}
    if "alignment" in rows:
        ref = pl.element().struct.field("ref")
        deleted = pl.struct(op=pl.lit("D"), ref=ref, hyp=pl.lit(None, pl.String))
        pairs = pl.col("alignment").list.filter(ref.is_not_null())
        blanks["alignment"] = pairs.list.eval(deleted)
    return rows.with_columns(
        pl.when(_FAILED).then(blank).otherwise(name).alias(name)
        for name, blank in blanks.items()
        if name in rows
    )
