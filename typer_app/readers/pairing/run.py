"""Each run's hypotheses joined to their references and metadata."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.headers import column_option, likely_headers
from typer_app.readers.ids import with_ids_of, without_speaker_prefixes
from typer_app.readers.pairing import by_recording, by_row, file_names
from typer_app.readers.pairing.metadata import with_metadata
from typer_app.readers.pairing.notes import run_notes
from typer_app.readers.pairing.references import (
    as_stored,
    gather_references,
    with_speakers_apart,
    without_ignored,
)
from typer_app.readers.pairing.systems import split_runs
from typer_app.readers.read import (
    check_chosen_columns,
    check_ids,
    finished,
    gather,
)
from typer_app.readers.rows import first_row, row_error
from typer_app.readers.schema import (
    ATTRIBUTE_PREFIX,
    Input,
    Paired,
    Progress,
    ReadOptions,
    Transcripts,
)
from typer_app.wording import quoted


def read_runs(
    sources: Sequence[Input],
    reference: Sequence[Input],
    metadata: Sequence[Input],
    options: ReadOptions,
    known: Transcripts | None = None,
    progress: Progress | None = None,
    already_read: dict[str, Transcripts] | None = None,
) -> list[Paired]:
    """Read every file once, and join each run's parts. `known` is the stored test set, if any.

    Calls that share `already_read` read the same reference files only once.
    """
    output = gather(sources, "run", _for_run(options) if reference else options, progress)
    runs = split_runs(output, options)
    rows = runs[0].source.frame.height
    given = [_references(reference, options, rows, progress, already_read)] if reference else []
    side_tables = [gather([item], "metadata", options, progress) for item in metadata]
    inputs = [output, *given, *side_tables]
    check_chosen_columns(inputs, options)
    for source in (*(run.source for run in runs), *side_tables):
        check_ids(source)
    described = [finished(source) for source in inputs]
    references = with_speakers_apart(given[0]) if given else None
    results = []
    for run in runs:
        source = without_speaker_prefixes(run.source, inputs[1:])
        try:
            paired = _joined(source, references, known, options)
        except by_row.OutOfStepError as error:
            name = "@".join(filter(None, (run.system, run.version)))
            cause = f"for {quoted(name)}, {error.cause}" if name else error.cause
            raise ScorecardError(cause, error.remedy, path=error.path) from None
        source = _completed(paired.source, side_tables, known, inputs)
        results.append(
            replace(paired, source=source, inputs=described, system=run.system, version=run.version)
        )
    return results


def _completed(
    source: Transcripts,
    side_tables: Sequence[Transcripts],
    known: Transcripts | None,
    inputs: Sequence[Transcripts],
) -> Transcripts:
    """Give the paired rows their metadata, their final ids and the notes of every input."""
    for table in side_tables:
        source = with_metadata(source, file_names.without_endings(table, source))
    source = finished(without_ignored(_with_settled_ids(source, known), known))
    notes = [note for transcripts in (*inputs, source) for note in transcripts.notes]
    notes += run_notes(source)
    return replace(source, notes=tuple(dict.fromkeys(notes)))


def _references(
    inputs: Sequence[Input],
    options: ReadOptions,
    run_rows: int,
    progress: Progress | None,
    already_read: dict[str, Transcripts] | None,
) -> Transcripts:
    if already_read is None or any(isinstance(item, pl.DataFrame) for item in inputs):
        return gather_references(inputs, options, run_rows, progress)
    key = repr((inputs, options, run_rows if len(inputs) > 1 else None))
    if key not in already_read:
        already_read[key] = gather_references(inputs, options, run_rows, progress)
    return already_read[key]


def _for_run(options: ReadOptions) -> ReadOptions:
    """Take a header that was chosen for both texts as the hypothesis, in the run's own files."""
    columns = dict(options.columns)
    if columns.get("reference") == columns.get("hypothesis"):
        columns.pop("reference", None)
    return replace(options, columns=columns)


def _joined(
    run: Transcripts, given: Transcripts | None, known: Transcripts | None, options: ReadOptions
) -> Paired:
    """Join the run to the references that were given, to its own, or to the stored ones."""
    if given is None and "reference" in run.frame:
        _check_complete(run)
        return Paired(by_row.checked_for_moves(run, options))
    references = given or known
    if references is None:
        headers = [name.removeprefix(ATTRIBUTE_PREFIX) for name in run.frame.columns if ":" in name]
        option = column_option("reference", likely_headers(headers, "reference"))
        raise ScorecardError(
            "it holds one text for each utterance, taken as the hypothesis, and no references",
            "Give the system's output as SOURCE and the references with --reference PATH, or name "
            f"their column with {option}.",
            path=run.name,
        )
    run, references = file_names.paired_by_name(run, references)
    run = by_recording.as_one_recording(run, references)
    references = by_recording.as_one_recording(references, run)
    run = by_recording.named_by_file(run, references)
    references = by_recording.named_by_file(references, run)
    run, references = by_row.in_like_lines(run, references)
    if known and not options.revise:
        run, references = as_stored(run, references, known)
    joined = by_recording.join(run, references) or by_row.join(run, references, options)
    _check_complete(joined.source)
    return joined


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
    """Spell the ids as the stored test set does, and number rows that have none."""
    frame = paired.frame
    if "id" in frame:
        return with_ids_of(paired, known.frame["id"]) if known else paired
    if known and frame["reference"].equals(known.frame["reference"]):
        return replace(paired, frame=frame.with_columns(known.frame["id"]))
    numbers = pl.int_range(1, pl.len() + 1).cast(pl.String)
    return replace(paired, frame=frame.with_columns(id=numbers))
