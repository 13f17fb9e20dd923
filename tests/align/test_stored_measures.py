"""Speakers, punctuation and several references, from files to views and sections."""

import json

import pytest
from support import one, settings

from typer_app import Workspace
from typer_app.report.measure_sections import measure_sections
from typer_app.report.section import Paragraph
from typer_app.store import Database
from typer_app.store.catalog import scorings

pytestmark = pytest.mark.slow

SAID = [("ann", "Good morning, Bo."), ("bo", "Is it raining?"), ("ann", "It is.")]
RIGHT = [("1", "Good morning Bo."), ("2", "is it raining?"), ("1", "It is.")]
MERGED = [("1", "Good morning, Bo. Is it raining? It is.")]


def seglst(path, calls):
    segments = [
        {"session_id": f"call{n}", "speaker": f"{who}{n}", "words": text}
        | {"start_time": at, "end_time": at + 3 / len(turns)}
        for n, turns in enumerate(calls)
        for at, (who, text) in enumerate(turns)
    ]
    path.write_text(json.dumps(segments))
    return path


def ingest(workspace, version, calls, **options):
    source = seglst(workspace.folder / f"{version}.json", calls)
    identity = {"system": "asr", "version": version, "test_set": "calls", "language": "en"}
    return workspace.ingest(source, **identity, **options)


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("calls"))
    ingest(workspace, "1", [RIGHT] * 4, reference=seglst(workspace.folder / "r.json", [SAID] * 4))
    settings(workspace, "[scoring]\nformatting = true\n")
    ingest(workspace, "2", [MERGED] * 3 + [RIGHT])
    return workspace


def test_cpwer_and_its_cost_have_intervals_over_recordings(calls):
    row = one(calls, "from attribution_scores where version = '2'")
    # In a merged call, Bo's three words are dropped for Bo and added for Ann.
    assert [row[name] for name in ("recordings", "words", "errors", "cp_errors")] == [4, 32, 0, 18]
    assert row["system_speakers"] == 5
    assert row["cpwer"] == row["attribution_cost"] == 18 / 32
    left_out = [12 / 24] * 3 + [18 / 24]
    margin = 3.182446 * (3 / 4 * sum((rate - 18 / 32) ** 2 for rate in left_out)) ** 0.5
    # Single utterances scatter a little more here, and the wider interval counts.
    assert margin < row["attribution_cost_high"] - 18 / 32 < 1.1 * margin
    assert row["cpwer_low"] < row["cpwer"] < row["cpwer_high"]


def test_compare_gives_the_difference_in_cpwer(calls):
    comparison = calls.compare("asr@1", "asr@2")
    assert comparison.overall.difference == 0
    assert (comparison.attribution.baseline, comparison.attribution.difference) == (0, 18 / 32)


def test_the_sections_say_what_was_counted(calls):
    with Database(calls.folder / "data" / "results.duckdb").reading() as store:
        sections = measure_sections(store, scorings(store)[-1])
    text = " ".join(b.text for each in sections for b in each.blocks if isinstance(b, Paragraph))
    assert "That is 56.2 points above the 0.0% for the words alone." in text
    assert "Of 16 punctuation marks in the references, the system got 94% right" in text
    assert "no more speakers than there are recordings" not in text


def test_formatting_is_scored_once_it_is_set_and_changes_no_signature(calls):
    rows = calls.sql('select version, mark, "precision", recall, f1 from formatting_scores')
    assert sorted(rows.rows()) == [
        ("2", ",", 1, 3 / 4, pytest.approx(6 / 7)),
        ("2", ".", 1, 1, 1),
        ("2", "?", 1, 1, 1),
        ("2", "case", 1, 15 / 16, pytest.approx(30 / 31)),
    ]
    assert one(calls, "select count(distinct signature) as n from scorings")["n"] == 1


def test_rescoring_finds_both_again_and_forgetting_leaves_the_other_speakers(workspace):
    ingest(workspace, "1", [MERGED] * 2, reference=seglst(workspace.folder / "r.json", [SAID] * 2))
    settings(workspace, "[scoring]\nformatting = true\n")
    workspace.rescore("asr@1", normalizer="sclite")
    counts = "select words, cp_errors from attribution_scores where normalizer = 'sclite'"
    marks = "select mark, in_reference from formatting_scores order by mark"
    assert workspace.sql(counts).rows() == [(16, 12)]
    assert workspace.sql(marks).rows() == [(",", 2), (".", 4), ("?", 2), ("case", 8)]
    workspace.forget("bo0")
    assert workspace.sql(counts).rows() == [(13, 6)]
    assert workspace.sql(marks).rows() == [(",", 2), (".", 4), ("?", 1), ("case", 7)]


@pytest.mark.parametrize("suffix", ["stm", "seglst.json"])
def test_meetevals_own_example(workspace, public_data, suffix):
    source, reference = (public_data / "meeteval" / f"{side}.{suffix}" for side in ("hyp", "ref"))
    identity = {"system": "asr", "version": "1", "test_set": "meetings", "language": "en"}
    workspace.ingest(source, reference=reference, normalizer="none", **identity)
    assert workspace.sql("select cp_errors, words from attribution_scores").rows() == [(25, 92)]
