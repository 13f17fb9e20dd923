"""Telling a file's format from its content."""

from typer_app.readers.files import File, has_line, most
from typer_app.readers.scored import fstalign, per_utt, pra, sgml, speechbrain
from typer_app.readers.tables.delimited import head_rows
from typer_app.readers.tables.headers import Wanted
from typer_app.readers.tables.loading import table_format
from typer_app.readers.timed import ctm, stm, whisper
from typer_app.readers.toolkits import icefall, kaldi, lhotse, nlp, trn

# In each, the most particular comes first.
_REPORTS = {
    "sgml": sgml.is_sgml,
    "pra": pra.is_pra,
    "per-utt": per_utt.is_per_utt,
    "speechbrain": speechbrain.is_speechbrain,
    "fstalign": fstalign.is_fstalign,
    "icefall": icefall.is_icefall,
    "nlp": nlp.is_nlp,
}
_TRANSCRIPTS = {"ctm": ctm.is_ctm, "stm": stm.is_stm, "trn": trn.is_trn}
# Files that would otherwise pass for lines of text.
_NOT_READ = {
    r"%WER = \d": ("it is icefall's errs report", "Give the recogs file beside it."),
    r"version https://git-lfs": ("it is a Git LFS pointer", "Fetch the file with git lfs pull."),
    r"\{\\rtf1": ("it is rich text (RTF)", "Save it as plain text."),
    r"[\d:]+[.,]\d{3} --> ": ("it holds subtitles", "Give the transcript as text or as JSON."),
}


def evident_format(file: File, wanted: Wanted) -> str | None:
    """None for text with nothing to mark it, which may be keyed, in lines or one utterance."""
    if name := table_format(file):
        if name == "json" and whisper.is_whisper(file):
            return "whisper"
        return "lhotse" if name == "jsonl" and lhotse.is_lhotse(file) else name
    for pattern, (cause, remedy) in _NOT_READ.items():
        if has_line(file, pattern):
            raise file.error(cause, remedy)
    for name, recognises in _REPORTS.items():
        if recognises(file):
            return name
    if kaldi.has_kaldi_name(file):
        return "kaldi"
    if _has_header(file, wanted):
        return "csv"
    return next((name for name, recognises in _TRANSCRIPTS.items() if recognises(file)), None)


def likely_format(file: File, by_number: bool) -> str:
    """For a file with no evident format. `by_number` says that its text is a numbered column."""
    has_cells = most(file, r"\t.*\t|^[^\s,;|]*\d[,;|]\S", share=0.9)
    if by_number or has_cells or file.suffix == ".csv":
        return "csv"
    if kaldi.is_kaldi(file):
        return "kaldi"
    return "csv" if file.suffix == ".tsv" or most(file, r"\S\t+\S", share=0.9) else "lines"


def _has_header(file: File, wanted: Wanted) -> bool:
    _, rows = head_rows(file, wanted)
    counts = [wanted.count(row) for row in rows if row]
    return max(counts, default=0) > 1 or any(counts[:1])
