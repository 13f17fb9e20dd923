import csv
import json
import shutil
import tomllib
from pathlib import Path

import jiwer
import polars as pl
import pytest
from publish.test_downloads import incomplete_downloads

from typer_app import ScorecardError, Workspace
from typer_app.demo import DATA, load_demo
from typer_app.display.terminal import laid_out

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
OWN_RUN = pl.DataFrame({"id": ["a"], "reference": ["red kite"], "hypothesis": ["red bite"]})


def load(folder, progress=lambda stage, done, total: None):
    load_demo(folder, progress)
    return Workspace(folder)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return load(tmp_path_factory.mktemp("demo") / "new folder")


@pytest.fixture
def copy(demo, tmp_path):
    return Workspace(shutil.copytree(demo.folder, tmp_path / "copy"))


def contents(workspace):
    queries = (
        "select system, version, date, language_mode, signature, errors from run_scores",
        "select transcriber, normalizer, language, errors from agreement_scores",
        "select system, version, elements, intact from spot_check_scores",
        "select outcome, policy from gate_decisions",
    )
    return [workspace.sql(f"{query} order by all").rows() for query in queries]


def rates(report):
    return {row["language"]: row["rate"] for row in report.languages}


def test_the_newest_version_has_the_best_headline_and_fails_the_gate_on_bambara(demo):
    first, second, third = (demo.show(f"atlas@{version}") for version in ("1.0", "2.0", "3.0"))
    assert first.total["micro_wer"] > second.total["micro_wer"] > third.total["micro_wer"]
    assert (second.gate.outcome, third.gate.outcome) == ("pass", "fail")
    assert {found.language for found in third.gate.findings if found.outcome != "pass"} == {"bm"}
    comparison = demo.compare("atlas@2.0", "atlas@3.0")
    assert comparison.overall.verdict == "better"
    assert [row.language for row in comparison.languages if row.verdict == "worse"] == ["bm"]


def test_the_gate_runs_on_the_settings_that_the_demo_wrote(copy):
    assert copy.gate("atlas@3.0").outcome == "fail"


def test_the_better_error_rate_loses_more_elements(demo):
    comparison = demo.compare("boreal@7", "atlas@3.0")
    assert (comparison.overall.verdict, comparison.elements[0].verdict) == ("better", "worse")
    assert "flatters" in demo.show("atlas@3.0").element_alert
    assert demo.show("boreal@7").element_alert is None


def test_the_vocabulary_saves_elements_and_writes_terms_that_nobody_said(demo):
    raw, helped = demo.show("atlas@3.0"), demo.show("atlas@3.0", custom_vocabulary="catalogue")
    assert helped.elements[0]["intact_rate_low"] > raw.elements[0]["intact_rate"]
    assert {row["outcome"] for row in raw.lost_elements} == {"lost"}
    assert {row["outcome"] for row in helped.lost_elements} == {"lost", "unspoken"}


def test_short_utterances_are_the_fault_of_the_language_identifier(demo):
    assert "identifier is at fault" in demo.show("atlas@3.0").language_id.diagnosis


def test_the_repeated_version_differs_a_little_and_has_not_drifted(demo):
    drift = demo.show("atlas@1.0").drift
    assert drift.comparison.overall.difference != 0
    assert not drift.drifted


def test_dropping_tones_changes_only_nko(demo):
    toned = rates(demo.show("atlas@3.0"))
    toneless = rates(demo.show("atlas@3.0", normalizer="house-toneless"))
    assert toneless.pop("bm-Nkoo") < toned.pop("bm-Nkoo")
    assert toneless == toned


def test_every_language_has_a_floor_under_its_rate(demo):
    languages = demo.show("atlas@3.0").languages
    assert len(languages) == 6
    assert all(0 < row["floor"] < row["rate"] for row in languages)


def test_the_spot_check_agrees_with_the_full_measurement(demo):
    (check,) = demo.list().spot_checks
    full = demo.show("atlas@3.0").elements[0]["intact_rate"]
    assert check["calls"] == 20
    assert check["intact_rate_low"] < full < check["intact_rate_high"]


def test_the_vendor_in_arabizi_is_better_and_would_be_worse_as_written(demo):
    assert demo.compare("medina@1", "zellige@1").overall.verdict == "better"
    as_written = (
        "select system from run_scores where test_set = 'darija' order by errors_as_written"
    )
    assert demo.sql(as_written)["system"].to_list() == ["medina", "zellige"]


def test_the_same_misheard_sounds_tie_in_latin_letters_and_nko(demo):
    overall = demo.compare("joliba-latin@1", "joliba-nko@1").overall
    assert (overall.metric, overall.difference) == ("per", 0)


def test_whisper_on_english_scores_what_jiwer_counts(demo):
    with (DATA / "synthetic" / "references.csv").open(encoding="utf-8") as file:
        said = {r["id"]: r["reference"] for r in csv.DictReader(file) if r["language"] == "en"}
    lines = (DATA / "synthetic" / "whisper-base-forced.jsonl").read_text("utf-8").splitlines()
    heard = {row["id"]: row["hypothesis"] for row in map(json.loads, lines)}
    plain = jiwer.Compose([jiwer.ToLowerCase(), jiwer.SubstituteRegexes({r"[^\w']+": " "})])
    expected = jiwer.wer(plain(list(said.values())), plain([heard[key] for key in said]))
    report = demo.show("whisper@base", language_mode="forced")
    assert rates(report)["en"] == pytest.approx(expected)


def test_every_result_says_what_it_is_and_covers_its_sample(demo):
    rows = demo.sql("select test_set, notice, missing + extra from scorings").rows()
    assert {(name, notice.split()[0], unpaired) for name, notice, unpaired in rows} == {
        ("calls", "Simulated", 0),
        ("darija", "Simulated", 0),
        ("manding", "Simulated", 0),
        ("synthetic", "Synthetic", 0),
    }
    listing = demo.list()
    assert listing.spot_checks[0]["notice"].startswith("Simulated")
    assert [row["transcriber"] for row in listing.transcribers] == ["simulated transcriber"]


def test_every_address_of_the_last_release_still_opens_and_its_download_is_whole(copy):
    site = copy.build().path
    _, *lines = (ROOT / "tests/publish/release_addresses.txt").read_text().splitlines()
    addresses = [f"{folder}/{name}" for folder, *names in map(str.split, lines) for name in names]
    assert len(addresses) > 1000
    assert [address for address in addresses if not (site / address).is_file()] == []
    assert incomplete_downloads(site) == set()


def test_a_second_load_changes_nothing(demo, copy):
    load(copy.folder)
    assert contents(copy) == contents(demo)


def test_an_interrupted_load_is_finished_and_the_users_settings_stay_out_of_it(demo, tmp_path):
    def interrupt(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    own_settings = '[scoring]\nnormalizer = "none"\n'
    (tmp_path / "scorecard.toml").write_text(own_settings)
    with pytest.raises(KeyboardInterrupt):
        load(tmp_path, interrupt)
    workspace = load(tmp_path)
    assert (tmp_path / "scorecard.toml").read_text() == own_settings
    assert contents(workspace) == contents(demo)


def assert_refused(workspace):
    def files():
        paths = workspace.folder.rglob("*")
        return {p: p.read_bytes() for p in paths if p.is_file() and p.suffix != ".lock"}

    before = files()
    with pytest.raises(ScorecardError, match="folder of its own"):
        load(workspace.folder)
    assert files() == before


def test_a_real_run_is_left_alone_even_under_the_demos_names(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.ingest(OWN_RUN, system="atlas", version="1.0", test_set="calls", date="2026-01-12")
    assert_refused(workspace)


def test_a_real_spot_check_is_left_alone(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("call,type,element\na,colour,red\n")
    workspace = Workspace(tmp_path)
    workspace.spot_check(sheet, OWN_RUN.drop("reference"), system="mine", version="1")
    assert_refused(workspace)


def test_a_users_run_on_a_demo_test_set_is_left_alone(copy):
    copy.ingest(DATA / "calls" / "boreal-7.csv", system="mine", version="1", test_set="calls")
    assert_refused(copy)


def test_the_checkout_has_the_demos_settings():
    paths = (ROOT / "scorecard.toml", DATA / "scorecard.toml")
    checkout, bundled = (tomllib.loads(path.read_text("utf-8")) for path in paths)
    assert checkout == bundled


def test_the_answers_fit_in_40_lines_of_100_columns(demo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    for result in (demo.show("atlas@3.0"), demo.compare("atlas@2.0", "atlas@3.0"), demo.rank()):
        assert len(laid_out(result.answer_blocks, on_screen=True).splitlines()) <= 40
