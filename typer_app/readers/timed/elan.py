"""ELAN's eaf. An annotation has times of its own, or those of the one that it refers to."""

from xml.etree import ElementTree

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.timed.segments import Segment, segment
from typer_app.readers.timed.tiers import tier_rows

Span = tuple[str | None, str | None]


def is_elan(file: File) -> bool:
    return file.suffix == ".eaf" or file.has_line(r".{0,99}<ANNOTATION_DOCUMENT")


def read_elan(file: File, context: ReadContext) -> Rows:
    try:
        tiers = _tiers(ElementTree.fromstring(file.text().lstrip()))
    except (ElementTree.ParseError, LookupError, RecursionError, ValueError):
        raise file.error("it is not a readable ELAN file", "Save it again from ELAN.") from None
    return tier_rows(file, context, tiers)


def _tiers(document: ElementTree.Element) -> dict[str, list[Segment]]:
    spans = _spans(document)
    parents = {
        annotation.attrib["ANNOTATION_ID"]: annotation.attrib["ANNOTATION_REF"]
        for annotation in document.iter("REF_ANNOTATION")
    }

    def span(name: str) -> Span:
        return spans[name] if name in spans else span(parents[name])

    return {
        tier.attrib["TIER_ID"]: [
            segment(
                annotation.findtext("ANNOTATION_VALUE", ""),
                *span(annotation.attrib["ANNOTATION_ID"]),
                tier.get("PARTICIPANT"),
                per_second=1000,
            )
            for annotation in tier.iterfind("ANNOTATION/*")
        ]
        for tier in document.iter("TIER")
    }


def _spans(document: ElementTree.Element) -> dict[str, Span]:
    """Give each annotation's times. A boundary that has none takes the nearest around it."""
    slots = {
        slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in document.iter("TIME_SLOT")
    }
    spans: dict[str, Span] = {}
    for tier in document.iter("TIER"):
        timed = [annotation.attrib for annotation in tier.iter("ALIGNABLE_ANNOTATION")]
        starts = _filled([slots[annotation["TIME_SLOT_REF1"]] for annotation in timed])
        ends = _filled([slots[annotation["TIME_SLOT_REF2"]] for annotation in reversed(timed)])
        for annotation, start, end in zip(timed, starts, reversed(ends), strict=True):
            spans[annotation["ANNOTATION_ID"]] = start, end
    return spans


def _filled(times: list[str | None]) -> list[str | None]:
    filled: list[str | None] = []
    for time in times:
        filled.append(filled[-1] if time is None and filled else time)
    return filled
