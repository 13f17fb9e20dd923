"""Which files of a folder to read."""

from collections import defaultdict
from pathlib import Path

from typer_app.readers.files import File

# A folder may hold one transcript in several forms, as Whisper's does. The earliest kind is read.
_KINDS = (
    *(".nlp", ".sbs", ".json", ".jsonl", ".txt", ".parquet", ".csv", ".tsv", ".xlsx"),
    *(".sgml", ".pra", ".trn", ".stm", ".ctm", ".eaf", ".textgrid", ".vtt", ".srt"),
)
_NEVER_TRANSCRIPTS = ("license", "licence", "readme")


def files_in(folder: File, wanted: str) -> tuple[list[tuple[Path, str]], tuple[str, ...]]:
    """Each file of one kind, at any depth, with its subfolder; and a note on any other kind."""
    kinds: dict[str, list[tuple[Path, str]]] = defaultdict(list)
    depth = len(folder.path.parts)
    for path in sorted(folder.path.rglob("*"), key=lambda path: path.parts):
        file, parts = File(path), path.parts[depth:]
        hidden = any(part.startswith((".", "~$")) for part in parts)
        sidecar = file.name.endswith((".norm.json", ".wer_tag.json"))
        if not (hidden or sidecar or file.stem.lower() in _NEVER_TRANSCRIPTS or file.is_folder):
            kind = ".sbs" if file.name.endswith(".sbs.txt") else file.suffix
            kinds[kind].append((path, "".join(f"{part}/" for part in parts[:-1])))
    found = [kind for kind in _KINDS if kind in kinds]
    if not found:
        raise folder.error(
            "the folder holds no transcripts",
            f"Name the files themselves, unless they end in one of {' '.join(_KINDS)}",
        )
    chosen = wanted if wanted in found else found[0]
    others = ", ".join(kind for kind in found if kind != chosen)
    note = f"{folder.path}: read the {chosen} files and left the {others} files."
    return kinds[chosen], (note,) if others else ()
