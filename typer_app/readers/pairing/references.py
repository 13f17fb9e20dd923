"""The reference side: several references for an utterance, and rows that are not scored."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import common_language
from typer_app.readers.read import check_ids, combined, gather
from typer_app.readers.rows import FILE, FORMER_TEXT, PIECES, noted
from typer_app.readers.schema import SCHEMA, Input, Progress, ReadOptions, Trait, Transcripts
from typer_app.readers.timed.segments import IGNORE_MARK
from typer_app.speakers import LOCAL_LABEL
from typer_app.wording import capitalized, counted

_OTHERS = "other_references"
_SHORTEST_CALL = 1_000  # characters
# If two files with the same ids differ in these, each has only numbered its own rows.
_OF_THE_SPEECH = ("language", "recording", "audio")


def gather_references(
    inputs: Sequence[Input], options: ReadOptions, run_rows: int, progress: Progress | None
) -> Transcripts:
    """Read the reference files as one.

    Inputs with the same ids give further references. Those with other ids add utterances.
    """
    parts = [gather([item], "reference", options, progress) for item in inputs]
    for part in parts:
        check_ids(part)
    whole = combined(parts) if len(parts) > 1 else parts[0]
    if len(parts) == 1:
        return whole
    if "id" in whole.frame:
        key = whole.frame["id"]
    elif {"recording", "start"} <= {*whole.frame.columns} and whole.frame.height != run_rows:
        key = _places(whole.frame)
    elif all(part.frame.height == run_rows for part in parts):
        key = pl.int_range(whole.frame.height, eager=True) % run_rows
    else:
        return whole
    if not key.is_duplicated().any():
        return whole
    whole = _with_one_tag(whole, key)
    _check_same_speech(whole, key)
    texts = pl.concat_list("reference")
    if _OTHERS in whole.frame:
        texts = pl.concat_list("reference", pl.col(_OTHERS).fill_null([]))
    gathered = (
        whole.frame.group_by(key.alias("@key"), maintain_order=True)
        .agg(texts=texts.explode().drop_nulls().unique(maintain_order=True))
        .select(pl.when(pl.col("texts").list.len() > 1).then(pl.col("texts").list.slice(1)))
    )
    frame = whole.frame.filter(key.is_first_distinct()).with_columns(
        gathered.to_series().alias(_OTHERS)
    )
    shared = counted(key.filter(key.is_duplicated()).n_unique(), "utterance")
    note = f"The files give several references for {shared}. The closest one counts."
    return noted(replace(whole, frame=frame), note)


def _places(frame: pl.DataFrame) -> pl.Series:
    """Number the segments by their recording and times, for files that have no ids."""
    place = [name for name in ("recording", "channel", "start", "end") if name in frame]
    nth = pl.int_range(pl.len()).over(FILE, *place)
    return frame.select(pl.struct(*place, nth=nth).rank("dense")).to_series()


def _with_one_tag(whole: Transcripts, key: pl.Series) -> Transcripts:
    """Give an utterance one language where its references' tags differ only in their script."""
    if "language" not in whole.frame:
        return whole
    frame = whole.frame.with_columns(key.alias("@key"))
    tags = frame.select(pl.col("language").drop_nulls().unique().sort().implode().over("@key"))
    listed = tags.to_series().list.join("\n")
    common = {text: common_language(text.split("\n")) for text in listed.unique() if "\n" in text}
    language = listed.replace_strict(common, default=None, return_dtype=pl.String)
    frame = whole.frame.with_columns(language=pl.coalesce(language, "language"))
    return replace(whole, frame=frame)


def _check_same_speech(whole: Transcripts, key: pl.Series) -> None:
    frame = whole.frame.with_columns(key.alias("@key"))
    for role in (role for role in _OF_THE_SPEECH if role in frame):
        if frame.select((pl.col(role).drop_nulls().n_unique().over("@key") > 1).any()).item():
            raise ScorecardError(
                f"the files give different utterances the same id, going by their {role}",
                "Give each utterance its own id. If each file numbers its own rows, add "
                "--column id=-.",
                path=whole.name,
            )
    if Trait.SEGMENTS in whole.traits and "id" in frame:
        is_shared = pl.col("@key").is_duplicated()
        if frame.select((is_shared.n_unique().over("recording") > 1).any()).item():
            raise ScorecardError(
                "the files cut one recording into different segments",
                "Several references for a recording must have the same segments and times.",
                path=whole.name,
            )


def with_speakers_apart(source: Transcripts) -> Transcripts:
    """Put the recording's name before a label such as "Speaker 1" that several recordings use."""
    frame = source.frame
    has_labels = "speaker" in frame and "recording" in frame
    if Trait.LOCAL_SPEAKERS not in source.traits or not has_labels:
        return source
    speaker, recording = pl.col("speaker"), pl.col("recording")
    is_shared = speaker.str.contains(LOCAL_LABEL) & (recording.n_unique().over(speaker) > 1)
    if not frame.select(is_shared.any()).item():
        return source
    label = pl.when(is_shared).then(recording + "-" + speaker).otherwise(speaker)
    note = f"{source.name}: a speaker such as A or 1 counts as another person in each recording."
    return noted(replace(source, frame=frame.with_columns(speaker=label)), note)


def as_stored(
    run: Transcripts, references: Transcripts, known: Transcripts
) -> tuple[Transcripts, Transcripts]:
    """Read both sides as format 1 did, if the test set was made that way, so that runs compare."""
    if references is known:
        is_former = FORMER_TEXT in run.frame and _lacks_revs_punctuation(known.frame)
    elif is_former := FORMER_TEXT in references.frame and _has_former_texts(references, known):
        frame = references.frame.with_columns(reference=pl.coalesce(FORMER_TEXT, "reference"))
        references = replace(references, frame=frame.drop("turns", "elements", strict=False))
    if not is_former:
        return run, references
    if FORMER_TEXT in run.frame:
        frame = run.frame.with_columns(hypothesis=pl.coalesce(FORMER_TEXT, "hypothesis"))
        run = replace(run, frame=frame.drop("hypothesis_turns", PIECES, strict=False))
    note = (
        f"{capitalized(known.name)} was stored without its files' punctuation column or line "
        "breaks, so this run is read the same way. To take them in, give the references with "
        "--revise."
    )
    return noted(run, note), references


def _has_former_texts(references: Transcripts, known: Transcripts) -> bool:
    changed = references.frame.filter(pl.col(FORMER_TEXT) != pl.col("reference"))
    return changed[FORMER_TEXT].is_in(known.frame["reference"].implode()).any()


def _lacks_revs_punctuation(stored: pl.DataFrame) -> bool:
    """Tell whether a test set was stored from `.nlp` files without their punctuation.

    It then holds whole calls with speakers numbered as in those files, and not one comma.
    """
    if "turns" not in stored:
        return False
    speaker = pl.col("turns").list.first().struct.field("speaker")
    is_call = speaker.str.starts_with(pl.col("id") + "-") & (
        pl.col("reference").str.len_chars() > _SHORTEST_CALL
    )
    has_comma = pl.col("reference").str.contains(", ", literal=True)
    return bool(stored.select(is_call.any() & ~has_comma.any()).item())


def is_ignored(frame: pl.DataFrame) -> pl.Series:
    """Tell for each row whether its reference is marked not to be scored."""
    return frame["reference"].str.contains(IGNORE_MARK).fill_null(False)


def without_ignored(paired: Transcripts, known: Transcripts | None) -> Transcripts:
    """Drop the rows that are marked not to be scored. Their times stay, for later runs."""
    frame, marked = paired.frame, is_ignored(paired.frame)
    if marked.any() and known:  # a test set that has such rows is still scored on all of them
        marked &= ~frame["id"].is_in(known.frame.filter(is_ignored(known.frame))["id"].implode())
    if not marked.any():
        return paired
    if marked.all():
        raise ScorecardError("every row is marked not to be scored", path=paired.name)
    kept = frame.filter(~marked)
    if {"recording", "start", "end"} <= set(frame.columns):
        track = [name for name in ("recording", "channel") if name in frame]
        spans = (
            frame.filter(marked)
            .group_by(track)
            .agg(ignored=pl.struct(start_time="start", end_time="end"))
        )
        beside_kept = kept.select(track).join(
            spans, track, "left", nulls_equal=True, maintain_order="left"
        )
        on_first = pl.when(pl.struct(track).is_first_distinct()).then("ignored")
        kept = kept.with_columns(beside_kept.select(on_first).to_series().cast(SCHEMA["ignored"]))
    note = (
        f"Left out {counted(int(marked.sum()), 'segment')} marked IGNORE_TIME_SEGMENT_IN_SCORING."
    )
    return noted(replace(paired, frame=kept), note)
