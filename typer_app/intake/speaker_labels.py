"""Let a stored test set gain its speakers, for all its runs and without a new revision."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from typer_app.intake.joining import left_join
from typer_app.measures.clusters import TEXT_COLUMNS
from typer_app.readers.headers import header_key
from typer_app.readers.tables.header_names import LATER_SPEAKER_HEADERS
from typer_app.speakers import canonical_speaker, names_nobody
from typer_app.store import Store, clusters, test_sets
from typer_app.store.test_sets import TestSet
from typer_app.wording import counted, quoted


def gain_speakers(stored: TestSet, frame: pl.DataFrame) -> tuple[TestSet, pl.DataFrame, list[str]]:
    """Fill the test set's gaps with the input's speakers, and note that.

    The input comes back with the stored label wherever it names the same person, or nobody.
    """
    if "speaker" not in frame or frame["speaker"].equals(stored.utterances["speaker"]):
        return stored, frame, []
    labels = stored.utterances.select("id", "position", stored="speaker")
    both = left_join(frame.select("id", "speaker"), labels, "id")
    given, kept = _person(both["speaker"]), _person(both["stored"])
    agrees = both["position"].is_not_null() & (given.is_null() | given.eq_missing(kept))
    frame = frame.with_columns(speaker=both["stored"].zip_with(agrees, both["speaker"]))
    gained = both.filter(given.is_not_null() & kept.is_null()).drop_nulls("position")
    if gained.is_empty():
        return stored, frame, []
    note = (
        f"The test set {quoted(stored.name)} takes this input's speakers for "
        f"{counted(gained.height, 'utterance')}. The intervals of all its runs now go by speaker, "
        "and no rate changes."
    )
    return _with_speakers(stored, gained), frame, [note]


def regroup_changed(store: Store, changed: Iterable[TestSet]) -> None:
    """Regroup the stored runs of the test sets that have just gained labels or audio paths."""
    for name in {test_set.name for test_set in changed if test_set.unsaved & set(TEXT_COLUMNS)}:
        ids = test_sets.revision_ids(store, name)
        revisions = [test_sets.load(store, ids[number]) for number in sorted(ids)]
        for revision in revisions[:-1]:
            test_sets.save(store, _with_speakers_of(revisions[-1], revision))
        for test_set_id in ids.values():
            clusters.regroup(store, test_set_id)


def adopt_attribute(store: Store, test_set_id: int) -> None:
    """Take as speakers a column such as `speaker_name`, which was stored as an attribute."""
    stored = test_sets.load(store, test_set_id)
    if _person(stored.utterances["speaker"]).count():
        return
    attributes = clusters.attributes_of_all_runs(store, test_set_id)
    names = {header_key(name): name for name in attributes["name"].unique()}
    for header in LATER_SPEAKER_HEADERS:
        if name := names.get(header_key(header)):
            labels = attributes.filter(name=name).select("position", speaker="value")
            labelled = _with_speakers(stored, labels)
            if not labelled.utterances["speaker"].equals(stored.utterances["id"]):
                test_sets.save(store, labelled)
            return


def _with_speakers_of(latest: TestSet, earlier: TestSet) -> TestSet:
    """Give an earlier revision the speakers of the utterances that the latest still has."""
    both = earlier.utterances.join(latest.utterances, "id", suffix="_latest")
    # A row number may be another utterance's in the next revision.
    is_same = ~pl.col("id").str.contains(r"^\d+$") | (
        pl.col("reference") == pl.col("reference_latest")
    )
    gaps = both.filter(is_same, _person(both["speaker"]).is_null()).drop_nulls("speaker_latest")
    labels = gaps.select("position", speaker="speaker_latest")
    return _with_speakers(earlier, labels) if labels.height else earlier


def _with_speakers(stored: TestSet, labels: pl.DataFrame) -> TestSet:
    labels = labels.select("position", "speaker")
    utterances = stored.utterances.update(labels, on="position", maintain_order="left")
    return replace(stored, utterances=utterances, unsaved=stored.unsaved | {"speaker"})


def _person(labels: pl.Series) -> pl.Series:
    """Give each label's canonical form, or null where it names nobody."""
    distinct = labels.drop_nulls().unique()
    people = [None if names_nobody(label) else canonical_speaker(label) for label in distinct]
    return labels.replace(distinct, pl.Series(people, dtype=pl.String))
