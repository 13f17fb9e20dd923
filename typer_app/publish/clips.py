"""The audio of what a site quotes: found inside audio_root, cut once, and counted."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from typer_app import wording
from typer_app.publish import CLIPS
from typer_app.publish.draft import Draft
from typer_app.settings import SiteSettings

LONGEST = 180  # seconds
_SLACK = 2  # seconds by which a file may outlast its utterance's stated duration


class AudioSpan(NamedTuple):
    """The part of an audio file in which a passage is spoken."""

    audio: str  # the path, as the input wrote it
    channel: int | None = None  # from 0
    start: float | None = None  # None for a file that holds one utterance and nothing else
    end: float | None = None  # for such a file, the utterance's duration if it is known
    untimed: str = ""  # names a part of the file whose times are not known


class _Fault(Enum):
    MISSING = "the file is not in audio_root"
    OUTSIDE = "the path leads outside audio_root"
    NOT_AUDIO = "the file is not audio, or has no sound at those times or on that channel"
    UNTIMED = "the words are only part of the file, and have no start and end times"
    TOO_LONG = f"the clip would be longer than {LONGEST} seconds"


class Clips:
    """Cuts the clips that pages ask for, and remembers why any could not be cut."""

    def __init__(self, workspace: Path, settings: SiteSettings, folder: Path) -> None:
        self._workspace, self._folder = workspace, folder
        self._root = (workspace / settings.audio_root).resolve()
        self._is_wanted = settings.audio == "clips"
        self._is_private = settings.transcripts == "none"
        self._has_decoder = find_spec("av") is not None
        self._outcomes: dict[AudioSpan, Path | _Fault] = {}
        self._cutting, self._thread = threading.Lock(), threading.local()

    def address(self, span: AudioSpan | None) -> str | None:
        """Give the address at which a span can be heard. Asking is what publishes it."""
        if span is None or not self._is_wanted or self._is_private:
            return None
        address = None
        if self._has_decoder:
            with self._cutting:
                if span not in self._outcomes:
                    self._outcomes[span] = self._clip(span)
            outcome = self._outcomes[span]
            address = _address(outcome) if isinstance(outcome, Path) else None
        getattr(self._thread, "asked", []).append((span, address))
        return address

    @contextmanager
    def noting(self) -> Iterator[list[tuple[AudioSpan, str | None]]]:
        """Record the spans that this thread asks for meanwhile, with their addresses."""
        self._thread.asked = []
        try:
            yield self._thread.asked
        finally:
            del self._thread.asked

    def publish(self, draft: Draft) -> None:
        """Add the clips that were asked for, and delete all others."""
        used = {outcome for outcome in self._outcomes.values() if isinstance(outcome, Path)}
        for file in used:
            draft.link(_address(file), file)
        for file in set(self._folder.glob("*")) - used:
            file.unlink()

    @property
    def missing(self) -> int:
        return sum(isinstance(outcome, _Fault) for outcome in self._outcomes.values())

    def notes(self) -> list[str]:
        """Say why audio that the settings ask for is not on the site."""
        if self._is_wanted and self._is_private:
            return ["No audio is published, because the site quotes no transcripts."]
        if self._is_wanted and not self._has_decoder:
            return ['Audio clips need a decoder: pip install "PATH/TO/THE/CLONE[audio]"']
        if self._is_wanted and not self._outcomes:
            return ["No quoted utterance names an audio file. Ingest one in an `audio` column."]
        paths = defaultdict(list)
        for span, outcome in self._outcomes.items():
            paths[outcome].append(span.audio)
        return [self._on_fault(fault, paths[fault]) for fault in _Fault if paths[fault]]

    def _on_fault(self, fault: _Fault, paths: list[str]) -> str:
        note = (
            f"{wording.counted(len(paths), 'clip')} could not be cut, because "
            f"{fault.value}: {wording.listed(sorted(set(paths)), 3)}."
        )
        if fault in (_Fault.MISSING, _Fault.OUTSIDE):
            return f"{note} audio_root is {self._root}."
        return note

    def _clip(self, span: AudioSpan) -> Path | _Fault:
        file = self._located(span.audio)
        if isinstance(file, _Fault):
            return file
        if span.untimed:
            return _Fault.UNTIMED
        if (span.end or 0) - (span.start or 0) > LONGEST:
            return _Fault.TOO_LONG
        name = _digest(file.relative_to(self._root).as_posix(), span.channel, span.start, span.end)
        status = file.stat()
        clip = self._folder / f"{name}.{_digest(status.st_size, status.st_mtime_ns)}"
        return clip if clip.exists() else self._cut(file, span, clip)

    def _located(self, audio: str) -> Path | _Fault:
        """Find a file from audio_root or from the workspace, following any links first."""
        try:
            places = [(base / audio).resolve() for base in (self._root, self._workspace)]
            inside = [place for place in places if place.is_relative_to(self._root)]
            fault = _Fault.MISSING if places[0] in inside else _Fault.OUTSIDE
            return next(filter(Path.is_file, inside), fault)
        except (OSError, ValueError, RuntimeError):  # too long, a NUL, a loop of links
            return _Fault.MISSING

    def _cut(self, file: Path, span: AudioSpan, clip: Path) -> Path | _Fault:
        from typer_app.publish import audio_files

        is_whole = span.start is None
        end = LONGEST if span.end is None else span.end + (_SLACK if is_whole else 0)
        try:
            sound = audio_files.cut(file, span.start or 0, end, span.channel, is_whole=is_whole)
        except audio_files.NotAudio:
            return _Fault.NOT_AUDIO
        except audio_files.TooLong:
            return _Fault.UNTIMED
        self._folder.mkdir(exist_ok=True)
        unfinished = self._folder / "unfinished"
        unfinished.write_bytes(sound)
        return unfinished.replace(clip)


def _address(clip: Path) -> str:
    return f"{CLIPS}/{clip.stem}.mp3"


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:20]
