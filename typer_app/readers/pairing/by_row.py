"""Pairing where both sides are cut alike: by id or, without ids, by position."""

from dataclasses import replace

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.id_offsets import check_no_constant_offset
from typer_app.readers.ids import check_same_order, with_ids_of
from typer_app.readers.pairing.moved_rows import check_in_step, moved_rows_in
from typer_app.readers.rows import FILE, LINE, PRIVATE_PREFIX, first_row, noted, row_error
from typer_app.readers.schema import SCHEMA, Paired, ReadOptions, Trait, Transcripts
from typer_app.wording import counted, listed, quoted

_OTHER_REFERENCE = "@other reference"
_WHERE_HEARD = ("audio", "start", "end", "channel")


class OutOfStepError(ScorecardError):
    """A run's transcripts fit the references of other rows."""


def in_like_lines(run: Transcripts, references: Transcripts) -> tuple[Transcripts, Transcripts]:
    """Refuse lines with ids on one side only, and drop blank ones past the other's end."""
    if {run.traits, references.traits} == {Trait.KEYED_LINES, Trait.PLAIN_LINES}:
        raise ScorecardError(
            f"the lines of only one of {run.name} and {references.name} seem to start with ids",
            "Add --format kaldi if those of both do, --format lines if neither's do, or "
            "--format text if each file is one recording.",
        )
    return _without_spare_lines(run, references), _without_spare_lines(references, run)


def join(run: Transcripts, references: Transcripts, options: ReadOptions) -> Paired:
    """Pair each hypothesis with its reference, by id or else by position."""
    run = _with_own_speakers(run, references)
    extra: list[str] = []
    is_order_checked = False
    if "id" in run.frame and "id" in references.frame:
        run = with_ids_of(run, references.frame["id"])
        extra = unmatched(run, references, "id")
        outputs = in_order_of(references, run, "id")
    else:
        outputs = by_position(references, run)
        if "reference" not in outputs and not options.as_paired:
            check_in_step(run, references)
            is_order_checked = True
        run = noted(run, f"{run.name} and {references.name} were paired row by row, not by id.")
    if run.scored_by:
        # The other tool's tokens are the reference after its normalizer, so they may differ.
        outputs = outputs.drop("reference")
    elif "reference" in outputs:
        _check_same_references(outputs, references)
    paired = beside(run, outputs, references)
    if not is_order_checked:
        paired = checked_for_moves(paired, options, has_stray_ids=bool(extra))
    return Paired(paired, extra)


def checked_for_moves(
    paired: Transcripts, options: ReadOptions, *, has_stray_ids: bool = False
) -> Transcripts:
    """Refuse rows that are out of step, unless the user says that they belong so.

    Ids that match do not say so, since a column that is pasted one row off leaves them in place.
    """
    if options.is_order_checked or "hypothesis" not in paired.frame:
        return paired
    if not (moved := moved_rows_in(paired.frame)):
        return paired
    if options.as_paired:
        return noted(paired, f"The rows are scored as paired, but seem to be out of step: {moved}.")
    remedy = "Put each transcript beside its reference."
    if has_stray_ids:
        remedy = "Number the ids alike on both sides. One may count from 0 and the other from 1."
    remedy += " If they do belong so, add --as-paired."
    raise OutOfStepError(f"the rows are out of step: {moved}", remedy, path=paired.name)


def beside(run: Transcripts, outputs: pl.DataFrame, references: Transcripts) -> Transcripts:
    """Put the references' columns beside `outputs`, which has a row for each of them."""
    from_references = [name for name in _WHERE_HEARD if name in references.frame]
    frame, notes = overlaid(outputs.drop(FILE, LINE, *from_references, strict=False), references)
    places = [references.frame[name] for name in (FILE, LINE) if name in references.frame]
    return noted(replace(run, frame=frame.with_columns(places)), *references.notes, *notes)


def unmatched(source: Transcripts, base: Transcripts, key: str) -> list[str]:
    """Give the keys of `source` that `base` lacks, and refuse a source that has no other."""
    keys = source.frame[key]
    strays = keys.filter(~keys.is_in(base.frame[key].implode())).to_list()
    if strays and key != "speaker":  # Ann and Anna are two people
        check_no_constant_offset(source, base, key)
    if len(strays) == len(keys):
        raise no_match(source, keys, base, base.frame[key], key)
    return strays


def no_match(
    source: Transcripts, source_keys: pl.Series, base: Transcripts, base_keys: pl.Series, key: str
) -> ScorecardError:
    """Make the error for two inputs that have no key in common."""
    first, second = (
        keys.drop_nulls().unique(maintain_order=True)[:3].to_list()
        for keys in (source_keys, base_keys)
    )
    remedy = f"Check that the files belong together, or use --column {key}=HEADER."
    if Trait.NAMED_BY_FILE in source.traits | base.traits:
        remedy = "Name each file after its recording, the same way on both sides."
    elif Trait.TIMED_WORDS in source.traits:
        remedy = "Give its stm file with --reference, with recordings and channels named alike."
    return ScorecardError(
        f"none of its {key}s, such as {listed(first, 2)}, is in {base.name}, which has "
        f"{listed(second, 2)}",
        remedy,
        path=source.name,
    )


def in_order_of(base: Transcripts, source: Transcripts, key: str) -> pl.DataFrame:
    """Give the row of `source` for each row of `base`, or nulls where it has none."""
    return base.frame.select(key).join(source.frame, on=key, how="left", maintain_order="left")


def by_position(base: Transcripts, source: Transcripts) -> pl.DataFrame:
    """Give the rows of `source`, once it is checked that they can pair with `base` in order."""
    if source.frame.height != base.frame.height:
        remedy = "Give both an id column, or the same rows in the same order."
        if Trait.PLAIN_LINES in source.traits & base.traits:
            remedy = (
                "If each file is one recording, with its own line breaks, add --format text. "
                "Otherwise give both the same lines in the same order."
            )
        elif Trait.WHOLE_RECORDINGS in source.traits:
            remedy = "Name the column that holds the recordings with --column recording=HEADER."
        raise ScorecardError(
            f"it has {counted(source.frame.height, 'row')} and {base.name} has "
            f"{base.frame.height:,}, and without ids on both sides they can only be paired row by "
            "row",
            remedy,
            path=source.name,
        )
    check_same_order(source, base)
    return source.frame


def overlaid(frame: pl.DataFrame, top: Transcripts) -> tuple[pl.DataFrame, list[str]]:
    """Take the values of `top` where it has them, with a note on any that they replace."""
    notes = []
    for column in top.frame:
        name = column.name
        if name.startswith(PRIVATE_PREFIX):
            continue
        if name in frame:
            if not column.dtype.is_nested() and (differing := (column != frame[name]).sum()):
                label = name.rpartition(":")[2]
                rows = counted(int(differing), "row")
                notes.append(f"The {label} in {top.name} replaces another in {rows}.")
            column = column.zip_with(column.is_not_null(), frame[name])
        frame = frame.with_columns(column)
    return frame, notes


def _check_same_references(outputs: pl.DataFrame, references: Transcripts) -> None:
    both = outputs.with_columns(references.frame["reference"].alias(_OTHER_REFERENCE))
    differs = pl.col("reference").str.strip_chars() != pl.col(_OTHER_REFERENCE).str.strip_chars()
    if "other_references" in references.frame:  # such as those in the run's own script
        others = references.frame["other_references"].list.eval(pl.element().str.strip_chars())
        differs &= ~pl.lit(others).list.contains(pl.col("reference").str.strip_chars()).fill_null(
            False
        )
    if row := first_row(both, differs):
        raise row_error(
            row,
            f"the reference is {quoted(row['reference'])}, but {references.name} has "
            f"{quoted(row[_OTHER_REFERENCE])}",
            "Check that the files belong together. To set the run's own references aside, add "
            "--column reference=-.",
        )


def _without_spare_lines(source: Transcripts, other: Transcripts) -> Transcripts:
    rows = other.frame.height
    if Trait.PLAIN_LINES not in source.traits:
        return source
    spare = source.frame[rows:].to_series()
    return source if spare.str.contains(r"\S").any() else replace(source, frame=source.frame[:rows])


def _with_own_speakers(run: Transcripts, references: Transcripts) -> Transcripts:
    """Move a timed hypothesis's speakers into its turns.

    They are the system's guess, not a fact about the test set.
    """
    frame = run.frame
    is_guess = Trait.SEGMENTS in run.traits | references.traits or "speaker" in references.frame
    if not is_guess or "reference" in frame or not {"speaker", "start"} <= set(frame.columns):
        return run
    end = pl.col("end") if "end" in frame else None
    turn = pl.struct(speaker="speaker", start=0, start_time="start", end_time=end)
    turns = pl.concat_list(turn).cast(SCHEMA["hypothesis_turns"])
    return replace(run, frame=frame.with_columns(hypothesis_turns=turns).drop("speaker"))
