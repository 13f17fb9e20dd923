"""The formats: how each is recognised and read, and what its rows are like."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from typer_app.readers.error_text import FAILED_RESPONSE
from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.schema import Trait, Transcripts
from typer_app.readers.scored import fstalign, per_utt, pra, sgml, speechbrain
from typer_app.readers.tables.loading import TABLE_FORMATS, json_or_lines, load_table
from typer_app.readers.tables.text_table import TextTable
from typer_app.readers.timed import (
    ass,
    ctm,
    elan,
    seglst,
    stm,
    subtitles,
    textgrid,
    turns,
    vendors,
    whisper,
)
from typer_app.readers.timed.failed_jobs import FailedJobError, is_failed_job
from typer_app.readers.timed.recordings import recording_rows
from typer_app.readers.timed.segments import Track
from typer_app.readers.toolkits import (
    common_voice,
    evaluation_logs,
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
    name: str,
    recognises: Callable[[Any], bool],
    tracks: Callable[[Any], list[Track]],
    omits_silence: bool = False,
) -> FileFormat:
    """Make a format that has one JSON file for each recording, named only by that file.

    A service that `omits_silence` says nothing of a second channel on which nobody spoke.
    """

    def read(file: File, context: ReadContext) -> Rows:
        try:
            response = json_or_lines(file)
            if is_failed_job(response):
                raise FailedJobError
            channels = tracks(response)
            asks_for_second = "2" in context.options.columns.get(context.text_role, "").split("+")
            if omits_silence and asks_for_second and len(channels) < 2:
                channels.append(Track([]))
            return recording_rows(file, context, channels)
        except FailedJobError:
            return _read_failure(file, context)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            remedy = "Give the response whole, as it came. Check --format."
            raise file.error(f"it is not a transcript in the {name} format", remedy) from None

    return FileFormat(name, read, lambda file: recognises(file.json), _WHOLE, ".json")


def _read_failure(file: File, context: ReadContext) -> Rows:
    if context.side != "run":
        cause = "it holds a service's error or receipt, and no transcript"
        raise file.error(cause, "Give the transcript itself.")
    if context.options.failed_jobs_are_missing:
        note = "A file that holds a service's error or receipt counts as a missing hypothesis."
        return Rows([{"id": file.label, "hypothesis": None}], (note,))
    return Rows([{"id": file.label, "hypothesis": FAILED_RESPONSE}])


# In each group, the most particular comes first.
RESPONSES = (
    _response(
        "azure-realtime", vendors.is_azure_realtime, vendors.azure_realtime, omits_silence=True
    ),
    _response("aws", vendors.has("results", "transcripts", "transcript"), vendors.aws),
    _response("deepgram", vendors.has("results", "channels", "alternatives"), vendors.deepgram),
    _response("speechmatics", vendors.is_speechmatics, vendors.speechmatics, omits_silence=True),
    _response("ibm", vendors.is_ibm, vendors.ibm),
    _response("google", vendors.is_google, vendors.google, omits_silence=True),
    _response("azure", vendors.is_azure, vendors.azure, omits_silence=True),
    _response("assemblyai", vendors.is_assemblyai, vendors.assemblyai, omits_silence=True),
    _response("rev-ai", vendors.has("monologues"), vendors.rev_ai),
    _response("gladia", vendors.is_gladia, vendors.gladia, omits_silence=True),
    _response("elevenlabs", vendors.is_elevenlabs, vendors.elevenlabs, omits_silence=True),
    _response("whisper-cpp", whisper.is_whisper_cpp, whisper.whisper_cpp),
    _response("whisper", whisper.is_whisper, whisper.whisper),
    _response("whisperx", whisper.is_whisperx, whisper.whisper),
)
FAILED_REQUEST = FileFormat(
    "failed request", _read_failure, lambda file: is_failed_job(file.json), _WHOLE
)
TIMED_MARKUP = (
    FileFormat("textgrid", textgrid.read_textgrid, textgrid.is_textgrid, _CUT),
    FileFormat("elan", elan.read_elan, elan.is_elan, _CUT, ".eaf"),
    FileFormat("ass", ass.read_ass, ass.is_ass, _CUT),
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
    FileFormat("hf-log", evaluation_logs.read_hf_log, evaluation_logs.is_hf_log, suffix=".txt"),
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
    TableKind("lmms-eval", "jsonl", evaluation_logs.is_lmms_eval, evaluation_logs.as_lmms_eval),
    TableKind("turns", "json", turns.is_turns, turns.as_turns),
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
