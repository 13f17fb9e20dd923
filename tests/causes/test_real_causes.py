"""Findings that are known from reading the public data."""

import polars as pl
import pytest
from support import add_all, run_of

pytestmark = pytest.mark.slow


def test_the_malay_regression_is_added_passages_on_a_few_short_clips(workspace, public_data):
    def clips(version):
        frame = pl.read_ndjson(public_data / "malay" / f"gemini-{version}-flash.jsonl")
        return frame.select("reference", "category", hypothesis="prediction").with_row_index("id")

    add_all(workspace, *(run_of(clips(each), each, language="ms") for each in ("2.5", "3.6")))
    found = workspace.compare("asr@2.5", "asr@3.6")
    assert "mostly from added passages" in found.sentence
    assert found.concentration.utterances < 50
    assert [place.value for place in found.places] == ["short-inputs"]


def test_the_thai_clips_that_most_systems_hear_twice_lead_the_suspects(workspace, public_data):
    outputs = pl.read_parquet(public_data / "bake-off" / "outputs.parquet")
    thai = outputs.filter(language="th").select(
        "model", "id", "language", "reference", "hypothesis"
    )
    systems = thai.partition_by("model", as_dict=True, include_key=False)
    add_all(workspace, *(run_of(rows, system=name) for (name,), rows in systems.items()))
    found = workspace.sql(
        "select utterance_id from suspect_references order by errors desc limit 2"
    )
    assert set(found["utterance_id"]) == {"th_0023", "th_0065"}
