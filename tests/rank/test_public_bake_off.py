"""Eight commercial systems on FLEURS, from one long table."""

import pytest

from typer_app import Workspace

pytestmark = pytest.mark.slow

# With no normalizer: who makes the fewest word errors, and how many.
FEWEST = {
    "gpt-4o-transcribe": {"de": 250, "en": 324, "es": 341, "fr": 443, "pt": 310, "ru": 327},
    "elevenlabs": {"id": 315, "ko": 347, "vi": 471},
}


def test_the_known_best_in_each_language_and_the_known_speeds(public_data, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.ingest(
        public_data / "bake-off" / "outputs.parquet",
        columns={"system": "model"},
        version="2026-07",
        test_set="fleurs",
        normalizer="none",
    )
    (fleurs,) = workspace.rank().test_sets
    words = dict(workspace.sql("select distinct language, words from language_scores").rows())
    best = {row.language: row.systems[0] for row in fleurs.languages}
    for name, fewest in FEWEST.items():
        for language, errors in fewest.items():
            assert (best[language].system, best[language].standing) == (name, "best")
            assert best[language].rate == pytest.approx(errors / words[language])
    partial = {row.system for row in fleurs.overall.systems if row.standing == "not_covered"}
    assert partial == {"amivoice", "mistral-voxtral"}
    speeds = {row["system"]: round(row["rtf_median"], 4) for row in fleurs.speed_and_price}
    assert (speeds["gpt-4o-transcribe"], speeds["gemini-2.5-pro"]) == (0.0928, 0.4679)
