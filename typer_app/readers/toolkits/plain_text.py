"""Text with no ids in it: one utterance a line, or one a file."""

from dataclasses import replace

from typer_app.readers.files import File
from typer_app.readers.rows import numbered_lines, placed, source_of, text_role
from typer_app.readers.shape import Side, Transcripts


def read_lines(file: File, side: Side) -> Transcripts:
    """A blank line is an utterance in which nothing was said or heard."""
    frame = numbered_lines(file).rename({"text": text_role(side)})
    if frame.is_empty():
        raise file.error("it is empty")
    return Transcripts(placed(frame, str(file.path)), str(file.path), "lines", notes=file.notes)


def read_text(file: File, side: Side) -> Transcripts:
    text = " ".join(line.strip() for _, line in file.filled_lines())
    return source_of(file, "text", [{"id": file.stem, text_role(side): text}])


def without_spare_lines(source: Transcripts, other: Transcripts) -> Transcripts:
    """Blank lines past the end of the other file are no utterances."""
    rows = other.frame.height
    if source.format != "lines" or source.frame[rows:].to_series().str.contains(r"\S").any():
        return source
    return replace(source, frame=source.frame[:rows])
