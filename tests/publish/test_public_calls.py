import json

import pytest
from publish.site_support import source_of

from typer_app import Workspace

pytestmark = pytest.mark.slow


def test_every_error_and_lost_element_of_an_earnings_call_is_reached(public_data, tmp_path):
    calls, workspace = public_data / "earnings21", Workspace(tmp_path)
    (tmp_path / "scorecard.toml").write_text('[site]\ntranscripts = "all"')
    card = workspace.ingest(
        calls / "google/4359971.nlp",
        reference=calls / "references/4359971.nlp",
        system="google",
        version="1",
        test_set="calls",
        date="2026-01-01",
        language="en",
    ).scorecard
    folder = workspace.build().path / "systems/google/1/2026-01-01_calls/en"
    script = (folder / "passages.js").read_text("utf-8")
    index = json.loads(script.removeprefix("scorecardPassages(").removesuffix(")"))
    assert sum(each["errors"] for each in index) == card.total["errors"] > 1000
    lost = card.elements[0]["elements"] - card.elements[0]["intact"]
    assert sum(len(each.get("lost", ())) for each in index) == lost > 50
    assert any("euros" in each["words"] for each in index)
    for page in {each["page"] for each in index}:
        source = source_of(folder, page.removesuffix("index.html"))
        assert all(f'id="{each["anchor"]}"' in source for each in index if each["page"] == page)
    for speaker, errors in workspace.sql("select speaker, errors from speaker_scores").rows():
        assert sum(each["errors"] for each in index if each["speaker"] == speaker) == errors
