"""The gate's words, made from records alone."""

import json

import pytest

from typer_app.report import gate_sentences
from typer_app.results.gate import GateResult, as_stored
from typer_app.verdicts.gate_decision import Decision, Finding
from typer_app.verdicts.note import Note

RATE = {"check": "max_rate", "limit": 0.3, "estimate": 0.25, "low": 0.2, "high": 0.32}
RISE = {"check": "max_regression", "limit": 0.02, "estimate": 0.05, "low": 0.03, "high": 0.07}
INTACT = {"check": "min_intact", "limit": 0.9, "estimate": 0.8, "low": 0.7, "high": 0.85}
RATE_IS = "The word error rate is 25.0% (20.0–32.0%). "
CROSSES = RATE_IS + "The interval crosses the limit of 30.0%. "
ADD_THEM = " Add them and ingest it again with --replace."


def on_rate(code, unit="speaker", **fields):
    values = {"metric": "WER", "figure": "rate", "unit": unit}
    return Finding(**RATE | fields, code=code, values=values)


def on_rise(code, figure="regression"):
    values = {"metric": "CER", "figure": figure, "run": "asr@1", "before": 0.1, "after": 0.15}
    return Finding(**RISE, code=code, values=values)


def unmeasured(code, **values):
    return Finding(code=code, values=values)


REASONS = [
    (on_rate("over_limit"), RATE_IS + "That is over the limit of 30.0%."),
    (on_rate("inside_limit"), RATE_IS + "That is inside the limit of 30.0%."),
    (on_rate("inside_limit_without_speakers", "recording"), "intervals go by recordings"),
    (on_rate("at_limit"), "That is right at the limit of 30.0%, where no sample can settle it."),
    (
        on_rate("no_interval", low=None, high=None, more_speakers=1),
        "The word error rate is 25.0%. An interval needs at least 1 more speaker.",
    ),
    (
        on_rate("interval_too_wide", high=40),
        "is 25.0%. This sample cannot tell whether that is within 30.0%: its speakers are too few",
    ),
    (on_rate("too_near_limit", "group"), "given how much its groups differ."),
    (on_rate("crosses_limit_by_blocks", "block"), CROSSES + "Label the speakers"),
    (
        on_rate("crosses_limit", "utterance", more_speakers=1200),
        CROSSES + "Roughly 1,200 more utterances would settle it if the figure holds.",
    ),
    (
        on_rise("over_limit"),
        "The character error rate went from 10.0% in asr@1 to 15.0%, +5.0 points (+3.0 to +7.0). "
        "That is over the limit of +2.0 points.",
    ),
    (on_rise("over_limit", "regression_on_transcribed"), "On the utterances that asr@1 trans"),
    (on_rise("creep"), "+5.0 points. Small steps have added up to more than the limit of +2.0"),
    (
        Finding(**INTACT, code="under_limit", values={"figure": "intact", "element_type": "name"}),
        "80.0% (70.0–85.0%) of the name elements are intact. That is under the least allowed, 90",
    ),
    (
        Finding(
            **INTACT,
            code="inside_limit",
            values={"figure": "intact_with_one_lost", "element_type": None}
            | {"judged": [0.98, 0.92, 0.99]},
        ),
        "All the decisive elements are intact, and with one lost the share would be 98.0% (92.0–",
    ),
    (
        Finding(**RATE, code="inside_limit", values={"figure": "runaways"}),
        "25.0% (20.0–32.0%) of the transcripts have a loop or an added passage.",
    ),
    (
        Finding(
            check="min_speakers", limit=3, estimate=1, more_speakers=2, code="too_few_speakers"
        ),
        "It has 1 speaker and needs 3. Add 2 more speakers.",
    ),
    (
        unmeasured("omitted", run="asr@1", omitted=0.5, omitted_unit="utterances"),
        "asr@1 has no transcript for 50% of this slice's utterances." + ADD_THEM,
    ),
    (
        unmeasured("omitted_or_stand_in", run="asr@1", omitted=0.5, omitted_unit="words"),
        "or only a stand-in such as N/A, for 50% of this slice's words." + ADD_THEM,
    ),
    (unmeasured("slice_not_transcribed", run="asr@1"), "asr@1 has no transcript for any"),
    (unmeasured("no_such_value", attribute="accent"), "`scorecard show RUN --by accent`"),
    (unmeasured("no_such_language", tags=["bm", "fr"]), "Its languages are bm, fr."),
    (unmeasured("no_such_language", tags=[]), "The sample has no words at all."),
    (unmeasured("baseline_has_no_words", run="asr@1"), "asr@1 has no words in this slice."),
    (unmeasured("nothing_written"), "The system wrote nothing for this slice."),
    (unmeasured("no_elements", element_type="date"), "This slice has no date elements."),
    (unmeasured("no_speaker_labels"), "The sample has no speaker labels"),
    (unmeasured("first_version"), "there is no earlier version."),
    (unmeasured("all_failed"), "every earlier version failed the gate."),
    (unmeasured("shipped_run_removed", run="asr@1"), "asr@1 is in use, but the run with"),
    (unmeasured("same_run"), "the baseline is this very run."),
    (unmeasured("of_a_later_release"), "The reason has the code of_a_later_release."),
]
DATES = {"run": "asr@1", "date": "2026-03-02", "other_date": "2026-03-01"}
CAUTIONS = [
    (Note("later_ingest", DATES), "to judge that one, add --date 2026-03-01."),
    (Note("future_date", DATES), "The run of asr@1 is dated 2026-03-02, which is in the future."),
    (Note("measured_since_shipped", DATES), "To accept its run of 2026-03-01, ship it again."),
    (
        Note("outdated", {"test_set": "calls", "revision": 1, "latest_revision": 2}),
        "it is on revision 1 of calls, which is now at revision 2.",
    ),
    (Note("passed_over", {"run": "asr@1", "runs": list("abcdefghijklmn")}), "k, l and 2 others."),
    (Note("failed_baseline", {"run": "asr@1"}), "The baseline, asr@1, failed the gate itself"),
    (Note("not_in_use", {"run": "asr@1", "shipped": "asr@2"}), "the version in use is asr@2."),
    (Note("missing_skipped", {"run": "asr@1", "utterances": 1}), "1 utterance, left out of"),
    (Note("missing_deleted", {"run": "asr@1", "utterances": 2}), "2 utterances, scored as all"),
    (Note("failed_requests", {"run": "asr@1", "utterances": 2}), "not a transcript, for 2 utt"),
    (Note("relabelled", {"attribute": "channel"}), "This run has its own values of channel."),
    (Note("uncovered", {"languages": ["bm", "fr"]}), "no rule of their own: Bambara and French."),
    (Note("input", {"message": "Line {3} is odd."}), "Line {3} is odd."),
]


def reopened(decision):
    return Decision.of_stored(json.loads(json.dumps(as_stored(decision))))


@pytest.mark.parametrize(("finding", "words"), REASONS, ids=lambda case: getattr(case, "code", ""))
def test_a_stored_finding_is_worded_from_its_code(finding, words):
    (stored,) = reopened(Decision("fail", "asr@2", findings=[finding])).findings
    assert (stored, stored.in_english) == (finding, None)
    assert words in gate_sentences.reason(stored)


@pytest.mark.parametrize(("note", "words"), CAUTIONS, ids=lambda case: getattr(case, "code", ""))
def test_a_stored_caution_is_worded_from_its_code(note, words):
    decision = Decision("pass", "asr@2", findings=[on_rate("inside_limit")], notes=[note])
    (caution,) = gate_sentences.cautions(reopened(decision))
    assert words in caution


@pytest.mark.parametrize(
    ("outcome", "where", "opening"),
    [
        ("pass", {}, "asr 2 passes the release gate: every protected slice is inside its limits."),
        ("undecided", {}, "asr 2 is undecided at the release gate. The whole sample: The word"),
        (
            "fail",
            {"language": "bm", "attribute": "channel", "attribute_value": "mobile"},
            "asr 2 fails the release gate. Bambara, channel = mobile: The word",
        ),
    ],
)
def test_the_headline_names_the_worst_slice(outcome, where, opening):
    decision = Decision(outcome, "asr@2", findings=[on_rate("over_limit", **where)])
    assert gate_sentences.headline(reopened(decision)).startswith(opening)


def test_a_decision_without_codes_keeps_its_english():
    finding = {"slice": "French, channel = web", "check": "max_rate", "reason": "it is too high."}
    stored = {"outcome": "fail", "sentence": "It fails.", "cautions": ["Mind."]}
    result = GateResult.of(Decision.of_stored(stored | {"findings": [finding]}))
    assert (result.sentence, result.cautions) == ("It fails.", ["Mind."])
    assert [(row.slice, row.reason, row.code) for row in result.findings] == [
        ("French, channel = web", "it is too high.", None)
    ]
