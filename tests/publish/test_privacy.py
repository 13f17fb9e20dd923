import tomllib

import polars as pl
import pytest
from publish.site_support import (
    CARD,
    QUOTING,
    SETTINGS,
    VERSION,
    ingest,
    spot_check,
    text_of,
    utterances,
    words_in,
)
from support import scorecard, settings

from typer_app import Workspace
from typer_app.errors import ScorecardError

pytestmark = pytest.mark.slow

PRIVATE = [
    "zorblat", "quimpax", "velmira", "dostrak", "fendrolu", "48213", "glanvir", "glanvyr",
    "truxome", "wuzzlek", "بغيت", "ديالي", "numéro", "ߓߊߘߋ߲", "spkid", "clipid", "callid",
]  # fmt: skip
SMALL = "systems/atlas/1.0/2026-01-01_calls"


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
    result = workspace.build(transcripts="examples")
    assert words_in(result.path, rows["id"]) == set(rows["id"][10:])
    assert result.transcripts == 20


def test_a_forgotten_speaker_leaves_the_site_and_the_cache(tmp_path):
    frame = utterances(1, 0.5).head(12)
    theirs = pl.when(speaker="spkid01").then(pl.lit(" mysecret")).otherwise(pl.lit(""))
    workspace = Workspace(tmp_path)
    settings(workspace, QUOTING)
    for version in ("1.0", "2.0"):
        ingest(workspace, frame.with_columns(pl.col("hypothesis") + theirs), version, "2026-02-01")
    words = ["mysecret", "spkid01", "clipid04"]
    assert words_in(workspace.build().path, words) == set(words)
    workspace.forget("spkid01")
    site = workspace.build().path
    assert words_in(site, words) | words_in(tmp_path / ".scorecard", words) == set()
    assert "The sample was amended" in text_of(site, VERSION)


def test_the_option_quotes_for_one_build_only(small):
    (small.folder / "scorecard.toml").unlink()
    small.init()
    quoting = scorecard(small.folder, "build", "--transcripts", "all")
    assert "12 transcripts" in quoting.stdout
    assert words_in(small.folder / "site", ["zorblat"])
    site = small.build().path
    assert words_in(site, PRIVATE) | words_in(small.folder / ".scorecard", PRIVATE) == set()
    assert "scorecard serve --transcripts examples" in text_of(site, f"{SMALL}/fr")
    with pytest.raises(ScorecardError, match="not a choice of transcripts"):
        small.build(transcripts="some")


def test_settings_that_ask_only_for_audio_still_open_and_publish_none(small):
    settings(small, '[site]\naudio = "clips"')
    built = small.build()
    assert (built.transcripts, built.clips) == (0, 0)
    assert any("No audio is published" in note for note in built.notes)


@pytest.mark.parametrize("transcripts", ["none", "all"])
def test_only_listed_attributes_are_published_however_many_values_they_have(tmp_path, transcripts):
    frame = pl.DataFrame(
        {
            "reference": "a b",
            "hypothesis": "a c",
            "email": [f"person{row % 2}@example.org" for row in range(180)],
            "diagnosis": ["asthma", "asthma", "gout"] * 60,
            "city": [f"town{row % 60}x" for row in range(180)],
        }
    )
    workspace = Workspace(tmp_path)
    ingest(workspace, frame, "1", "2026-01-01")
    settings(workspace, '[site]\nbreakdowns = ["city", "acent"]')
    built = workspace.build(transcripts=transcripts)
    values = ["town59x", "person0", "asthma", "diagnosis"]
    assert words_in(built.path, values) == {"town59x"}
    assert (built.breakdowns, built.withheld) == (["city"], ["diagnosis", "email"])
    withheld, misspelled = built.notes
    assert "acent" in misspelled
    line = withheld.splitlines()[-1]
    assert tomllib.loads(line) == {"breakdowns": ["city", "acent", "diagnosis", "email"]}


def test_attributes_are_crossed_only_when_asked(small):
    settings(small, '[site]\ntranscripts = "all"\nbreakdowns = ["channel", "client"]')
    assert "×" not in text_of(small.build().path, SMALL)
    settings(small, '[site]\ntranscripts = "all"\nbreakdowns = ["channel × client"]')
    assert "By channel × client" in text_of(small.build().path, SMALL)


def test_the_count_covers_fragments_and_ids_whether_cached_or_not(tmp_path):
    rows = {
        "id": ["first", "second", "flawless"],
        "speaker": ["ann", "bob", "cleo"],
        "recording": ["monday", "monday", "tuesday"],
        "reference": ["the cat sat", "the dog ran", "all is well"],
        "hypothesis": ["the hen sat", "the fox ran", "all is well"],
    }
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows), "1", "2026-01-01", language="en")
    spot_check(workspace, "atlas", "1")
    # Four confused words, and the spot check's miss with its nearest passage.
    # The two quoted utterances, their recording, and the call of that miss.
    for _ in range(2):
        built = workspace.build(transcripts="examples")
        assert (built.fragments, built.ids, built.speakers) == (4 + 2, 2 + 1 + 1, 3)
    built = workspace.build()
    assert (built.transcripts, built.fragments, built.ids, built.speakers) == (0, 0, 0, 0)
