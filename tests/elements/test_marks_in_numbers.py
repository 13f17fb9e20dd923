from pathlib import Path

import polars as pl
import pytest
from text.text_support import aligned

from typer_app.measures.element_settings import ElementSettings
from typer_app.measures.elements.judging import judge_elements
from typer_app.text.resolve import resolve_normalizer

NORMALIZERS = {name: resolve_normalizer(name, {}, Path()) for name in ("standard", "fair")}


@pytest.mark.parametrize("preset", NORMALIZERS)
@pytest.mark.parametrize(
    ("said", "written", "outcome"),
    [
        ("<4", ">4", "lost"),
        ("<4", "4", "lost"),
        ("4", "<4", "lost"),
        ("<4", "less than four", "intact"),
        ("less than four", "<4", "intact"),
        ("more than four", "<4", "lost"),
        ("1/2", "1-2", "lost"),
        ("1-2", "1/2", "lost"),
        ("1/2", "a half", "intact"),
        ("130/85", "one thirty over eighty five", "intact"),
        ("one thirty over eighty five", "130/85", "intact"),
        ("10:30", "half past ten", "intact"),
        ("ten thirty", "10:30", "intact"),
        ("five to ten", "5-10", "intact"),
        ("two million dollars", "$2M", "intact"),
        ("two billion dollars", "$2M", "lost"),
        ("two dollars", "$2M", "lost"),
        ("5550104477", "555-010-4477", "intact"),
    ],
)
def test_a_number_is_intact_only_with_its_marks(said, written, outcome, preset):
    reference, normalizer = f"it was {said} then", NORMALIZERS[preset]
    rows = aligned([(reference, f"it was {written} then")], "en", normalizer).with_columns(
        position=pl.lit(0, pl.Int32),
        id=pl.lit("u"),
        reference=pl.lit(reference),
        language=pl.lit("en"),
    )
    assert set(judge_elements(rows, normalizer, ElementSettings())["outcome"]) == {outcome}
