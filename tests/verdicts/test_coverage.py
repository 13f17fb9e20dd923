"""A run that lacks a language has no overall rate, wherever one would be shown."""

import re

import pytest
from asr_scorecard import score
from rank.rank_support import BASE, plus, system
from support import add_all, settings

from typer_app.report.section import Table

pytestmark = pytest.mark.slow
NEVER_RUN = [None] * 8


@pytest.fixture
def partial(workspace):
    """Counted as dropped, Bambara would make the second version's rate (5 + 25 + 100) / 3."""
    add_all(
        workspace,
        system("asr", {"en": BASE, "fr": BASE, "bm": BASE}),
        system("asr", {"en": BASE, "fr": plus(20), "bm": NEVER_RUN}, "2"),
    )
    return workspace


def test_the_headline_gives_the_rate_of_the_languages_that_were_run(partial):
    card = partial.show("asr@2")
    assert re.match(
        r"asr 2 has no overall rate .*: no output in 1 of 3 languages\. "
        r"In the other 2 it made about 15 errors per 100 words\. Lower is better\.$",
        card.headline,
    )
    assert not next(block for block in card.blocks if isinstance(block, Table)).foot
    assert card.total["micro_wer"] == pytest.approx(1.3 / 3)  # as it is stored
    assert [run["languages_without_output"] for run in partial.list().runs] == [[], ["bm"]]


def test_what_is_missing_in_the_other_languages_is_still_said(partial):
    add_all(partial, system("asr", {"en": [None, *BASE[1:]], "fr": BASE, "bm": NEVER_RUN}, "3"))
    assert "This includes 1 utterance with no transcript" in partial.show("asr@3").headline


@pytest.mark.parametrize(("mix", "rate"), [("en = 1\nfr = 3", 0.2), ("en = 9\nbm = 1", None)])
def test_a_weighted_rate_needs_every_language_of_the_mix(partial, mix, rate):
    settings(partial, f"[weights]\n{mix}")
    assert partial.show("asr@2").weighted.rate == pytest.approx(rate)


def test_no_page_gives_the_rate_with_the_language_counted_as_dropped_as_its_own(partial):
    partial.build()
    partial.brief(["asr@2"], output=partial.folder / "site/brief.html")
    explained = "the pooled rate would be 43.3% and the language average 43.3%"
    for path in [*(partial.folder / "site").rglob("*.html"), partial.folder / "site/feed.xml"]:
        text = " ".join(re.sub(r"<[^>]+>", "", path.read_text("utf-8")).split())
        assert not re.search(r"43\.3|43 errors", text.replace(explained, "")), path
    assert "no output in 1 of 3 languages" in (partial.folder / "site/index.html").read_text()


def test_a_score_says_the_same_and_keeps_the_figure_of_other_tools():
    result = score(["a b c d", "e f g h"], ["a b c x", ""], language=["en", "fr"])
    assert result.wer == pytest.approx(5 / 8)
    assert "In English it made about 25 errors per 100 words." in str(result)
    assert "100.0" not in str(result) + result.to_latex()


def test_a_language_with_no_output_has_no_interval_in_sql(partial):
    sql = "select language from language_scores where version = '2' and rate_high is null"
    assert partial.sql(sql).rows() == [("bm",)]


def test_the_gate_fails_a_language_that_was_never_run_and_gives_it_no_rate(partial):
    settings(partial, '[[gate.protect]]\nlanguage = "bm"\nmax_regression = 0.02\nmax_rate = 0.5')
    findings = partial.gate("asr@2").findings
    assert [(finding.outcome, finding.reason) for finding in findings] == [
        ("fail", "The system wrote nothing for this slice.")
    ] * 2


def test_a_plan_takes_a_languages_rate_from_the_run_that_has_output(partial):
    plan = partial.plan(0.02, ["asr@1", "asr@2"], test_set="calls")
    rates = {row.language: row.rate for row in plan.languages}
    assert rates == pytest.approx({"en": 0.05, "fr": 0.15, "bm": 0.05})


def test_a_language_that_both_runs_lack_is_not_said_to_be_scored(partial):
    add_all(partial, system("asr", {"en": BASE, "fr": BASE, "bm": NEVER_RUN}, "3"))
    result = partial.compare("asr@2", "asr@3")
    assert (result.overall.verdict, result.overall.baseline) == ("better", pytest.approx(0.15))
    assert "deleted" not in str(result)
