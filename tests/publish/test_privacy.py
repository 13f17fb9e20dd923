import html
import json
import re

import polars as pl
from publish.site_support import CARD, SETTINGS, VERSION, files_of, ingest, text_of, utterances

from typer_app import Workspace

PRIVATE = [
    "zorblat", "quimpax", "velmira", "dostrak", "fendrolu", "48213", "glanvir", "glanvyr",
    "truxome", "wuzzlek", "بغيت", "ديالي", "numéro", "ߓߊߘߋ߲", "spkid", "clipid", "callid",
]  # fmt: skip


def words_in(folder, words):
    found = set()
    for content in files_of(folder).values():
        text = html.unescape(content.decode("utf-8", "replace")).lower()
        text = re.sub(r"\\u[0-9a-f]{4}", lambda escape: json.loads(f'"{escape[0]}"'), text)
        text = re.sub(r"\d*\.\d+", "", text)  # a rate's digits can spell any number
        found |= {word for word in words if word in text}
    return found


def test_none_leaves_no_word_or_id_in_the_site_or_beside_it(workspace):
    assert words_in(workspace.folder / "site", PRIVATE) == set(PRIVATE)
    private = '[site]\ntranscripts = "none"\nbreakdowns = ["Channel"]\n'
    (workspace.folder / "scorecard.toml").write_text(private + SETTINGS)
    result = workspace.build()
    assert result.transcripts == 0
    assert words_in(result.path, PRIVATE) == set()
    assert words_in(workspace.folder / ".scorecard", PRIVATE) == set()
    assert "By channel" in text_of(result.path, CARD)
    assert "Kept private: 2 attributes" in text_of(result.path, CARD)
    assert "They are not named on this site" in text_of(result.path, f"{CARD}/fr")


def test_examples_are_the_twenty_with_most_errors(tmp_path):
    rows = {
        "id": [f"clip{errors:02}x" for errors in range(30)],
        "reference": ["a " * 30] * 30,
        "hypothesis": ["b " * errors + "a " * (30 - errors) for errors in range(30)],
    }
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows), "1", "2026-01-01")
    result = workspace.build()
    assert words_in(result.path, rows["id"]) == set(rows["id"][10:])
    assert result.transcripts == 20


def test_a_forgotten_speaker_leaves_the_site_and_the_cache(tmp_path):
    frame = utterances(1, 0.5).head(12)
    theirs = pl.when(speaker="spkid01").then(pl.lit(" mysecret")).otherwise(pl.lit(""))
    workspace = Workspace(tmp_path)
    for version in ("1.0", "2.0"):
        ingest(workspace, frame.with_columns(pl.col("hypothesis") + theirs), version, "2026-02-01")
    words = ["mysecret", "spkid01", "clipid04"]
    assert words_in(workspace.build().path, words) == set(words)
    workspace.forget("spkid01")
    site = workspace.build().path
    assert words_in(site, words) | words_in(tmp_path / ".scorecard", words) == set()
    assert "The sample was amended" in text_of(site, VERSION)
