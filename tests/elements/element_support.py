"""Judge the decisive elements of one pair."""

from pathlib import Path

import polars as pl
from align.scoring_support import frame_of

from typer_app.align.run import align
from typer_app.measures.element_settings import ElementSettings
from typer_app.measures.elements.judging import judge_elements
from typer_app.readers.elements import mark_elements
from typer_app.readers.schema import ReadOptions, Transcripts
from typer_app.readers.tables.elements import parse_elements
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import NormalizerSettings

DECLARED = {
    "spelled": NormalizerSettings(extends="standard", digits="spell"),
    "house": NormalizerSettings(extends="standard", variants=[["okay", "o k"]]),
}
NORMALIZERS = {
    name: resolve_normalizer(name, DECLARED, Path())
    for name in ("standard", "standard@1", "none", "fair", *DECLARED)
}


def judged(
    reference, hypothesis, language="en", listed=None, turns=None, normalizer="standard", **chosen
):
    frame = frame_of([(reference, hypothesis)], language, turns and [turns])
    frame = frame.with_columns(id=pl.lit("u1"))
    if listed:
        frame = frame.with_columns(elements=parse_elements(pl.Series([listed])))
    frame = mark_elements(Transcripts(frame, "test", "frame"), [], ReadOptions()).frame
    rows = frame.with_columns(align(frame, NORMALIZERS[normalizer]))
    return judge_elements(rows, NORMALIZERS[normalizer], ElementSettings(**chosen))


def outcomes(*args, **options):
    return " ".join(judged(*args, **options)["outcome"])


def found(reference, language="en", **options):
    results = judged(reference, "", language, **options)
    return [f"{kind}:{text}" for kind, text in results.select("element_type", "text").rows()]
