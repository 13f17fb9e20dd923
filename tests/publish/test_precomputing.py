"""Precomputing makes a build quicker, and changes none of its files."""

import pytest
from publish.site_support import files_of, ingest, utterances

from typer_app.publish import discard_generated, version_pages
from typer_app.store import precomputed

pytestmark = pytest.mark.slow


def test_a_site_is_the_same_with_and_without_precomputing(small, monkeypatch):
    for number in range(2, 6):
        frame = utterances(number, 0.4).gather_every(3)
        frame[0, "hypothesis"] = "wuzzlek " * 30  # a loop, which is no confusion
        frame[1, "language"] = "zh"  # whose characters' confusions read only some of the errors
        ingest(small, frame, f"{number}.0", f"2026-0{number}-01", test_set="mixed")
    # One cursor then takes a batch of three, and next a batch that is too small to precompute.
    monkeypatch.setattr(version_pages, "_THREADS", 1)
    monkeypatch.setattr(version_pages, "_MOST_IN_A_BATCH", 3)
    hidden, hide = [], precomputed._hide

    def noted(store, views, scoring_ids):
        hidden.append((views, len(scoring_ids)))
        hide(store, views, scoring_ids)

    monkeypatch.setattr(precomputed, "_hide", noted)
    quick = files_of(small.build().path)
    assert hidden == [(precomputed._TOTALS, 5), (precomputed._TEXTS, 3)]
    assert any(str(name).endswith("characters.csv") for name in quick)

    discard_generated(small.folder)
    monkeypatch.setattr(version_pages, "_FEWEST_TO_PRECOMPUTE", 99)
    assert files_of(small.build().path) == quick
    assert len(hidden) == 2
