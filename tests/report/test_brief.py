"""A brief claims what `compare`, `rank` and `gate` do and no more, and quotes nothing."""

import json
import re
from dataclasses import replace

import pytest
from support import add_all, one, run_of, settings, table
from typer.testing import CliRunner

from typer_app.cli.app import app
from typer_app.errors import ScorecardError
from typer_app.messages import ENGLISH
from typer_app.publish.brief_page import as_html
from typer_app.report.brief_of_gate import of_gate
from typer_app.store import catalog
from typer_app.verdicts.gate_decision import Decision
from typer_app.workspace import Workspace

pytestmark = pytest.mark.slow

SPEAKERS, NOTICE = 12, "Simulated data: <b>nobody</b> made these calls."
RULES = """
[site]
transcripts = "all"
breakdowns = ["region"]
[[gate.protect]]
slice = { agent = "SECRETagent" }
max_rate = 0.01
[[gate.protect]]
slice = { region = "north" }
max_rate = 0.9
"""


def calls(lost, wrong, numbers=5):
    """Give each speaker 20 words and some numbers. `lost` and `wrong` count errors by speaker."""
    rows = []
    for at in range(SPEAKERS):
        words = [f"secretword{letter}" for letter in "abcdefghijklmnopqrst"]
        heard = ["secretmiss"] * wrong(at) + words[wrong(at) :]
        for place in range(numbers):
            words += [f"{731 + place}", "then"]
            heard += ["secretmiss" if place < lost(at) else f"{731 + place}", "then"]
        texts = {"reference": " ".join(words), "hypothesis": " ".join(heard)}
        labels = {"id": f"SECRETid{at}", "speaker": f"SECRETspeaker{at}", "agent": "SECRETagent"}
        rows.append(texts | labels | {"language": "en", "region": "north"})
    return rows


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    """`careful` loses 6 numbers, `fluent` 42 and `twin` 43, but `careful` gets more words wrong."""
    workspace = Workspace(tmp_path_factory.mktemp("brief"))
    settings(workspace, RULES)
    careful, fluent = (lambda at: at % 2, lambda at: 10), (lambda at: 3 + at % 2, lambda at: 1)
    twin = (lambda at: 4 - at % 2 + (at == 0), lambda at: 1)
    add_all(
        workspace,
        run_of(calls(*careful), system="careful", notice=NOTICE),
        run_of(calls(*fluent), system="fluent"),
        run_of(calls(*twin), system="twin"),
        run_of(calls(*careful, numbers=2), system="careful", test_set="few"),
        run_of(calls(*fluent, numbers=2), system="fluent", test_set="few"),
    )
    workspace.gate("twin@1")
    sheet = workspace.folder / "heard.csv"
    sheet.write_text("call,type,text\nSECRETid0,name,secretname\nSECRETid1,number,735\n")
    transcripts = table(calls(*fluent)).select("id", "hypothesis")
    workspace.spot_check(sheet, transcripts, system="quick", version="1", notice=NOTICE)
    return workspace


def words_of(brief):
    return re.sub(r"<style>.*?</style>|<[^>]*>", "", brief.html, flags=re.DOTALL)


@pytest.mark.parametrize(
    ("baseline", "candidate", "verdict", "words"),
    [
        (
            "fluent",
            "careful",
            "better",
            "careful 1 loses fewer numbers than fluent 1: 6 against 42",
        ),
        ("careful", "fluent", "worse", "fluent 1 loses more numbers than careful 1: 42 against 6"),
        ("fluent", "twin", "within_noise", "does not settle whether twin 1 or fluent 1"),
    ],
)
def test_elements_lead_with_the_verdict_of_compare(trial, baseline, candidate, verdict, words):
    runs = [f"{baseline}@1", f"{candidate}@1"]
    brief, compared = trial.brief(runs, test_set="calls"), trial.compare(*runs, test_set="calls")
    assert (brief.kind, brief.leads_with) == ("comparison", "elements")
    assert brief.verdict == compared.elements[0].verdict == verdict
    assert words in brief.claim and "out of 60" in brief.claim and "2026-03-01" in brief.claim
    assert f"“{compared.overall.verdict.replace('_', ' ')}”." in words_of(brief)
    assert "human transcribers disagree" not in brief.claim  # no floor was measured
    assert ("twin 1 fails the release gate" in words_of(brief)) == (candidate == "twin")


def test_the_error_rate_leads_where_elements_are_few(trial):
    runs = ["fluent@1", "careful@1"]
    brief, compared = trial.brief(runs, test_set="few"), trial.compare(*runs, test_set="few")
    assert (brief.leads_with, brief.verdict) == ("error_rate", compared.overall.verdict)
    assert "careful 1 is worse than fluent 1" in brief.claim
    assert all(sentence in compared.sentence for sentence in brief.claim.split(". "))
    assert "only 24 decisive elements" in words_of(brief)
    ranking = trial.brief(test_set="few")
    assert ranking.claim.endswith(trial.rank(test_set="few").test_sets[0].sentence)


def test_a_ranking_gives_the_lead_in_elements_and_the_answer_of_rank(trial):
    brief, (ranked,) = trial.brief(test_set="calls"), trial.rank(test_set="calls").test_sets
    assert (brief.kind, brief.leads_with, brief.verdict) == ("ranking", "elements", "better")
    assert "careful loses fewer numbers than fluent: 6 against 42, out of 60" in brief.claim
    assert ranked.overall.systems[0].system == "fluent"
    assert ranked.sentence in words_of(brief)
    total = one(trial, "from run_scores where system = 'twin'")
    size = "{utterances} utterances, {words} words and {speakers} speakers".format(**total)
    assert size in words_of(brief)


def test_runs_that_are_not_comparable_get_no_figures(trial):
    brief = trial.brief(["twin@1", "careful@1"], test_set="few")
    assert brief.verdict == "not_comparable"
    assert "<table" not in brief.html and "<figure" not in brief.html


def test_a_gate_brief_shows_only_the_values_of_published_attributes(trial):
    brief, decision = trial.brief("twin@1"), trial.gate("twin@1")
    assert (brief.kind, brief.verdict, decision.outcome) == ("gate", "fail", "fail")
    assert brief.claim == decision.sentence.replace("SECRETagent", "…")
    assert "region = north" in words_of(brief)


def test_a_decision_that_is_stored_as_words_names_no_slice(trial):
    finding = {"slice": "agent = SECRET", "reason": "SECRET", "check": "max_rate", "estimate": 0.2}
    stored = {"outcome": "fail", "sentence": "SECRET fails.", "findings": [finding]}
    decision = Decision.of_stored(stored | {"policy": [{"slice": {"agent": "SECRET"}}]})
    with trial._database.reading() as store:
        dated = replace(decision, decided_on="2026-03-02")
        html = as_html(of_gate(store, catalog.scorings(store)[0], dated, []), ENGLISH)
    assert "SECRET" not in html and "20.0%" in html


@pytest.mark.parametrize(
    ("runs", "kind"),
    [
        ([], "ranking"),
        (["fluent@1", "careful@1"], "comparison"),
        (["twin@1"], "gate"),
        (["careful@1"], "scorecard"),
        (["quick@1"], "spot_check"),
    ],
)
def test_a_brief_stands_alone_and_quotes_nothing(trial, runs, kind):
    brief = trial.brief(runs, test_set=None if kind == "spot_check" else "calls")
    assert brief.kind == kind
    assert "secret" not in brief.html.lower() and not re.search(r"\b73[1-5]\b", words_of(brief))
    assert not re.search(r'<script|<img|@import|https?:|(href="|src="|url\(")(?!data:)', brief.html)
    assert brief.html.count("<figure") == brief.html.count("<table") == 1
    assert "Simulated data: &lt;b&gt;nobody" in brief.html
    for heading in ("Sample", "Languages", "Reference", "Date", "Versions", "Not measured"):
        assert f"<dt>{heading}</dt>" in brief.html


def test_the_command_writes_the_file_in_the_chosen_locale(trial, tmp_path):
    output = tmp_path / "brief.html"
    arguments = ["brief", "twin@1", "--locale", "ar", "--json", "--output", str(output)]
    result = CliRunner().invoke(app, ["-C", str(trial.folder), *arguments])
    assert json.loads(result.stdout)["verdict"] == "fail"
    assert '<html lang="ar" dir="rtl">' in output.read_text("utf-8")


def test_bad_requests_are_refused_and_overwrite_nothing(trial, tmp_path):
    with pytest.raises(ScorecardError, match="one test set"):
        trial.brief()
    with pytest.raises(ScorecardError, match="spot check of one version"):
        trial.brief("twin@1", spot_check=True)
    with pytest.raises(ScorecardError, match="cannot be written"):
        trial.brief("twin@1", output=tmp_path / "absent" / "brief.html")
    kept = tmp_path / "calls.csv"
    kept.write_text("id")
    with pytest.raises(ScorecardError, match="HTML file"):
        trial.brief("twin@1", output=kept)
    assert kept.read_text() == "id"
