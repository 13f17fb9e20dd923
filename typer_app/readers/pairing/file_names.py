"""Pair files as people name them: with a constant ending, or with a file for each speaker."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.ids import base_names, count_alike
from typer_app.readers.pairing.by_recording import recording_names
from typer_app.readers.rows import NAME, noted
from typer_app.readers.schema import Trait, Transcripts
from typer_app.readers.timed.segments import Segment, take_turns
from typer_app.speakers import LOCAL_LABEL
from typer_app.wording import counted, listed, quoted

_SEPARATOR = re.compile(r"(?<![ ._-])[ ._-]")
_LAST_PART = re.compile(r"(.*[^ ._-])[ ._-]+([^ ._/-]+)")
# A part in a conversation, which another person plays in each recording.
_ROLE = re.compile(rf"{LOCAL_LABEL}|^(?:doctor|patient|interviewer|interviewee|left|right)$")
_PIECE = re.compile(r"(?i)(?:part|chunk|seg|segment|clip|take|utt|v)?\d+")


def paired_by_name(run: Transcripts, references: Transcripts) -> tuple[Transcripts, Transcripts]:
    """Name the recordings alike on both sides, where the files' names show how they pair."""
    run = without_endings(run, references)
    references = _with_speakers_together(references, run)
    return without_endings(run, references), references


def without_endings(source: Transcripts, base: Transcripts) -> Transcripts:
    """Give `source` the names of `base`, if only a constant ending on either side parts them."""
    if not (_is_named_by_file(source) or _is_named_by_file(base)):
        return source
    names, others = _names(source), _names(base)
    changes = {} if _share_a_name(names, others) else _matches(names, others)
    if not changes:
        return source
    columns = [name for name in ("id", "recording", NAME) if name in source.frame]
    old, new = next(iter(changes.items()))
    note = (
        f"{source.name}: matched {counted(len(changes), 'name')} without regard to their constant "
        f"ending, such as {quoted(old)} with {quoted(new)}."
    )
    frame = source.frame.with_columns(pl.col(columns).replace(changes))
    return noted(replace(source, frame=frame), note)


def _is_named_by_file(source: Transcripts) -> bool:
    return Trait.NAMED_BY_FILE in source.traits or NAME in source.frame


def _names(source: Transcripts) -> list[str]:
    names = recording_names(source)
    return [] if names is None else names.drop_nulls().unique(maintain_order=True).to_list()


def _share_a_name(names: Sequence[str], others: Sequence[str]) -> bool:
    return count_alike(pl.Series(names, dtype=pl.String), pl.Series(others, dtype=pl.String)) > 0


def _matches(names: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    """Pair most of the names with others, by cutting as little as will do from their ends."""
    ours, theirs = _by_key(names), _by_key(others)
    best: dict[str, str] = {}
    for ending, other_ending in product(_endings(ours), _endings(theirs)):
        if not _name_other_audio(ending, other_ending):
            cores = {key.removesuffix(other_ending): name for key, name in theirs.items()}
            cut = ((name, key.removesuffix(ending)) for key, name in ours.items())
            best = max(best, {name: cores[core] for name, core in cut if core in cores}, key=len)
    return best if 2 * len(best) >= min(len(names), len(others)) else {}


def _by_key(names: Sequence[str]) -> dict[str, str]:
    """Key the names without case or extension, and without folders unless only those differ."""
    keys = base_names(pl.Series(names, dtype=pl.String))
    return dict(zip(keys if keys.is_unique().all() else map(str.lower, names), names, strict=True))


def _endings(names: Collection[str]) -> list[str]:
    """List the endings that all the names share, from none to the longest."""
    first = next(iter(names), "")
    endings = [first[match.start() :] for match in _SEPARATOR.finditer(first, 1)]
    return ["", *(end for end in reversed(endings) if all(name.endswith(end) for name in names))]


def _name_other_audio(ending: str, other: str) -> bool:
    """Tell endings such as _part1 and _part2, or _agent and _caller, from mere labels."""
    words, other_words = (set(re.findall(r"[^ ._-]+", end)) for end in (ending, other))
    return all(
        any(_ROLE.search(word) or _PIECE.fullmatch(word) for word in side)
        for side in (words - other_words, other_words - words)
    )


def _with_speakers_together(references: Transcripts, run: Transcripts) -> Transcripts:
    """Make one recording of files such as visit1_doctor and visit1_patient."""
    if not _is_named_by_file(references):
        return references
    names, run_names = _names(references), _names(run)
    if _share_a_name(names, run_names) or not (parts := _recordings_and_speakers(names)):
        return references
    files: dict[str, list[str]] = defaultdict(list)
    for name, (recording, _) in parts.items():
        files[recording].append(name)
    is_timed = "start" in references.frame
    is_one = is_timed and len(files) == 1 and len(run_names) < 2
    if len(files) == len(names) or not (is_one or _matches(run_names, list(files))):
        return references
    frame = references.frame.with_columns(recording=recording_names(references))
    _check_speakers_files(replace(references, frame=frame), files)
    labels = {
        name: f"{recording}-{label}" if _ROLE.search(label) else label
        for name, (recording, label) in parts.items()
    }
    speaker = pl.col("recording").replace(labels)
    frame = frame.with_columns(
        speaker=pl.coalesce("speaker", speaker) if "speaker" in frame else speaker,
        recording=pl.col("recording").replace({name: parts[name][0] for name in names}),
    ).sort("recording", "start", maintain_order=True)
    recording, together = max(files.items(), key=lambda item: len(item[1]))
    note = (
        f"{references.name}: took each file as one speaker of a recording, such as "
        f"{listed(together)} of {quoted(recording)}."
    )
    return noted(replace(references, frame=frame), note)


def _recordings_and_speakers(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Split each name before its last part, unless those parts number pieces of a recording."""
    ending = _endings(names)[-1]
    parts = {}
    for name in names:
        match = _LAST_PART.fullmatch(name.removesuffix(ending))
        if not match or _PIECE.fullmatch(match[2]):
            return {}
        parts[name] = match[1], match[2]
    return parts


def _check_speakers_files(references: Transcripts, files: dict[str, list[str]]) -> None:
    """Refuse files of one recording that cannot be merged by time."""
    segments: dict[str, list[Segment]] = defaultdict(list)
    for row in references.frame.iter_rows(named=True):
        part = Segment(row["reference"] or "", row.get("start"), row.get("end"))
        segments[row["recording"]].append(part)
    for recording, names in files.items():
        if "start" not in references.frame and len(names) > 1:
            cause = f"{listed(names)} have no times by which to merge them"
            remedy = f"Join them in the order of speaking, in a file named {quoted(recording)}."
            raise ScorecardError(cause, remedy, path=references.name)
        if not take_turns([segments[name] for name in names]):
            cause = f"{listed(names)} cover the same time, so they are not one speaker each"
            remedy = f"Keep one of them, and name it {quoted(recording)}."
            raise ScorecardError(cause, remedy, path=references.name)
