"""Settle which test set revision a run belongs to."""

import hashlib
import unicodedata

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake.joining import left_join
from typer_app.parallel import in_parallel
from typer_app.readers.shape import ATTRIBUTE_PREFIX, SCHEMA, Source
from typer_app.store import Row
from typer_app.store.removal import digest
from typer_app.store.runs import ATTRIBUTES, TestSet
from typer_app.wording import quoted

_LABELS = ("language", "speaker", "recording", "duration", "reference_language", "speaker_language")
_SPANS = ("turns", "elements")
_HASHED_ROWS = 10_000


def fingerprint(frame: pl.DataFrame) -> str:
    cells = pl.all().cast(pl.String).fill_null("\x00")
    hashed = hashlib.sha256()
    text = pl.concat_str(cells, pl.lit("\x1e"), separator="\x1f").str.join("").cast(pl.Binary)
    for data in in_parallel(lambda part: part.select(text).item(), frame.iter_slices(_HASHED_ROWS)):
        hashed.update(data)
    return hashed.hexdigest()[:12]


def as_source(test_set: TestSet) -> Source:
    """The stored utterances, for a run that brings no references."""
    frame = test_set.utterances.drop("position")
    frame = frame.select(column.name for column in frame if column.null_count() < frame.height)
    return Source(frame, f"the test set {quoted(test_set.name)}", "stored")


def without_forgotten(frame: pl.DataFrame, forgotten: list[Row], *, by_id: bool) -> pl.DataFrame:
    """Ids that are only row numbers say nothing of whose words they are."""
    digests = {(r["kind"], r["digest"]) for r in forgotten if by_id or r["kind"] == "speaker"}

    def labels(kind: str, column: pl.Series) -> list[str]:
        return [label for label in column.drop_nulls().unique() if (kind, digest(label)) in digests]

    if not digests:
        return frame
    theirs = pl.col("id").is_in(labels("utterance", frame["id"]))
    if "speaker" in frame:
        theirs |= pl.col("speaker").is_in(labels("speaker", frame["speaker"]))
    if "turns" in frame:
        speakers = pl.col("turns").list.eval(pl.element().struct.field("speaker"))
        gone = labels("speaker", frame.select(speakers.explode()).to_series())
        theirs |= speakers.list.eval(pl.element().is_in(gone)).list.any()
    return frame.filter(~theirs.fill_null(False))


def settle(
    source: Source, name: str, stored: TestSet | None, *, revise: bool
) -> tuple[TestSet, list[str]]:
    """The revision to score on, and notes on what it overrules."""
    frame = source.frame
    if stored is None:
        return _new(frame, name, 1), []
    given = [column for column in ("reference", *_LABELS, *_SPANS) if column in frame]
    both = left_join(
        frame.select("id", *given),
        stored.utterances.rename({n: f"{n}@stored" for n in given}),
        "id",
    )
    changed = (
        pl.col("reference")
        .str.strip_chars()
        .ne_missing(pl.col("reference@stored").str.strip_chars())
    )
    differing = both.filter(pl.col("reference").ne_missing(pl.col("reference@stored")))
    differing = differing.filter(changed)
    relabelled = {column: count for column in given[1:] if (count := _relabelled(both, column))}
    if revise and (differing.height or relabelled or frame.height != stored.utterances.height):
        inherited = _inherited(frame, both.with_columns(changed=changed), stored)
        revision = _new(inherited, name, stored.revision + 1)
        return revision, [f"This is revision {revision.revision} of the test set {quoted(name)}."]
    if differing.height:
        raise _refusal(differing, name, source.name)
    return stored, [
        f"The test set keeps its own {column}, though this input differs for {count:,} "
        "utterance(s). To take the new values add --revise, and --replace for a stored run."
        for column, count in relabelled.items()
    ]


def own_attributes(rows: pl.DataFrame, test_set: TestSet) -> pl.DataFrame:
    """The run's attributes that the test set lacks or has otherwise, such as a confidence."""
    given = _attributes(rows).drop_nulls("value")
    new = given.join(test_set.attributes, on=["position", "name", "value"], how="anti")["name"]
    return _attributes(rows).filter(pl.col("name").is_in(new.unique().implode()))


def _relabelled(both: pl.DataFrame, column: str) -> int:
    new = pl.col(column)
    is_stated = new != "und" if column == "language" else new.is_not_null()
    if column in _SPANS:
        is_stated = new.list.len() > 0
    return both.filter(is_stated & new.ne_missing(pl.col(f"{column}@stored"))).height


def _inherited(frame: pl.DataFrame, both: pl.DataFrame, stored: TestSet) -> pl.DataFrame:
    """A revision keeps what its input does not restate; offsets only where the text is the same."""
    kept = [pl.col(column) for column in _LABELS if column not in frame]
    kept += [pl.when(~pl.col("changed")).then(column) for column in _SPANS if column not in frame]
    frame = frame.with_columns(both.select(kept))
    for (name,), values in stored.attributes.partition_by("name", as_dict=True).items():
        if (column := f"{ATTRIBUTE_PREFIX}{name}") not in frame:
            found = both.select("position").join(values, "position", "left", maintain_order="left")
            frame = frame.with_columns(found["value"].alias(column))
    return frame


def _new(frame: pl.DataFrame, name: str, revision: int) -> TestSet:
    columns = ("id", "reference", *_LABELS, *_SPANS)
    absent = [
        pl.lit(None, SCHEMA[column]).alias(column) for column in columns if column not in frame
    ]
    rows = frame.with_columns(*absent, position=pl.int_range(pl.len(), dtype=pl.Int32))
    utterances = rows.select("position", *columns).with_columns(pl.col("language").fill_null("und"))
    return TestSet(None, name, revision, utterances, _attributes(rows))


def _attributes(rows: pl.DataFrame) -> pl.DataFrame:
    names = {
        column: column.removeprefix(ATTRIBUTE_PREFIX)
        for column in rows.columns
        if column.startswith(ATTRIBUTE_PREFIX)
        or column in ("reference_language", "speaker_language")
    }
    parts = [
        rows.select("position", name=pl.lit(name), value=rows[column])
        for column, name in sorted(names.items())
        if rows[column].null_count() < rows.height
    ]
    return pl.concat([pl.DataFrame(schema=ATTRIBUTES), *parts])


def _refusal(differing: pl.DataFrame, name: str, source: str) -> ScorecardError:
    first = differing.row(0, named=True)
    here, stored = first["reference"], first["reference@stored"]
    if stored is None:
        shown = ", which the test set lacks."
    else:
        same = next(
            (at for at, (a, b) in enumerate(zip(here, stored, strict=False)) if a != b), None
        )
        start = max(0, (min(len(here), len(stored)) if same is None else same) - 25)
        dots = "…" * (start > 0)
        shown = (
            f":\n  stored: {quoted(dots + stored[start:])}\n  here:   {quoted(dots + here[start:])}"
        )
        if unicodedata.normalize("NFC", here) == unicodedata.normalize("NFC", stored):
            shown += "\nThey look alike, but one stores its accents as separate characters."
    return ScorecardError(
        f"{differing.height:,} reference(s) differ from the test set {quoted(name)}. "
        f"The first is utterance {quoted(first['id'])}{shown}",
        "Use another --test-set name, or add --revise to make a new revision; earlier scorecards "
        "keep theirs. For another tool's alignment, give the raw references with --reference.",
        path=source,
    )
