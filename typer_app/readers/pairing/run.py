"""A run's hypotheses joined to their references and metadata."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.gathering import Input, check_chosen_columns, finished, gather
from typer_app.readers.ids import check_same_order, with_ids_of, without_speaker_prefixes
from typer_app.readers.pairing.notes import run_notes
from typer_app.readers.rows import FILE, LINE, PRIVATE_PREFIX, check_unique, first_row, row_error
from typer_app.readers.shape import Progress, ReadOptions, Transcripts
from typer_app.readers.timed.ctm import in_segments
from typer_app.readers.toolkits.plain_text import without_spare_lines
from typer_app.wording import listed, quoted

_OTHER_REFERENCE = "@other reference"
_WHOLE_RECORDINGS = ("text", "whisper", "nlp", "ctm", "fstalign")


@dataclass(frozen=True)
class Paired:
    source: (
        Transcripts  # one row per reference; its notes are those of every input and of the pairing
    )
    extra: list[str]  # ids of hypotheses that have no reference
    inputs: list[Transcripts]
    has_ids: bool
    recordings: pl.DataFrame | None = None  # whole hypotheses, not cut like their references
    system: str | None = None  # where the table names it
    version: str | None = None


def read_runs(
    sources: Sequence[Input],
    reference: Sequence[Input],
    metadata: Sequence[Input],
    options: ReadOptions,
    known: Transcripts | None = None,
    progress: Progress | None = None,
) -> list[Paired]:
    return [read_run(sources, reference, metadata, options, known)]


def read_run(
    sources: Sequence[Input],
    reference: Sequence[Input],
    metadata: Sequence[Input],
    options: ReadOptions,
    known: Transcripts | None = None,
) -> Paired:
    """Read a run and join its parts. `known` is the stored test set, if there is one."""
    run = gather(sources, "run", _for_run(options) if reference else options)
    references = [gather(reference, "reference", options)] if reference else []
    side_tables = [gather([item], "metadata", options) for item in metadata]
    inputs = [run, *references, *side_tables]
    check_chosen_columns(inputs, options)

    run = without_speaker_prefixes(run, inputs[1:])
    extra: list[str] = []
    if references:
        paired, extra = _with_references(*_in_like_units(run, references[0]))
    elif "reference" in run.frame:
        paired = run
    elif known:
        paired, extra = _with_references(run, known)
    else:
        raise ScorecardError(
            "it holds one text for each utterance, taken as the hypothesis, and no references",
            "Give the system's output as SOURCE and the references with --reference PATH, or name "
            "their column with --column reference=HEADER.",
            path=run.name,
        )
    _check_complete(paired)
    for table in side_tables:
        paired = _with_metadata(paired, table)
    has_ids = any("id" in source.frame for source in (run, *references))
    paired = finished(_with_settled_ids(paired, known))
    notes = [note for source in (*inputs, paired) for note in source.notes]
    notes += run_notes(paired)
    paired = replace(paired, notes=tuple(dict.fromkeys(notes)))
    return Paired(paired, extra, [finished(source) for source in inputs], has_ids)


def _for_run(options: ReadOptions) -> ReadOptions:
    """One header chosen for both texts means the hypothesis here and the reference in its file."""
    columns = dict(options.columns)
    if columns.get("reference") == columns.get("hypothesis"):
        columns.pop("reference", None)
    return replace(options, columns=columns)


def _in_like_units(run: Transcripts, references: Transcripts) -> tuple[Transcripts, Transcripts]:
    """Cut timed words into segments. One recording goes with one reference, whatever its name."""
    if {run.format, references.format} == {"kaldi", "lines"}:
        raise ScorecardError(
            f"the lines of only one of {run.name} and {references.name} seem to start with ids",
            "Add --format kaldi if those of both do, or --format lines if neither's do.",
        )
    run = in_segments(run, references)
    run, references = without_spare_lines(run, references), without_spare_lines(references, run)
    if run.format not in _WHOLE_RECORDINGS or run.frame.height > 1:
        return run, references
    if references.format == "lines":
        whole = references.frame.select(pl.col("reference").str.join(" "), pl.first(FILE))
        return run, replace(references, frame=whole)
    if references.format in _WHOLE_RECORDINGS and references.frame.height == 1:
        return replace(run, frame=run.frame.with_columns(references.frame["id"])), references
    return run, references


def _with_references(run: Transcripts, references: Transcripts) -> tuple[Transcripts, list[str]]:
    extra: list[str] = []
    if "id" in run.frame and "id" in references.frame:
        run = with_ids_of(run, references.frame["id"])
        extra = _unmatched(run, references, "id")
        outputs = _in_order_of(references, run, "id")
    else:
        outputs = _by_position(references, run)
        run = _noted(run, f"{run.name} and {references.name} were paired row by row, not by id.")
    if run.scored_by:
        # The other tool's tokens are the reference after its normalizer, so they may differ.
        outputs = outputs.drop("reference")
    elif "reference" in outputs:
        _check_same_references(outputs, references)
    frame, notes = _overlaid(outputs.drop(FILE, LINE, strict=False), references)
    places = [references.frame[name] for name in (FILE, LINE) if name in references.frame]
    frame = frame.with_columns(places)
    return _noted(replace(run, frame=frame), *references.notes, *notes), extra


def _with_metadata(paired: Transcripts, table: Transcripts) -> Transcripts:
    key = next(
        (key for key in ("id", "recording", "speaker") if _both_have(paired, table, key)), ""
    )
    if "id" in table.frame and key != "id":
        cause = "its rows have ids, but the utterances have none to match them by"
        raise ScorecardError(cause, "Name their id with --column id=HEADER.", path=table.name)
    if key == "id":
        table = with_ids_of(table, paired.frame["id"])
    if key:
        check_unique(table.frame, key)
        _unmatched(table, paired, key)
        rows = _in_order_of(paired, table, key)
    else:
        rows = _by_position(paired, table)
        table = _noted(table, f"{table.name} has no ids, so it was paired row by row.")
    if absent := rows[FILE].null_count():
        table = _noted(table, f"{table.name} has no row for {absent:,} utterance(s).")
    frame, notes = _overlaid(paired.frame, replace(table, frame=rows))
    return _noted(replace(paired, frame=frame), *table.notes, *notes)


def _both_have(first: Transcripts, second: Transcripts, key: str) -> bool:
    return key in first.frame and key in second.frame


def _noted(source: Transcripts, *notes: str) -> Transcripts:
    return replace(source, notes=source.notes + notes)


def _unmatched(source: Transcripts, base: Transcripts, key: str) -> list[str]:
    """The keys of `source` that `base` lacks. That all of them are is a mistake."""
    keys = source.frame[key]
    strays = keys.filter(~keys.is_in(base.frame[key].implode())).to_list()
    if len(strays) == len(keys):
        remedy = f"Check that the files belong together, or use --column {key}=HEADER."
        raise ScorecardError(
            f"none of its {key}s, such as {listed(strays, 2)}, is in {base.name}, which has "
            f"{listed(base.frame[key].drop_nulls().head(3).to_list(), 2)}",
            "Give its stm file with --reference." if source.format == "ctm" else remedy,
            path=source.name,
        )
    return strays


def _in_order_of(base: Transcripts, source: Transcripts, key: str) -> pl.DataFrame:
    return base.frame.select(key).join(source.frame, on=key, how="left", maintain_order="left")


def _by_position(base: Transcripts, source: Transcripts) -> pl.DataFrame:
    if source.frame.height != base.frame.height:
        raise ScorecardError(
            f"it has {source.frame.height:,} row(s) and {base.name} has {base.frame.height:,}, "
            "and without ids on both sides they can only be paired row by row",
            "Give both an id column, or the same rows in the same order.",
            path=source.name,
        )
    check_same_order(source, base)
    return source.frame


def _overlaid(frame: pl.DataFrame, top: Transcripts) -> tuple[pl.DataFrame, list[str]]:
    """Row for row, the values of `top` where it has them, and a note on any that they replace."""
    notes = []
    for column in top.frame:
        name = column.name
        if name.startswith(PRIVATE_PREFIX):
            continue
        if name in frame:
            if not column.dtype.is_nested() and (differing := (column != frame[name]).sum()):
                label = name.rpartition(":")[2]
                notes.append(f"The {label} in {top.name} replaces another in {differing:,} row(s).")
            column = column.zip_with(column.is_not_null(), frame[name])
        frame = frame.with_columns(column)
    return frame, notes


def _check_same_references(outputs: pl.DataFrame, references: Transcripts) -> None:
    both = outputs.with_columns(references.frame["reference"].alias(_OTHER_REFERENCE))
    differs = pl.col("reference").str.strip_chars() != pl.col(_OTHER_REFERENCE).str.strip_chars()
    if row := first_row(both, differs):
        raise row_error(
            row,
            f"the reference is {quoted(row['reference'])}, but {references.name} has "
            f"{quoted(row[_OTHER_REFERENCE])}",
            "Check that the files belong together, or give the references in only one of them.",
        )


def _check_complete(paired: Transcripts) -> None:
    frame = paired.frame
    if row := first_row(frame, pl.col("reference").is_null()):
        remedy = 'Give it one, or remove the row. Write "" for an utterance with no speech.'
        raise row_error(row, "the row has no reference", remedy)
    if "alignment" in frame:
        unaligned = pl.col("alignment").is_null() & pl.col("hypothesis").is_not_null()
        if row := first_row(frame, unaligned):
            remedy = "Give every row one, or remove the column to have the texts aligned here."
            raise row_error(row, "the row has a hypothesis but no alignment", remedy)


def _with_settled_ids(paired: Transcripts, known: Transcripts | None) -> Transcripts:
    frame = paired.frame
    if "id" in frame:
        return with_ids_of(paired, known.frame["id"]) if known else paired
    if known and frame["reference"].equals(known.frame["reference"]):
        return replace(paired, frame=frame.with_columns(known.frame["id"]))
    numbers = pl.int_range(1, pl.len() + 1).cast(pl.String)
    return replace(paired, frame=frame.with_columns(id=numbers))
