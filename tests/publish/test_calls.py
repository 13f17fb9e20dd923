"""Every error of a long call can be reached and heard, and "examples" gives away no more."""

import json
import re
import shutil

import jiwer
import polars as pl
import pytest
from publish.call_support import (
    CALL,
    CARD,
    LAST_WORD,
    TURN_SECONDS,
    TURNS,
    heard,
    hypothesis,
    pitch_at,
    reference_words,
    write_audio,
)
from publish.site_support import files_of, ingest, source_of, text_of

from typer_app import Workspace
from typer_app.publish import CLIPS

pytestmark = pytest.mark.slow


@pytest.fixture
def copy(call, tmp_path):
    return Workspace(shutil.copytree(call[0].folder, tmp_path / "copy"))


def index_of(site, address):
    script = (site / address / "passages.js").read_text("utf-8")
    return json.loads(script.removeprefix("scorecardPassages(").removesuffix(")"))


def words_of(text):
    return set(re.findall(r"\bw[a-j]{4}\b", text))


def test_the_pages_of_a_call_hold_every_word_and_every_error_of_both_versions(call):
    site = call[1].path
    pages = source_of(site, CALL) + source_of(site, f"{CALL}/2")
    turns = re.findall(r'<li id="p.*?</li>', pages, re.S)
    assert len(turns) == TURNS
    sides = zip(*(turn.split("sc-before") for turn in turns), strict=True)
    for version, side in zip("21", sides, strict=True):
        expected = jiwer.process_words(" ".join(reference_words()), hypothesis(version))
        assert "".join(side).count('<span class="S"') == expected.substitutions
        assert words_of("".join(side)) == words_of(" ".join(reference_words()))
    assert "1:40 11 errors, was 1" in text_of(site, f"{CALL}/2")


def test_each_turn_has_its_own_clip_once_for_both_versions(call):
    site = call[1].path
    assert (call[1].clips, call[1].missing_clips) == (TURNS, 0)
    assert not any("clip" in note for note in call[1].notes)
    assert len(files_of(site / CLIPS)) == TURNS
    third = re.findall(r'<audio [^>]*src="([^"]+)"', source_of(site, CALL))[2]
    assert heard(site / CALL / third) == (TURN_SECONDS, pitch_at(4), pitch_at(5))


def test_examples_are_the_worst_passages_and_the_index_holds_no_other(copy):
    settings = copy.folder / "scorecard.toml"
    settings.write_text(settings.read_text().replace('"all"', '"examples"'))
    result = copy.build()
    site, page = result.path, source_of(result.path, f"{CARD}/en")
    assert not (site / CALL).exists()
    assert (
        re.search(r'class="sc-table sc-utterances sc-found.*?id="(p[\d-]+)"', page, re.S)[1]
        == "p0-2000"
    )
    index = index_of(site, f"{CARD}/en")
    assert {each["anchor"] for each in index} == set(re.findall(r'id="(p\d+-\d+)"', page))
    assert words_of(json.dumps(index)) <= words_of(page)
    for folder in (site, copy.folder / ".scorecard"):
        assert not any(LAST_WORD.encode() in each for each in files_of(folder).values())
    played = {name for each in files_of(site).values() for name in re.findall(rb"\w+\.mp3", each)}
    assert {name.encode() for name in files_of(site / CLIPS)} == {n for n in played if len(n) == 24}
    assert 0 < result.clips < TURNS / 4


def test_segments_make_a_call_and_their_clips_follow_the_audio_and_forget(tmp_path):
    words = reference_words()
    said = [" ".join(words[at * 40 : at * 40 + 40]) for at in range(8)]
    segments = pl.DataFrame(
        {
            "id": [f"s{at}" for at in range(8)],
            "recording": "board",
            "speaker": ["ann", "bo"] * 4,
            "start": range(14, -1, -2),
            "end": range(16, 1, -2),
            "audio": "board.wav",
            "reference": said,
            "hypothesis": said,
        }
    )
    (tmp_path / "scorecard.toml").write_text('[site]\ntranscripts = "all"\naudio = "clips"')
    workspace = Workspace(tmp_path)
    ingest(workspace, segments, "2", "2026-02-01", language="en")
    result = workspace.build()
    assert (result.clips, result.missing_clips) == (0, 8)
    assert "8 clips could not be cut, because the file is not in audio_root" in result.notes[0]
    assert "<audio" not in source_of(result.path, CALL)
    assert re.findall(r'<li id="p(\d)', source_of(result.path, CALL)) == list("76543210")

    write_audio(tmp_path / "board.wav", 16)
    assert workspace.build().clips == source_of(result.path, CALL).count("<audio") == 8
    workspace.forget("ann")
    assert [*tmp_path.rglob("*.mp3"), *tmp_path.glob(".scorecard/clips/*")] == []
    starts = [heard(clip)[1] for clip in (workspace.build().path / CLIPS).iterdir()]
    assert sorted(starts) == [pitch_at(second) for second in (0, 4, 8, 12)]


def test_a_cer_language_is_ranked_by_character_errors_and_says_so(tmp_path):
    (tmp_path / "scorecard.toml").write_text('[languages.bm]\nprimary_metric = "cer"')
    rows = {
        "id": ["three-slips", "one-long-word"],
        "reference": ["kuma kuma kuma", "ka makonyoninya"],
        "hypothesis": ["koma koma koma", "ka"],
    }
    workspace = Workspace(tmp_path)
    ingest(workspace, pl.DataFrame(rows), "2", "2026-02-01", language="bm")
    text = text_of(workspace.build(transcripts="examples").path, f"{CARD}/bm")
    assert "those with most character errors first" in text
    assert re.search(r"Character errors CER .*one-long-word 13 87%.*three-slips 3 21%", text)
