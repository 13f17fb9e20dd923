"""Figures that others have published, from their own files."""

import polars as pl
import pytest
from scoring.scoring_support import normalizer

from typer_app.readers import read_run
from typer_app.readers.shape import ReadOptions
from typer_app.scoring.scorer import score


def totals(hypotheses, references, preset, **options):
    """Correct, substituted, deleted and inserted words."""
    frame = read_run([hypotheses], [references], [], ReadOptions(), None).source.frame
    frame = frame.with_columns(
        position=pl.int_range(pl.len(), dtype=pl.Int32), language=pl.lit("en")
    )
    counts = score(frame, normalizer(preset), **options).counts
    words, s, d, i = counts.select("words", "substitutions", "deletions", "insertions").sum().row(0)
    return words - s - d, s, d, i


@pytest.mark.parametrize(
    ("hypotheses", "references", "published"),
    [
        ("csrnab.hyp", "csrnab.ref", (1263, 131, 12, 26)),
        ("lvc_hyp.ctm", "lvc_ref.stm", (1013, 540, 226, 171)),
    ],
)
def test_nist_regression_files(public_data, hypotheses, references, published):
    folder = public_data / "sclite"
    assert totals(folder / hypotheses, folder / references, "sclite", aligner="sclite") == published


def test_earnings_21_is_near_the_published_rates_and_in_their_order(public_data):
    folder = public_data / "earnings21"
    rates = []
    for system in ("google", "microsoft", "rev-espnet"):
        c, s, d, i = totals(folder / system, folder / "references", "standard")
        rates.append(100 * (s + d + i) / (c + s + d))
    assert rates == pytest.approx([18.5, 16.2, 12.7], abs=1.2)
    assert rates == sorted(rates, reverse=True)
