"""Pairing where the two sides are not cut alike: each recording's words against its segments."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.id_offsets import check_no_constant_offset
from typer_app.readers.ids import count_alike, with_ids_of
from typer_app.readers.pairing.by_row import beside, no_match
from typer_app.readers.pairing.channels import ROW, check_timeline, hypotheses_of
from typer_app.readers.rows import FILE, NAME, Record, first_row, frame_of, noted, row_error
from typer_app.readers.schema import ATTRIBUTE_PREFIX, SCHEMA, Paired, Trait, Transcripts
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
    """None if the rows of the two sides go together one by one."""
    if "reference" in run.frame and not run.traits & Trait.WHOLE_RECORDINGS:
        return None
    ours, theirs = _names(run), _names(references)
    if ours is None or theirs is None or not (_is_named(run) or _is_named(references)):
        return None
    is_one = _is_one_recording(run, ours) and _is_one_recording(references, theirs)
    is_one &= Trait.NAMED_BY_FILE in run.traits | references.traits or NAME in run.frame
    if not _is_cut_otherwise(run, ours, references, theirs, is_one):
        return None
    for source, names, text in ((run, ours, "hypothesis"), (references, theirs, "reference")):
        if row := first_row(source.frame, pl.lit(names).is_null() & (pl.col(text) != "")):
            raise row_error(row, "the row has no recording", "Name it in every row.")
    if is_one:
        ours = pl.repeat(theirs[0], len(ours), eager=True)
    run = with_ids_of(replace(run, frame=run.frame.with_columns(ours.alias(_NAME))), theirs, _NAME)
    check_no_constant_offset(_named(run, run.frame[_NAME]), _named(references, theirs), "recording")
    if not run.frame[_NAME].is_in(theirs.implode()).any():
        raise no_match(run, ours, references, theirs, "recording")
    if ours.is_unique().all() and theirs.is_unique().all() and not _has_segments(run, references):
        return _one_to_one(run, references, theirs)
    return _shared(run, references, theirs)


def as_one_recording(source: Transcripts, other: Transcripts) -> Transcripts:
    """Opposite a single recording, a file's lines are that recording's text."""
    names = _names(other)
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
    """Opposite a file for each recording, a table without ids or times is one recording too."""
    names, frame = _names(other), source.frame
    own = _names(source)  # which a folder's tables of one row have already
    is_bare = own is None or (own.name == NAME and own.has_nulls())
    is_bare &= not source.traits and FILE in frame
    if not is_bare or names is None or Trait.NAMED_BY_FILE not in other.traits:
        return source
    paths = frame[FILE].cast(pl.String)
    stems = paths.replace({path: Path(path).stem for path in paths.unique()})
    is_one = stems.n_unique() == 1 < frame.height and _is_one_recording(other, names)
    if not (is_one or count_alike(stems, names)):
        return source
    named = stems if own is None else own.fill_null(stems)
    return replace(source, frame=frame.with_columns(named.alias(NAME)))


def _names(source: Transcripts) -> pl.Series | None:
    """The recording of each row, by the best evidence that the source has."""
    frame = source.frame
    clues = ["recording", "audio" if "start" in frame else "", NAME]
    if found := [frame[clue] for clue in clues if clue in frame]:
        return found[0].fill_null(frame["id"]) if "id" in frame else found[0]
    return None if "id" not in frame.columns else frame["id"]


def _is_named(source: Transcripts) -> bool:
    """As opposed to having ids, which may as well be those of utterances."""
    names = _names(source)
    return Trait.WHOLE_RECORDINGS in source.traits or (names is not None and names.name != "id")


def _is_one_recording(source: Transcripts, names: pl.Series) -> bool:
    return _is_named(source) and names.n_unique() == 1


def _is_cut_otherwise(
    run: Transcripts, ours: pl.Series, references: Transcripts, theirs: pl.Series, is_one: bool
) -> bool:
    heard, said = run.frame, references.frame
    both_timed = "start" in heard and "start" in said
    times = [name for name in ("start", "end") if name in heard and name in said]
    same_times = both_timed and heard[times].equals(said[times])
    if Trait.SEGMENTS in run.traits and Trait.NAMED_BY_FILE in run.traits:
        return True
    if "id" not in heard or "id" not in said:
        if same_times and (is_one or ours.equals(theirs)):
            return False
        return is_one or (_is_named(run) and _is_named(references)) or count_alike(ours, theirs) > 0
    if both_timed and heard["id"].str.contains(r"^\d+$").all() and _is_named(references):
        # Each side has numbered its own segments, so only their times can say that they agree.
        return heard.select("id", *times).join(said, ["id", *times], "anti").height > 0
    are_known = heard["id"].is_in(said["id"].implode()).all()
    if are_known and (heard.height == said.height or heard.height > theirs.n_unique()):
        return False
    by_id, by_name = count_alike(heard["id"], said["id"]), count_alike(ours, theirs)
    if Trait.SEGMENTS in run.traits and by_name:
        return by_id < ours.is_in(theirs.implode()).sum() or not by_id
    if by_id:
        # An id may also be a recording's name, as that of NeMo's first segment is.
        return ours.is_unique().all() and by_name >= by_id and theirs.is_duplicated().any()
    return is_one or by_name > 0 or (Trait.SEGMENTS in references.traits and _is_named(run))


def _named(source: Transcripts, names: pl.Series) -> Transcripts:
    return replace(source, frame=names.to_frame("recording"))


def _has_segments(run: Transcripts, references: Transcripts) -> bool:
    return "start" in run.frame or "ignored" in references.frame


def _one_to_one(run: Transcripts, references: Transcripts, theirs: pl.Series) -> Paired:
    outputs = theirs.to_frame(_NAME).join(run.frame, _NAME, "left", maintain_order="left")
    own = ["recording"] * ("recording" in references.frame) + ["id"] * ("id" in references.frame)
    if "id" in outputs:
        outputs = outputs.with_columns(id=pl.coalesce("id", _NAME))
    outputs = outputs.drop(*own, *["reference"] * bool(run.scored_by), strict=False)
    return Paired(beside(run, outputs, references), _extra(run, theirs), by_recording=True)


def _shared(run: Transcripts, references: Transcripts, theirs: pl.Series) -> Paired:
    if run.scored_by:
        cause = f"it aligns whole recordings, which {references.name} cuts into segments"
        raise ScorecardError(cause, "Leave out --reference, or give the texts.", path=run.name)
    if Trait.TIMED_WORDS in run.traits and _lost_its_times(references.frame):
        cause = f"{references.name} was made from an stm file before its times were kept"
        raise ScorecardError(cause, "Give the stm file with --reference.", path=run.name)
    if theirs.is_duplicated().any() and "recording" not in references.frame:
        references = replace(references, frame=references.frame.with_columns(recording=theirs))
    said = references.frame.with_columns(theirs.alias(_NAME)).with_row_index(ROW)
    segments = _by_name(said.select(pl.col(f"^({_NAME}|{ROW}|{FILE}|{'|'.join(_PLACING)})$")))
    heard = _by_name(run.frame)
    found, extra, notes = [], [], []
    for name, rows in heard.items():
        if name not in segments:
            extra.append(name)
            continue
        check_timeline(name, segments[name], "reference")
        check_timeline(name, rows, "hypothesis")
        result = hypotheses_of(name, rows, segments[name], run)
        found += result.hypotheses
        extra += result.extra
        notes += result.notes
    if not found:
        raise no_match(run, run.frame["channel"], references, said["channel"], "channel")
    placed = [record for record in found if ROW in record]
    outputs = pl.DataFrame(placed, schema={ROW: pl.UInt32, **_RECORDINGS})
    outputs = said.select(ROW, _NAME).join(outputs, ROW, "left", maintain_order="left")
    outputs = outputs.select(_NAME, "hypothesis", "hypothesis_turns").join(
        _of_each_recording(run), _NAME, "left", maintain_order="left"
    )
    if outputs["hypothesis_turns"].null_count() == outputs.height:
        outputs = outputs.drop("hypothesis_turns")
    whole = pl.DataFrame([record for record in found if ROW not in record], schema=_RECORDINGS)
    for texts in (outputs, whole):
        check_length(texts.with_columns(pl.lit(run.name).alias(FILE)), "hypothesis")
    if whole.height:
        count = counted(whole["recording"].n_unique(), "recording")
        notes.append(f"Aligned {count} whole, and shared the errors out to the segments.")
    source = beside(noted(run, *notes), outputs, references)
    return Paired(source, extra, recordings=whole if whole.height else None, by_recording=True)


def _lost_its_times(frame: pl.DataFrame) -> bool:
    return "start" not in frame and "id" in frame and frame["id"].str.contains(_STM_ID).all()


def _by_name(frame: pl.DataFrame) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for row in frame.iter_rows(named=True):
        groups.setdefault(row[_NAME], []).append(row)
    return groups


def _of_each_recording(run: Transcripts) -> pl.DataFrame:
    """What the run says of a recording holds for all its segments."""
    frame = run.frame
    names = [name for name in ("language", "detected_language") if name in frame]
    if "start" not in frame and frame[_NAME].is_unique().all():
        names += [name for name in frame.columns if name.startswith(ATTRIBUTE_PREFIX)]
    return frame[[_NAME, *names]].group_by(_NAME).agg(pl.all().drop_nulls().first())


def _extra(run: Transcripts, theirs: pl.Series) -> list[str]:
    ours = run.frame[_NAME]
    return ours.filter(~ours.is_in(theirs.implode())).to_list()
