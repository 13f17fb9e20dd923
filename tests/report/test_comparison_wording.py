"""The wording of a comparison, from records alone."""

import datetime
import re
from dataclasses import replace
from gettext import NullTranslations
from typing import get_args

import pytest
from comparison_records import detection, difference, scoring

from typer_app.messages import Locale
from typer_app.report import comparability, comparison_sentences, group_gaps, main_causes, trends
from typer_app.report import detection as detection_report
from typer_app.settings import CompareSettings
from typer_app.store.queries.causes import Concentration
from typer_app.verdicts.comparability import reasons_against
from typer_app.verdicts.explanation import ExplainedComparison, MainCause
from typer_app.verdicts.language_id import Diagnosis
from typer_app.verdicts.trends import Drift, TrendPoint

CONDITIONS = "Conditions: language forced, standard normalizer, measured on 2026-03-01."


def compared(overall, **changes):
    usual = {"baseline": scoring(), "candidate": scoring("2"), "reasons": [], "confounders": []}
    return ExplainedComparison(overall=overall, macro=overall, **usual | changes)


def language(tag, verdict, baseline, candidate, **changes):
    return difference(verdict, baseline, candidate, scope="language", language=tag, **changes)


@pytest.mark.parametrize(
    ("overall", "expected"),
    [
        (
            difference("better", 0.2, 0.1, floor=0.05),
            "asr 2 is better than asr 1: a word error rate of 10.0% against 20.0%. That is 10.0 "
            "points lower (95% interval −12.0 to −8.0). That gap is larger than the 5.0% by which "
            "human transcribers disagree.",
        ),
        (
            difference("within_floor", 0.1, 0.13, floor=0.05),
            "asr 2 makes more errors than asr 1: a word error rate of 13.0% against 10.0%. That is "
            "3.0 points higher (95% interval +1.0 to +5.0). That gap is smaller than the 5.0% by "
            "which human transcribers disagree.",
        ),
        (
            difference("within_noise", 0.1, 0.1, low=None, high=None),
            "asr 2 cannot be told apart from asr 1: a word error rate of 10.0% against 10.0%. "
            "That is no difference (too few speakers to tell). No human floor was measured for "
            "this.",
        ),
        (
            difference("not_covered", 0.2, 0.1, metric="cer"),
            "asr 2 and asr 1 do not cover the same languages, so neither is called better overall. "
            "In those that both cover, asr 2 has a character error rate of 10.0% against 20.0%. "
            "That is 10.0 points lower (95% interval −12.0 to −8.0).",
        ),
    ],
)
def test_the_answer_gives_the_verdict_with_its_bounds(overall, expected):
    assert comparison_sentences.answer(compared(overall)) == f"On calls, {expected} {CONDITIONS}"


def test_an_unstated_mode_is_not_told_as_forced():
    comparison = compared(
        difference("worse", 0.1, 0.2), baseline=scoring(language_mode_stated=False)
    )
    assert "Conditions: language mode not stated, " in comparison_sentences.answer(comparison)


def test_the_answer_names_the_main_cause_and_the_lacking_transcripts():
    overall = difference("better", 0.2, 0.1)
    comparison = compared(
        overall,
        baseline=scoring(failed=1),
        concentration=Concentration(5, -0.08, 100, 0, 9, -0.02),
        main_causes=[MainCause(overall, "loop", -0.06, "mostly")],
    )
    assert comparison_sentences.answer(comparison).endswith(
        "It comes mostly from fewer errors due to loops (6.0 points). Transcripts are lacking: "
        "asr@1 has 1 failed request, scored as all deleted. " + CONDITIONS
    )


def test_exceptions_name_what_the_overall_verdict_hides():
    comparison = compared(
        difference("better", 0.2, 0.1),
        languages=[
            language("bm", "worse", 0.2, 0.3),
            language("nqo", "worse", 0.1, 0.4, metric="cer"),
            replace(language("fr", "not_covered", 0.1, 0.1), candidate=None),
        ],
        hidden_regression=difference("not_comparable", 0.05, 0.08),
    )
    assert comparison_sentences.exceptions(comparison) == (
        "But it is worse in N'Ko (10.0% to 40.0% character error rate) and Bambara (20.0% to "
        "30.0%). It is also worse on the utterances that asr 1 transcribed: 8.0% against 5.0%. "
        "For the others, the baseline has no transcript, or only a stand-in such as N/A. asr 2 has "
        "no output in French."
    )


def test_an_unclear_loss_of_elements_is_not_called_the_same():
    lost = difference("within_noise", 0, 0.125, low=-0.1, high=0.35)
    assert comparison_sentences.on_elements(compared(lost, elements=[lost])).startswith(
        "This sample does not settle whether asr 2 loses more or fewer decisive elements than "
        "asr 1: 12.5% against 0.0%."
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"revision": 2}, "The test sets differ: calls revision 1 and calls revision 2. Measure"),
        ({"signature": "b2"}, "and standard (b2, levenshtein, by audio language). Score both"),
        ({"language_mode": "detected"}, "The language modes differ: forced and detected. Measure"),
        ({"custom_vocabulary": "shop"}, "The custom vocabularies differ: none and shop. Set one"),
        ({"conditions": {"seed": "2"}}, "seed must match and does not: not declared and 2. Meas"),
        ({"date": datetime.date(2026, 4, 1)}, "31 days apart, more than the 30 that count as one"),
    ],
)
def test_a_reason_names_both_sides_and_ends_with_its_command(changes, expected):
    rival = scoring(system="rival", **changes)
    (reason,) = reasons_against(scoring(), rival, CompareSettings(must_match=["seed"]))
    text = comparability.cause_and_remedy(reason)
    assert expected in text
    assert text.endswith(reason.values["command"])


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (0.045, "4.5 of the 10.0 points"),
        (0.1001, "all 10.0 points"),
        (0.12, "12.0 points, more than the whole change of 10.0 points"),
    ],
)
def test_a_part_of_a_change_may_exceed_the_whole(part, expected):
    assert main_causes.part_of(part, difference("worse", 0.1, 0.2)) == expected


def test_gaps_are_told_surest_first_and_each_in_its_direction():
    def gap(value, size, verdict):
        ends = {"low": size and size - 0.01, "high": size and size + 0.01}
        row = {"language": "en", "metric": "wer", "against": "north", "interval_unit": "speaker"}
        return row | ends | {"value": value, "difference": size, "verdict": verdict}

    gaps = [
        gap("east", -0.03, "better"),
        gap("south", 0.17, "worse"),
        gap("west", None, "within_noise"),
    ]
    assert group_gaps.on_gaps(gaps, pools_languages=False) == (
        "Compared with north, the word error rate is higher for south (by 17.0 points). Compared "
        "with north, the word error rate is lower for east (by 3.0 points). 1 gap has too few "
        "speakers to be judged."
    )


def test_drift_and_breaks_say_what_changed():
    overall = difference("worse", 0.1, 0.25)
    assert trends.on_drift(Drift(compared(overall), [overall])) == (
        "This version was also measured on 2026-03-01. It has drifted. All words (micro) went "
        "from 10.0% to 25.0%."
    )
    point = TrendPoint(scoring(), ["test_set", "normalizer"])
    assert trends.break_label(point) == "test set and normalizer changed"


def test_each_diagnosis_has_its_own_words():
    codes = set(get_args(Diagnosis)) - {"no_short_utterances"}
    texts = {detection_report.diagnosis(detection(0.3, blame=code)) for code in codes}
    assert len(texts) == len(codes)


class Wordless(NullTranslations):
    """Keeps only a message's values, so that any English left over was never a message."""

    def gettext(self, english):
        return " ".join(re.findall(r"\{\w+\}", english))

    def ngettext(self, one, many, count):
        return self.gettext(many)


def test_only_names_stay_untranslated_in_an_answer():
    overall = difference("worse", 0.1, 0.2, low=-0.1, interval_unit="block")
    comparison = compared(
        overall,
        candidate=scoring("2", missing=2),
        concentration=Concentration(5, 0.08, 100, 9, 0, 0.02),
        main_causes=[MainCause(overall, "loop", 0.06, "mostly")],
    )
    left = comparison_sentences.answer(comparison).in_locale(Locale("en-GB", Wordless()))
    assert set(re.findall("[A-Za-z]+", left)) == {"asr", "calls", "standard", "March"}
