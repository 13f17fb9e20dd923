"""What a scorecard says needs attention, and how it explains its two averages."""

import pytest
from rank.rank_support import BASE, plus, system
from support import add, add_all, run_of, settings, speakers

from typer_app.report import scorecard_notes
from typer_app.report.section import Table
from typer_app.verdicts.scorecard_notes import on_averages

pytestmark = pytest.mark.slow


def reasons(card):
    return [(item.reason, item.language) for item in card.needs_attention]


def nko(wrong_letters):
    """Each of six speakers says ten letters."""
    hypothesis = "ߛ" * wrong_letters + "ߞ" * (10 - wrong_letters)
    row = {"language": "nqo", "reference": "ߞ" * 10, "hypothesis": hypothesis}
    return [row | {"speaker": f"nqo{at}"} for at in range(6)]


def test_a_rate_is_set_only_against_languages_of_its_script_and_metric(workspace):
    rows = speakers([10] * 6, language="fr") + speakers([20] * 6, language="bm") + nko(9)
    card = add(workspace, rows).scorecard
    assert reasons(card) == [("high_rate", "bm")]
    assert card.needs_attention[0].peer_rate == pytest.approx((60 + 120) / 1200)


def test_a_language_alone_in_its_script_is_never_weak(workspace):
    card = add(workspace, speakers([1] * 6, language="fr") + nko(9)).scorecard
    assert (card.needs_attention, card.attention) == ([], None)


def test_a_failed_rule_comes_before_a_regression_and_that_before_a_high_rate(workspace):
    settings(workspace, '[[gate.protect]]\nlanguage = "en"\nmax_rate = 0.02')
    add_all(
        workspace,
        system("asr", {"en": BASE, "fr": BASE, "bm": plus(50)}),
        system("asr", {"en": BASE, "fr": plus(10), "bm": plus(50)}, "2"),
    )
    assert reasons(workspace.show("asr@1")) == [("high_rate", "bm")]
    card = workspace.show("asr@2")
    assert reasons(card) == [("regression", "fr"), ("high_rate", "bm")]
    assert "rose from 5.0% for asr 1 to 15.0%" in card.attention
    assert workspace.gate("asr@2").outcome == "fail"
    card = workspace.show("asr@2")
    assert reasons(card) == [("failed_rule", "en"), ("regression", "fr"), ("high_rate", "bm")]


def test_a_language_that_was_never_run_has_no_rate_and_flatters_no_other(workspace):
    add_all(
        workspace,
        system("whole", {"en": BASE, "fr": BASE, "bm": BASE}),
        system("part", {"en": BASE, "fr": plus(20), "bm": [None] * 8}),
    )
    card = workspace.show("part@1")
    assert reasons(card) == [("no_output", "bm"), ("high_rate", "fr")]
    assert "In the other 2 it made about 15 errors per 100 words." in card.headline
    table = next(block for block in card.blocks if isinstance(block, Table))
    rates = {row["language"]: table.columns[1].cell(row).value for row in table.rows}
    assert rates == {"en": 0.05, "fr": 0.25, "bm": None}


def test_the_two_averages_are_explained_in_the_metric_of_the_sample(workspace):
    chinese = {"reference": "我们今天去北京开会了", "hypothesis": "你们明天去北京开会了"}
    reference = "ߞߊߞߊߞߊߞߊߞߊߞߊ ߓߊߓߊߓߊߓߊߓߊ"
    rows = [chinese | {"language": "zh"}] * 40
    rows += [{"language": "nqo", "reference": reference, "hypothesis": "ߛ" + reference[1:]}] * 6
    card = add(workspace, rows).scorecard
    # Chinese has 80 errors in 400 characters, and N'Ko 6 in 138.
    assert card.total["micro_cer"] == pytest.approx(86 / 538)
    assert card.languages[0]["macro_cer_share"] == pytest.approx(0.2 / (0.2 + 6 / 138))
    note = on_averages(card.total, card.languages)
    assert (note.code, note.values["metric"]) == ("average_lower", "cer")
    sentence = scorecard_notes.on_averages(note, {"zh": "Chinese"})
    assert "Chinese has 74% of the characters, and its rate makes up 82%" in sentence


def test_a_whole_call_is_cut_short_only_if_it_loses_a_tenth_of_its_words(workspace):
    def call(name, words, dropped):
        reference = [f"word{at}x" for at in range(words)]
        return {
            "id": name,
            "reference": " ".join(reference),
            "hypothesis": " ".join(reference[dropped:]),
        }

    rows = [call("phrase", 1000, 8), call("under", 1000, 99), call("tenth", 1000, 100)]
    add_all(workspace, run_of([*rows, call("clip", 20, 8), call("empty", 3, 3)]))
    cut_short = workspace.sql("select utterance_id from runaways where is_cut_short")
    assert set(cut_short["utterance_id"]) == {"tenth", "clip", "empty"}
    assert workspace.sql("select max(cut_short) from runaway_scores").item() == 3
