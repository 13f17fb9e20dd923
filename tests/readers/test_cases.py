"""Small inputs that were once misread or refused, through the command line."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from typer_app import Workspace
from typer_app.cli.app import app
from typer_app.errors import ScorecardError

pytestmark = pytest.mark.slow

CASES = Path(__file__).parent / "cases"
SCLITE = "hyp.ctm --reference ref.stm --aligner sclite --normalizer sclite"
FOLDERS = "out --reference ref"


@pytest.fixture
def ingest(tmp_path, monkeypatch):
    def run(case, arguments):
        monkeypatch.chdir(shutil.copytree(CASES / case, tmp_path / case))
        language = [] if "--language" in arguments else ["--language", "en"]
        identity = ["--system", "asr", "--version", "1", "--test-set", "t", "--json"]
        words = ["ingest", *shlex.split(arguments), *language, *identity]
        run.said = CliRunner().invoke(app, words, catch_exceptions=False).output
        return Workspace(tmp_path / case)

    return run


def counts(workspace):
    return workspace.sql("select errors, words from run_scores").row(0)


@pytest.mark.parametrize(
    ("case", "arguments", "errors", "words"),
    [
        ("whisper-cpp", "hyp.json --reference ref.txt", 1, 6),
        ("whisper-cpp-folder", FOLDERS, 0, 8),
        ("whisperx", FOLDERS, 0, 4),
        ("assemblyai", FOLDERS, 0, 4),
        ("printed-times", FOLDERS, 0, 3),
        ("subtitles", "hyp.srt --reference ref.srt", 1, 6),
        ("textgrid-elan", "a.json --reference ref/a.TextGrid", 0, 4),
        ("textgrid-elan", "a.json --reference ref/a.eaf", 0, 4),
        ("seglst", "hyp.json --reference ref.json", 0, 8),
        ("recording-against-segments", "hyp.json --reference ref.stm", 1, 6),
        ("other-line-breaks", "hyp.txt --reference ref.txt --format text", 1, 6),
        ("two-references", "hyp.txt --reference ref1.txt --reference ref2.txt", 0, 5),
        ("sphinx-trn", "hyp.trn --reference ref.trn", 1, 6),
        ("stm-same-times", "hyp.stm --reference ref.stm", 2, 5),
        ("stm-overlap", SCLITE, 1, 4),
        ("stm-ignore-mark", SCLITE, 0, 3),
        ("icefall-mixed", "recogs-dev.txt --language zh", 3, 46),
        ("fstalign-1.12", "call.sbs", 1, 2),
        ("sclite-prf", "out.prf", 0, 4),
        ("speechbrain-empty", "wer.txt", 1, 3),
        ("nlp-punctuation", "hyp --reference ref --normalizer punct", 2, 2),
        ("saved-tables", "ctrlz.csv", 2, 2),
    ],
)
def test_errors_and_words(ingest, case, arguments, errors, words):
    assert counts(ingest(case, arguments)) == (errors, words)


@pytest.mark.parametrize(
    ("case", "arguments", "said"),
    [
        ("rttm", "hyp.rttm --reference ref.rttm", "holds no words"),
        ("other-line-breaks", "hyp.txt --reference ref.txt", "--format text"),
        ("saved-tables", "reprdict.csv", "line 2: the hypothesis is a printed Python value"),
        ("saved-tables", "reprdictlist.csv", "line 2: the hypothesis is a printed Python value"),
        ("saved-tables", "tr.csv", "--encoding Windows-1254"),
    ],
)
def test_refusals(ingest, case, arguments, said):
    with pytest.raises(ScorecardError, match=said):
        ingest(case, arguments)


def test_audio_events_are_not_speech(ingest):
    workspace = ingest("elevenlabs", FOLDERS)
    assert counts(workspace) == (0, 4)
    assert workspace.sql("select detected_language from language_confusions").item() == "en"


def test_a_row_marked_to_be_ignored_is_left_out_with_a_note(ingest):
    assert counts(ingest("ignore-mark-in-table", "out.jsonl")) == (0, 4)
    assert "Left out 1 segment" in ingest.said


def test_a_class_label_is_read_by_its_name(ingest):
    workspace = ingest("parquet-class-label", "out.csv --reference test.parquet --language fr")
    assert workspace.sql("select language, errors, words from language_scores").rows() == [
        ("fr", 0, 8)
    ]


def test_a_cut_keeps_its_own_custom_fields(ingest):
    workspace = ingest("lhotse-cut-custom", "hyp.txt --reference cuts.jsonl")
    dimensions = workspace.sql("select dimension from slice_scores")["dimension"]
    assert {"age", "accent"} <= set(dimensions)


def test_two_codes_for_one_language_are_no_mistake(ingest):
    workspace = ingest("language-aliases", "out.csv --language-mode detected")
    mistaken = workspace.sql("select mistaken from language_confusions")["mistaken"]
    assert mistaken.to_list() == [False] * 4


def test_a_sign_in_the_punctuation_column_belongs_to_its_number(ingest):
    workspace = ingest("nlp-percent", "hyp --reference ref")
    assert workspace.sql("select text, outcome from elements").rows() == [("50%", "intact")]


def test_the_missing_value_of_r_is_pointed_out(ingest):
    ingest("saved-tables", "R.csv --dry-run")
    assert "No speaker is given for 2 utterances" in ingest.said


def test_polish_keeps_its_letters(ingest):
    ingest("saved-tables", "pl.csv --dry-run")
    assert "Zażółć gęślą jaźń" in str(json.loads(ingest.said))
