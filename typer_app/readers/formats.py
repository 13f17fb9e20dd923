"""The formats: how each is recognised and read, and what its rows are like."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from typer_app.readers.error_text import FAILED_RESPONSE
from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.schema import Trait, Transcripts
from typer_app.readers.scored import fstalign, per_utt, pra, sgml, speechbrain
from typer_app.readers.tables.loading import TABLE_FORMATS, load_table
from typer_app.readers.tables.text_table import TextTable
from typer_app.readers.timed import ctm, seglst, stm, subtitles, tiers, vendors, whisper
from typer_app.readers.timed.segments import Track, recording_rows
from typer_app.readers.toolkits import (
    common_voice,
    icefall,
    kaldi,
    lhotse,
    nemo,
    nlp,
    plain_text,
    trn,
)

Content = Rows | TextTable | Transcripts


@dataclass(frozen=True)
class FileFormat:
    """How one format is recognised and read, and what its rows are like."""

    name: str
    read: Callable[[File, ReadContext], Content]
    recognises: Callable[[File], bool] = lambda file: False
    traits: Trait = Trait.NONE
    suffix: str = ""  # of its files in a folder, where that is not its name


@dataclass(frozen=True)
class TableKind:
    """A table whose columns follow some tool's conventions."""

    name: str
    saved_as: str
    recognises: Callable[[TextTable], bool]
    adapt: Callable[[TextTable], TextTable]
    traits: Trait = Trait.NONE


_WHOLE = Trait.WHOLE_RECORDINGS | Trait.NAMED_BY_FILE
_CUT = Trait.SEGMENTS | Trait.NAMED_BY_FILE | Trait.LOCAL_SPEAKERS


def _table(name: str, saved_as: str) -> FileFormat:
    return FileFormat(name, lambda file, context: load_table(file, saved_as, context.expected))


def _response(
    name: str, recognises: Callable[[Any], bool], tracks: Callable[[Any], list[Track]]
) -> FileFormat:
    """Make a format that has one JSON object for each recording, named only by its file."""

    def read(file: File, context: ReadContext) -> Rows:
        if context.side == "run" and vendors.failure(file.json):
            return Rows([{"id": file.label, "hypothesis": FAILED_RESPONSE}])
        try:
            return recording_rows(file, context, tracks(file.json))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            remedy = "Give the response whole, as it came. Check --format."
            raise file.error(f"it is not a transcript in the {name} format", remedy) from None

    return FileFormat(name, read, lambda file: recognises(file.json), _WHOLE, ".json")


# In each group, the most particular comes first.
RESPONSES = (
    _response("aws", vendors.has("results", "transcripts", "transcript"), vendors.aws),
    _response("deepgram", vendors.has("results", "channels", "alternatives"), vendors.deepgram),
    _response("speechmatics", vendors.is_speechmatics, vendors.speechmatics),
    _response("google", vendors.is_google, vendors.google),
    _response("azure", vendors.is_azure, vendors.azure),
    _response("assemblyai", vendors.is_assemblyai, vendors.assemblyai),
    _response("elevenlabs", vendors.is_elevenlabs, vendors.elevenlabs),
    _response("whisper-cpp", whisper.is_whisper_cpp, whisper.whisper_cpp),
    _response("whisper", whisper.is_whisper, whisper.whisper),
    _response("whisperx", whisper.is_whisperx, whisper.whisper),
)
FAILED_REQUEST = _response(
    "failed request", lambda found: bool(vendors.failure(found)), whisper.whisper
)
TIMED_MARKUP = (
    FileFormat("textgrid", tiers.read_textgrid, tiers.is_textgrid, _CUT),
    FileFormat("elan", tiers.read_elan, tiers.is_elan, _CUT, ".eaf"),
    FileFormat("vtt", subtitles.read_subtitles, subtitles.is_vtt, _CUT),
    FileFormat("srt", subtitles.read_subtitles, subtitles.is_srt, _CUT),
    FileFormat("printed", subtitles.read_printed, subtitles.is_printed, _CUT, ".txt"),
)
REPORTS = (
    FileFormat("sgml", sgml.read_sgml, sgml.is_sgml),
    FileFormat("pra", pra.read_pra, pra.is_pra),
    FileFormat("per-utt", per_utt.read_per_utt, per_utt.is_per_utt),
    FileFormat("speechbrain", speechbrain.read_speechbrain, speechbrain.is_speechbrain),
    FileFormat("fstalign", fstalign.read_fstalign, fstalign.is_fstalign, _WHOLE, ".sbs"),
    FileFormat("icefall", icefall.read_icefall, icefall.is_icefall),
    FileFormat("nlp", nlp.read_nlp, nlp.is_nlp, _WHOLE),
    FileFormat("kaldi", kaldi.read_kaldi, kaldi.has_kaldi_name, Trait.KEYED_LINES),
)
NIST = (
    FileFormat("ctm", ctm.read_ctm, ctm.is_ctm, Trait.WHOLE_RECORDINGS | Trait.TIMED_WORDS),
    FileFormat("stm", stm.read_stm, stm.is_stm, Trait.SEGMENTS),
    FileFormat("trn", trn.read_trn, trn.is_trn),
)
TABLE_KINDS = (
    TableKind("nemo", "jsonl", nemo.is_nemo, nemo.as_nemo),
    TableKind("common-voice", "tsv", common_voice.is_common_voice, common_voice.as_common_voice),
    TableKind(
        "seglst", "json", seglst.is_seglst, seglst.as_seglst, Trait.SEGMENTS | Trait.LOCAL_SPEAKERS
    ),
    TableKind("whisper-tsv", "tsv", whisper.is_whisper_tsv, whisper.in_milliseconds),
)
FORMATS = {
    file_format.name: file_format
    for file_format in (
        *(_table(name, name) for name in TABLE_FORMATS),
        *(_table(kind.name, kind.saved_as) for kind in TABLE_KINDS),
        FileFormat("lhotse", lhotse.read_lhotse),
        FileFormat("lines", plain_text.read_lines, traits=Trait.PLAIN_LINES, suffix=".txt"),
        FileFormat("text", plain_text.read_text, traits=_WHOLE, suffix=".txt"),
        *NIST,
        *TIMED_MARKUP,
        *RESPONSES,
        *REPORTS,
    )
}
