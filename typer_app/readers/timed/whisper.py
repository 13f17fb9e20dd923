"""Whisper's JSON: one object for each audio file, which only the file's name identifies."""

from typer_app.readers.files import File
from typer_app.readers.rows import source_of, text_role
from typer_app.readers.shape import Side, Transcripts
from typer_app.readers.tables.headers import Wanted
from typer_app.readers.tables.json_records import parse_json
from typer_app.readers.tables.roles import SPELLINGS

_OF_A_TABLE = Wanted(SPELLINGS["id"] + SPELLINGS["reference"] + SPELLINGS["hypothesis"])


def is_whisper(file: File) -> bool:
    if not "".join(file.head).lstrip().startswith("{"):
        return False
    result = parse_json(file, file.text())
    return isinstance(result.get("text"), str) and not _OF_A_TABLE.count(list(result))


def read_whisper(file: File, side: Side) -> Transcripts:
    result = parse_json(file, file.text())
    # Joining the segments instead would put spaces into scripts that are written without them.
    if not isinstance(result, dict) or not isinstance(result.get("text"), str):
        raise file.error('it has no "text" at its top level', "Give Whisper's JSON output.")
    language = result.get("language")
    row = {
        "id": file.stem,
        text_role(side): result["text"].strip(),
        "detected_language": language if language and isinstance(language, str) else None,
    }
    return source_of(file, "whisper", [row])
