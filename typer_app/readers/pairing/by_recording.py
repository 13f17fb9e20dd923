"""Pairing where the two sides are not cut alike: each recording's words against its segments."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.id_offsets import check_no_constant_offset
from typer_app.readers.ids import count_alike, with_ids_of
from typer_app.readers.pairing.by_row import beside, no_match
from typer_app.readers.pairing.channels import ROW, check_timeline, copied_channels, hypotheses_of
from typer_app.readers.rows import FILE, NAME, RowValues, first_row, frame_of, noted, row_error
from typer_app.readers.schema import ATTRIBUTE_PREFIX, SCHEMA, Paired, Trait, Transcripts
from typer_app.readers.timed.same_speech import COUNTED_ONCE
from typer_app.readers.toolkits.plain_text import as_one_text
from typer_app.readers.validation import check_length
from typer_app.wording import counted

_RECORDINGS = {
    name: SCHEMA[name]
    for name in ("recording", "channel", "hypothesis", "hypothesis_turns", "detected_language")
}
_NAME = "@recording"
_STM_ID = r"_[\d.]+_[\d.]+$"
_PLACING = ("reference", "speaker", "channel", "start", "end", "ignored")


def join(run: Transcripts, references: Transcripts) -> Paired | None:
    """Pair the run by recording, or give None if its rows go with the references one by one."""
    if "reference" in run.frame and not run.traits & Trait.WHOLE_RECORDINGS:
        return None
    hyp_names, ref_names = recording_names(run), recording_names(references)
    if hyp_names is None or ref_names is None or not (_is_named(run) or _is_named(references)):
        return None
    is_one = _is_one_recording(run, hyp_names) and _is_one_recording(references, ref_names)
    is_one &= Trait.NAMED_BY_FILE in run.traits | references.traits or NAME in run.frame
    if not _is_cut_otherwise(run, hyp_names, references, ref_names, is_one):
        return None
    for source, names, text in (
        (run, hyp_names, "hypothesis"),
        (references, ref_names, "reference"),
    ):
        if row := first_row(source.frame, pl.lit(names).is_null() & (pl.col(text) != "")):
            raise row_error(row, "the row has no recording", "Name it in every row.")
    if is_one:
        hyp_names = pl.repeat(ref_names[0], len(hyp_names), eager=True)
    run = with_ids_of(
        replace(run, frame=run.frame.with_columns(hyp_names.alias(_NAME))), ref_names, _NAME
    )
    check_no_constant_offset(
        _named(run, run.frame[_NAME]), _named(references, ref_names), "recording"
    )
    if not run.frame[_NAME].is_in(ref_names.implode()).any():
        raise no_match(run, hyp_names, references, ref_names, "recording")
    if (
        hyp_names.is_unique().all()
        and ref_names.is_unique().all()
        and not _has_segments(run, references)
    ):
        return _one_to_one(run, references, ref_names)
    return _over_segments(run, references, ref_names)


def as_one_recording(source: Transcripts, other: Transcripts) -> Transcripts:
    """Join a file's lines into one text, if the other side is a single recording."""
    names = recording_names(other)
    if Trait.PLAIN_LINES not in source.traits or names is None:
        return source
    is_whole = other.traits & (Trait.WHOLE_RECORDINGS | Trait.SEGMENTS)
    if not _is_one_recording(other, names) or (len(names) == source.frame.height and not is_whole):
        return source
    if source.frame[FILE].n_unique() > 1 or (
        "other_references" in source.frame and source.frame.height > 1
    ):
        cause = "several files of text cannot all be one recording's"
        remedy = "Join them, or give each recording's files the same name, in folders."
        raise ScorecardError(cause, remedy, path=source.name)
    text = source.frame.to_series()
    row = as_one_text(text.to_list(), text.name) | {FILE: source.name, NAME: source.name}
    if "other_references" in source.frame:  # from further files of one line each
        row["other_references"] = source.frame["other_references"].to_list()[0]
    return replace(source, frame=frame_of([row]), traits=Trait.NAMED_BY_FILE)


def named_by_file(source: Transcripts, other: Transcripts) -> Transcripts:
    """Take a table without ids or times as one recording, if the other side's files are."""
    names, frame = recording_names(other), source.frame
    source_names = recording_names(source)  # which a folder's tables of one row have already
    is_bare = source_names is None or (source_names.name == NAME and source_names.has_nulls())
    is_bare &= not source.traits and FILE in frame
    if not is_bare or names is None or Trait.NAMED_BY_FILE not in other.traits:
        return source
    paths = frame[FILE].cast(pl.String)
    stems = paths.replace({path: Path(path).stem for path in paths.unique()})
    is_one = stems.n_unique() == 1 and frame.height > 1 and _is_one_recording(other, names)
    if not (is_one or count_alike(stems, names)):
        return source
    named = stems if source_names is None else source_names.fill_null(stems)
    return replace(source, frame=frame.with_columns(named.alias(NAME)))


def recording_names(source: Transcripts) -> pl.Series | None:
    """Give the recording of each row, by the best evidence that the source has."""
    frame = source.frame
    clues = ["recording", "audio" if "start" in frame else "", NAME]
    if columns := [frame[clue] for clue in clues if clue in frame]:
        return columns[0].fill_null(frame["id"]) if "id" in frame else columns[0]
    return None if "id" not in frame.columns else frame["id"]


def _is_named(source: Transcripts) -> bool:
    """Tell whether the rows name their recordings. Ids alone may as well name utterances."""
    names = recording_names(source)
    return Trait.WHOLE_RECORDINGS in source.traits or (names is not None and names.name != "id")


def _is_one_recording(source: Transcripts, names: pl.Series) -> bool:
    return _is_named(source) and names.n_unique() == 1


def _is_cut_otherwise(
    run: Transcripts,
    hyp_names: pl.Series,
    references: Transcripts,
    ref_names: pl.Series,
    is_one: bool,
) -> bool:
    """Tell whether the run cuts its recordings into other rows than the references do."""
    hyp, ref = run.frame, references.frame
    both_timed = "start" in hyp and "start" in ref
    times = [name for name in ("start", "end") if name in hyp and name in ref]
    same_times = both_timed and hyp[times].equals(ref[times])
    if Trait.SEGMENTS in run.traits and Trait.NAMED_BY_FILE in run.traits:
        return True
    if "id" not in hyp or "id" not in ref:
        if same_times and (is_one or hyp_names.equals(ref_names)):
            return False
        return (
            is_one
            or (_is_named(run) and _is_named(references))
            or count_alike(hyp_names, ref_names) > 0
        )
    if both_timed and hyp["id"].str.contains(r"^\d+$").all() and _is_named(references):
        # Each side has numbered its own segments, so only their times can say that they agree.
        return hyp.select("id", *times).join(ref, ["id", *times], "anti").height > 0
    are_known = hyp["id"].is_in(ref["id"].implode()).all()
    if are_known and (hyp.height == ref.height or hyp.height > ref_names.n_unique()):
        return False
    by_id, by_name = count_alike(hyp["id"], ref["id"]), count_alike(hyp_names, ref_names)
    if Trait.SEGMENTS in run.traits and by_name:
        return by_id < hyp_names.is_in(ref_names.implode()).sum() or not by_id
    if by_id:
        # An id may also be a recording's name, as that of NeMo's first segment is.
        return hyp_names.is_unique().all() and by_name >= by_id and ref_names.is_duplicated().any()
    return is_one or by_name > 0 or (Trait.SEGMENTS in references.traits and _is_named(run))


def _named(source: Transcripts, names: pl.Series) -> Transcripts:
    return replace(source, frame=names.to_frame("recording"))


def _has_segments(run: Transcripts, references: Transcripts) -> bool:
    return "start" in run.frame or "ignored" in references.frame


def _one_to_one(run: Transcripts, references: Transcripts, ref_names: pl.Series) -> Paired:
    """Pair two sides that each have one row for a recording."""
    outputs = ref_names.to_frame(_NAME).join(run.frame, _NAME, "left", maintain_order="left")
    from_references = [name for name in ("recording", "id") if name in references.frame]
    if run.scored_by:  # the other tool's tokens are the reference after its normalizer
        from_references.append("reference")
    if "id" in outputs:
        outputs = outputs.with_columns(id=pl.coalesce("id", _NAME))
    outputs = outputs.drop(from_references, strict=False)
    return Paired(beside(run, outputs, references), _extra(run, ref_names), by_recording=True)


def _over_segments(run: Transcripts, references: Transcripts, ref_names: pl.Series) -> Paired:
    """Place each recording's hypothesis on its segments, or keep it whole to be aligned."""
    if run.scored_by:
        cause = f"it aligns whole recordings, which {references.name} cuts into segments"
        raise ScorecardError(cause, "Leave out --reference, or give the texts.", path=run.name)
    if Trait.TIMED_WORDS in run.traits and _lost_its_times(references.frame):
        cause = f"{references.name} was made from an stm file before its times were kept"
        raise ScorecardError(cause, "Give the stm file with --reference.", path=run.name)
    if ref_names.is_duplicated().any() and "recording" not in references.frame:
        references = replace(references, frame=references.frame.with_columns(recording=ref_names))
    references, ref_names = _without_copied_channels(references, ref_names, run)
    ref_rows = references.frame.with_columns(ref_names.alias(_NAME)).with_row_index(ROW)
    segments = _by_name(ref_rows.select(pl.col(f"^({_NAME}|{ROW}|{FILE}|{'|'.join(_PLACING)})$")))
    hyp_rows = _by_name(run.frame)
    hypotheses, extra, notes = [], [], list(references.notes)
    for name, rows in hyp_rows.items():
        if name not in segments:
            extra.append(name)
            continue
        check_timeline(name, segments[name], "reference")
        check_timeline(name, rows, "hypothesis")
        result = hypotheses_of(name, rows, segments[name], run)
        hypotheses += result.hypotheses
        extra += result.extra
        notes += result.notes
    if not hypotheses:
        raise no_match(run, run.frame["channel"], references, ref_rows["channel"], "channel")
    placed = [record for record in hypotheses if ROW in record]
    outputs = pl.DataFrame(placed, schema={ROW: pl.UInt32, **_RECORDINGS})
    outputs = ref_rows.select(ROW, _NAME).join(outputs, ROW, "left", maintain_order="left")
    outputs = outputs.select(_NAME, "hypothesis", "hypothesis_turns").join(
        _of_each_recording(run), _NAME, "left", maintain_order="left"
    )
    if outputs["hypothesis_turns"].null_count() == outputs.height:
        outputs = outputs.drop("hypothesis_turns")
    whole = pl.DataFrame([record for record in hypotheses if ROW not in record], schema=_RECORDINGS)
    for texts in (outputs, whole):
        check_length(texts.with_columns(pl.lit(run.name).alias(FILE)), "hypothesis")
    if whole.height:
        count = counted(whole["recording"].n_unique(), "recording")
        notes.append(f"Aligned {count} whole, and shared the errors out to the segments.")
    source = beside(noted(run, *notes), outputs, references)
    return Paired(source, extra, recordings=whole if whole.height else None, by_recording=True)


def _without_copied_channels(
    references: Transcripts, names: pl.Series, run: Transcripts
) -> tuple[Transcripts, pl.Series]:
    """Drop a reference's second copy of the same speech, if the run does not tell channels apart.

    A run that does is scored on each, as for several microphones. A stored test set stays whole.
    """
    frame = references.frame
    has_channels = "channel" in run.frame and run.frame["channel"].count() > 0
    if has_channels or "channel" not in frame or FILE not in frame:
        return references, names
    recordings = _by_name(frame.with_columns(names.alias(_NAME)))
    copies = {name: copied_channels(rows, "reference") for name, rows in recordings.items()}
    is_kept = pl.Series(
        channel not in copies[name] for name, channel in zip(names, frame["channel"], strict=True)
    )
    if is_kept.all():
        return references, names
    kept = replace(references, frame=frame.filter(is_kept))
    return noted(kept, COUNTED_ONCE), names.filter(is_kept)


def _lost_its_times(frame: pl.DataFrame) -> bool:
    """Tell whether a test set was stored from an stm file in format 1, without its times."""
    return "start" not in frame and "id" in frame and frame["id"].str.contains(_STM_ID).all()


def _by_name(frame: pl.DataFrame) -> dict[str, list[RowValues]]:
    groups: dict[str, list[RowValues]] = {}
    for row in frame.iter_rows(named=True):
        groups.setdefault(row[_NAME], []).append(row)
    return groups


def _of_each_recording(run: Transcripts) -> pl.DataFrame:
    """Give what the run says of each recording, which holds for all its segments."""
    frame = run.frame
    names = [name for name in ("language", "detected_language") if name in frame]
    if "start" not in frame and frame[_NAME].is_unique().all():
        names += [name for name in frame.columns if name.startswith(ATTRIBUTE_PREFIX)]
    return frame[[_NAME, *names]].group_by(_NAME).agg(pl.all().drop_nulls().first())


def _extra(run: Transcripts, ref_names: pl.Series) -> list[str]:
    hyp_names = run.frame[_NAME]
    return hyp_names.filter(~hyp_names.is_in(ref_names.implode())).to_list()
