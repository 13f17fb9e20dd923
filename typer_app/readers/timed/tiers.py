"""Praat's TextGrid and ELAN's eaf: tiers of timed annotations, some of which are speech."""

import re
import shlex
from collections.abc import Mapping, Sequence

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.timed.segments import Segment, segment, segment_rows, take_turns
from typer_app.wording import listed

Tiers = Mapping[str, Sequence[Segment]]

_NOT_SPEECH = re.compile(
    r"(?i)phon|syll|morph|transl|traduc|gloss|comment|noise|event|gesture"
    r"|(?<![a-z])(?:notes?|ref|ft|ge|mb|ps|pos|ipa|tones?|speakers|lang(?:uage)?)(?![a-z])"
)
_TRANSCRIPT = re.compile(r"(?i)transcri|text|utter|sentence|phrase|ortho|(?<![a-z])tx(?![a-z])")
_SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"


def is_textgrid(file: File) -> bool:
    return file.suffix == ".textgrid" or file.has_line(r'File type = "ooTextFile')


def is_elan(file: File) -> bool:
    return file.suffix == ".eaf" or file.has_line(r".{0,99}<ANNOTATION_DOCUMENT")


def read_textgrid(file: File, context: ReadContext) -> Rows:
    from praatio.utilities.errors import PraatioException  # type: ignore[import-untyped]
    from praatio.utilities.textgrid_io import parseTextgridStr  # type: ignore[import-untyped]

    tiers: dict[str, list[Segment]] = {}
    try:
        if not re.search(r'(?:"|\s0)\s*$', file.text()):  # the library reads a cut file as whole
            raise ValueError
        for tier in parseTextgridStr(file.text().strip() + "\n")["tiers"]:
            for start, end, text in tier["entries"] if tier["class"] == "IntervalTier" else ():
                tiers.setdefault(tier["name"], []).append(segment(text, start, end))
    except (PraatioException, AttributeError, LookupError, TypeError, ValueError):
        raise file.error(
            "it is not a whole, readable TextGrid", "Save it again from Praat."
        ) from None
    return _rows(file, context, tiers)


def read_elan(file: File, context: ReadContext) -> Rows:
    from pympi import Elan  # type: ignore[import-untyped]

    document = Elan.Eaf()
    document.adocument[_SCHEMA_LOCATION] = ""  # the parser fails on a file that has none
    try:
        Elan.parse_eaf(file.path, document, suppress_version_warning=True)
        tiers = {
            name: [
                segment(text or "", start, end, details.get("PARTICIPANT"), per_second=1000)
                for start, end, text, *_ in document.get_annotation_data_for_tier(name)
            ]
            for name, (_, _, details, _) in document.tiers.items()
        }
    except Exception:  # the library raises nothing narrower
        raise file.error("it is not a readable ELAN file", "Save it again from ELAN.") from None
    return _rows(file, context, tiers)


def _rows(file: File, context: ReadContext, tiers: Tiers) -> Rows:
    tiers = {name: parts for name, parts in tiers.items() if any(p.text.strip() for p in parts)}
    choice = context.options.columns.get(context.text_role, "")
    parts = [choice] if choice in tiers else choice.split("+")
    chosen = [name for name in parts if name in tiers]
    if chosen and len(chosen) < len(parts):
        cause = f"it does not have words on each of the tiers {listed(parts)}"
        raise file.error(cause, f"It has them on {listed(list(tiers))}.")
    names = chosen or _speech(file, context, tiers)
    segments = [
        part._replace(
            text=" ".join(part.text.split()),
            speaker=part.speaker or (name if len(names) > 1 else None),
        )
        for name in names
        for part in tiers[name]
    ]
    left = [name for name in tiers if name not in names]
    note = f"Read the tiers {listed(names)} and left {listed(left)}."
    mapping = {context.text_role: choice} if chosen else {}
    return Rows(segment_rows(file, context, segments), (note,) if left else (), mapping)


def _speech(file: File, context: ReadContext, tiers: Tiers) -> list[str]:
    """Choose the tiers that hold the speech, and refuse where that is not clear."""
    likely = [name for name in tiers if not _NOT_SPEECH.search(name)] or list(tiers)
    for names in (likely, [name for name in likely if _TRANSCRIPT.search(name)]):
        if not tiers or (names and take_turns([tiers[name] for name in names])):
            return names
    option = f"--column {context.text_role}="
    raise file.error(
        f"the speech could be on any of the tiers {listed(likely)}",
        f"Name the tier, as in {option}{shlex.quote(likely[0])}, or one for each speaker, as in "
        f"{option}{shlex.quote('+'.join(likely[:2]))}.",
    )
