"""Settle which test set revision a run belongs to."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.fingerprints import without_empty_columns
from typer_app.intake import attributes
from typer_app.intake.joining import left_join
from typer_app.intake.speaker_labels import gain_speakers
from typer_app.intake.two_scripts import with_stored_references
from typer_app.readers.schema import ATTRIBUTE_PREFIX, Transcripts
from typer_app.scoring.utterances import UTTERANCE_COLUMNS, as_utterances
from typer_app.store import Row
from typer_app.store.test_sets import TestSet
from typer_app.text.scripts import are_in_two_scripts
from typer_app.wording import counted, joined, quoted

_LABELS = ("language", "speaker", "recording", "duration", "reference_language", "speaker_language")
_SPANS = ("turns", "elements")  # they hold offsets into the reference
# No stored count depends on these, so a revision can gain them later.
_DETAILS = {
    "audio": "audio paths",
    "start": "times",
    "end": "times",
    "ignored": "times",
    "channel": "channels",
}


class OtherReferencesError(ScorecardError):
    """The input's references are not those of the test set."""


def as_transcripts(test_set: TestSet) -> Transcripts:
    """Give the stored utterances as references, for a run that brings no references."""
    frame = without_empty_columns(test_set.utterances.drop("position"))
    return Transcripts(frame, f"the test set {quoted(test_set.name)}", "stored")


def settle(
    source: Transcripts, name: str, stored: TestSet | None, *, revise: bool
) -> tuple[TestSet, list[str]]:
    """Give the revision to score on, and notes on what it gains and what it overrules."""
    frame = source.frame
    if stored is None:
        return _new(frame, name, 1, {}), []
    if not revise:
        frame = with_stored_references(frame, stored)
    stored, frame, about_speakers = gain_speakers(stored, frame)
    given = [column for column in UTTERANCE_COLUMNS if column in frame and column != "id"]
    both = left_join(
        frame.select("id", *given),
        stored.utterances.rename({column: f"{column}@stored" for column in given}),
        "id",
    )
    here, there = pl.col("reference"), pl.col("reference@stored")
    changed = here.str.strip_chars().ne_missing(there.str.strip_chars())
    differing = both.filter(here.ne_missing(there)).filter(changed)
    counts = {column: _differing(both, column).height for column in given if column in _LABELS}
    counts |= {column: _respanned(both, column) for column in given if column in _SPANS}
    relabelled = {column: count for column, count in counts.items() if count}
    others = _differing(both, "other_references") if "other_references" in given else both.clear()
    is_resized = frame.height != stored.utterances.height
    if revise and (differing.height or others.height or relabelled or is_resized):
        inherited = _inherited(frame, both.with_columns(changed=changed), stored)
        revision = _new(inherited, name, stored.revision + 1, stored.about)
        return revision, [f"This is revision {revision.revision} of the test set {quoted(name)}."]
    if differing.height or others.height:
        raise _refusal(differing, others, stored, source.name)
    notes = [
        f"The test set keeps its own {column}, though this input differs for "
        f"{counted(count, 'utterance')}. To take the new values add --revise, and --replace for a "
        "stored run."
        for column, count in relabelled.items()
    ]
    completed, about_details = _with_details(stored, both, given, overwrite=revise)
    return completed, about_speakers + notes + about_details


def described(test_set: TestSet, about: Mapping[str, str]) -> TestSet:
    """Give a test set its description, notice and the like, and mark those that are new."""
    new = {name: text for name, text in about.items() if text != test_set.about.get(name)}
    return replace(test_set, about={**test_set.about, **new}, unsaved=test_set.unsaved | set(new))


def _differing(both: pl.DataFrame, column: str) -> pl.DataFrame:
    """Keep the rows for which the input states a value, and not the stored one."""
    new = pl.col(column)
    is_stated = new != "und" if column == "language" else new.is_not_null()
    if both[column].dtype == pl.List:
        is_stated = new.list.len() > 0
    return both.filter(is_stated & new.ne_missing(pl.col(f"{column}@stored")))


def _respanned(both: pl.DataFrame, column: str) -> int:
    """Count the rows whose turns or elements lie elsewhere in the reference than is stored."""
    rows = _differing(both, column)
    return rows.height - (_retimed(rows).height if column == "turns" else 0)


def _retimed(rows: pl.DataFrame) -> pl.DataFrame:
    """Keep the rows whose turns differ only in their times, and not in who speaks."""

    def changes_of_speaker(turns: list[Row] | None) -> list[tuple[str | None, int]]:
        by_speaker = groupby(turns or (), lambda turn: turn["speaker"])
        changes = [(speaker, next(group)["start"]) for speaker, group in by_speaker]
        return changes if any(speaker for speaker, _ in changes) else []

    pairs = rows.select("turns", "turns@stored").iter_rows()
    alike = [changes_of_speaker(new) == changes_of_speaker(old) for new, old in pairs]
    return rows.filter(pl.Series(alike, dtype=pl.Boolean))


def _with_details(
    stored: TestSet, both: pl.DataFrame, given: list[str], *, overwrite: bool
) -> tuple[TestSet, list[str]]:
    """Fill the gaps in audio paths and times. Replace stored ones only with `overwrite`."""
    details = {
        name: label for name, label in (_DETAILS | {"turns": "times"}).items() if name in given
    }
    utterances, taken, kept = stored.utterances, set(), set()
    for column in details:
        rows, old = _differing(both, column), pl.col(f"{column}@stored")
        is_gap = old.is_null()
        if column == "turns":
            rows = _retimed(rows)
            times = old.list.eval(pl.element().struct.field("start_time"))
            is_gap |= times.list.drop_nulls().list.len() == 0
        new = rows if overwrite else rows.filter(is_gap)
        if new.height:
            new = new.select("position", column)
            utterances = utterances.update(new, on="position", maintain_order="left")
            taken.add(column)
        if new.height < rows.height:
            kept.add(column)

    def named(columns: set[str]) -> str:
        return joined(sorted({details[column] for column in columns}))

    notes = []
    if taken:
        notes.append(f"The test set takes this input's {named(taken)}. No rate changes.")
    if kept:
        notes.append(
            f"The test set keeps its own {named(kept)}. To take this input's, add --revise."
        )
    return replace(stored, utterances=utterances, unsaved=stored.unsaved | taken), notes


def _inherited(frame: pl.DataFrame, both: pl.DataFrame, stored: TestSet) -> pl.DataFrame:
    """Add the stored columns that the input lacks. Offsets carry over only for unchanged text."""
    kept = [
        pl.when(~pl.col("changed")).then(column) if column in _SPANS else pl.col(column)
        for column in UTTERANCE_COLUMNS
        if column not in frame
    ]
    frame = frame.with_columns(both.select(kept))
    for (name,), values in stored.attributes.partition_by("name", as_dict=True).items():
        column = f"{ATTRIBUTE_PREFIX}{name}"
        if column not in frame and name not in attributes.LANGUAGES:
            placed = both.select("position").join(values, "position", "left", maintain_order="left")
            frame = frame.with_columns(placed["value"].alias(column))
    return frame


def _new(frame: pl.DataFrame, name: str, revision: int, about: Mapping[str, str | None]) -> TestSet:
    rows = as_utterances(frame)
    utterances = rows.select("position", *UTTERANCE_COLUMNS)
    return TestSet(None, name, revision, utterances, attributes.of(rows), about)


def _refusal(
    texts: pl.DataFrame, others: pl.DataFrame, stored: TestSet, source: str
) -> OtherReferencesError:
    rows = texts if texts.height else others
    first = rows.row(0, named=True)
    if not texts.height:
        shown = ", whose further references are not the stored ones."
    elif first["reference@stored"] is None:
        shown = ", which the test set lacks."
    else:
        shown = _side_by_side(first["reference"], first["reference@stored"])
    remedy = (
        "Use another --test-set name, or add --revise to make a new revision; earlier scorecards "
        "keep theirs. To score against the stored references, add --column reference=-. For "
        "another tool's alignment, give the raw references with --reference."
    )
    if stored.revision > 1:
        remedy = (
            f"The test set was revised, and this input may be older than revision "
            f"{stored.revision}. To score against the stored references, add --column reference=- "
            "and leave out --reference. Add --revise only if this input's references are to take "
            "the place of the corrected ones."
        )
    if are_in_two_scripts(texts["reference"], texts["reference@stored"]):
        remedy = (
            "These references are in another script. To hold both, give two --reference files with "
            "the same ids and add --revise, then ingest the earlier runs again with --replace. To "
            "score against the stored ones, add --column reference=- and leave out --reference."
        )
    return OtherReferencesError(
        f"{counted(rows.height, 'reference differs', 'references differ')} from the test set "
        f"{quoted(stored.name)}. The first is utterance {quoted(first['id'])}{shown}",
        remedy,
        path=source,
    )


def _side_by_side(here: str, stored: str) -> str:
    shorter = min(len(here), len(stored))
    start = max(0, next((at for at in range(shorter) if here[at] != stored[at]), shorter) - 25)
    dots = "…" if start else ""
    shown = f":\n  stored: {quoted(dots + stored[start:])}\n  here:   {quoted(dots + here[start:])}"
    if unicodedata.normalize("NFC", here) == unicodedata.normalize("NFC", stored):
        shown += "\nThey look alike, but one stores its accents as separate characters."
    return shown
