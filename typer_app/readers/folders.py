"""Which files of a folder to read."""

from collections import defaultdict
from dataclasses import replace

from typer_app.readers.files import File

# A folder may hold one transcript in several forms, as Whisper's does. The earliest kind is read.
_KINDS = (
    *(".nlp", ".sbs", ".json", ".jsonl", ".txt", ".parquet", ".csv", ".tsv", ".xlsx"),
    *(".sgml", ".pra", ".trn", ".stm", ".ctm"),
)
_KIND_OF_FORMAT = {"whisper": ".json", "text": ".txt", "lines": ".txt", "fstalign": ".sbs"}
_NEVER_TRANSCRIPTS = ("license", "licence", "readme")


def files_in(folder: File, told: str) -> tuple[list[File], tuple[str, ...]]:
    """The folder's files of one kind, at any depth, and a note on any other kind that it holds."""
    kinds: dict[str, list[File]] = defaultdict(list)
    for path in sorted(folder.path.rglob("*")):
        file = replace(folder, path=path)
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder.path).parts)
        sidecar = file.name.endswith((".norm.json", ".wer_tag.json"))
        if not (hidden or sidecar or file.stem.lower() in _NEVER_TRANSCRIPTS or path.is_dir()):
            kinds[".sbs" if file.name.endswith(".sbs.txt") else file.suffix].append(file)
    found = [kind for kind in _KINDS if kind in kinds]
    if not found:
        raise folder.error(
            "the folder holds no transcripts",
            f"Name the files themselves, unless they end in one of {' '.join(_KINDS)}",
        )
    wanted = _KIND_OF_FORMAT.get(told, f".{told}")
    chosen = wanted if wanted in found else found[0]
    others = ", ".join(kind for kind in found if kind != chosen)
    note = f"{folder.path}: read the {chosen} files and left the {others} files."
    return kinds[chosen], (note,) if others else ()
