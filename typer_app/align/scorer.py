"""The former entry to `aligning.align`, until its last caller has moved."""

from typing import NamedTuple

import polars as pl

from typer_app.align.aligning import align
from typer_app.text.normalizer import Normalizer


class Scored(NamedTuple):
    aligned: pl.DataFrame


def score(frame: pl.DataFrame, normalizer: Normalizer) -> Scored:
    return Scored(align(frame, normalizer))
