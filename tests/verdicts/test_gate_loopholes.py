"""Nothing that a run omits or relabels can help it through the gate."""

import datetime
import random

import pytest
from pytest import approx
from support import add_all, run_of, settings, speakers, table, utterance

from typer_app import ScorecardError
from typer_app.results.gate import run_gate
from typer_app.settings import Rule, Settings
from typer_app.verdicts import selection
from typer_app.verdicts.gate_rules import covers

pytestmark = pytest.mark.slow


def decide(workspace, run, *rules):
    policy = Settings.model_validate({"gate": {"protect": rules}})
    return run_gate(workspace._database, selection.Selector(run), None, None, policy)


def outputs(rows):
    """Without the rows whose hypothesis is None."""
    return table(rows).drop("reference", "speaker", "language").drop_nulls("hypothesis")


@pytest.mark.parametrize(
    ("named", "covered", "not_covered"),
    [
        ("fr", ["fr", "fr-FR", "fr-Latn-CA"], ["frr", "ary+fr", "und"]),
        ("fr-FR", ["fr-FR", "fr-Latn-FR"], ["fr", "fr-CA"]),
        ("ary+fr", ["ary+fr", "ary-Arab+fr-MA"], ["ary", "ary+en+fr"]),
    ],
)
def test_which_rows_a_language_covers(named, covered, not_covered):
    rule = Rule(language=named, max_rate=0.1)
    assert [tag for tag in covered + not_covered if covers(rule, tag)] == covered


def test_each_covered_row_is_judged_in_its_own_metric_and_the_others_are_named(workspace):
    nko = {"reference": "ߒ ߓߍ߫ ߕߊ߯ ߟߊ߫", "hypothesis": "ߒ", "language": "bm-Nkoo"}
    rows = speakers([5] * 6, language="bm") + speakers([90] * 6, language="fr")
    add_all(workspace, run_of(rows + [nko | {"speaker": f"n{at}"} for at in range(6)]))
    decision = decide(workspace, "asr@1", {"language": "bm", "max_rate": 0.3})
    findings = [
        (finding.language, finding.metric, finding.outcome) for finding in decision.findings
    ]
    assert findings == [("bm-Nkoo", "cer", "fail"), ("bm", "wer", "pass")]
    assert decision.uncovered == ["fr"]
    exact = decide(workspace, "asr@1", {"language": "bm", "exact": True, "max_rate": 0.3})
    assert (exact.outcome, exact.uncovered) == ("pass", ["bm-Nkoo", "fr"])
    assert "Bambara (N'Ko) and French" in exact.cautions[-1]


def test_a_baselines_blanks_do_not_turn_a_regression_into_an_improvement(workspace):
    old = speakers([5] * 24)
    old[::4] = [row | {"hypothesis": ""} for row in old[::4]]
    add_all(
        workspace,
        run_of(old, "1"),
        run_of(speakers([20] * 24), "2"),
        run_of(old, "1", system="same"),
        run_of(speakers([5] * 24), "2", system="same"),
    )
    (finding,) = decide(workspace, "asr@2", {"max_regression": 0.02}).findings
    assert (finding.outcome, finding.estimate) == ("fail", approx(0.15))
    unchanged = decide(workspace, "same@2", {"max_regression": 0.02})
    assert unchanged.outcome == "undecided"
    assert "same@1 has no transcript for 25% of this slice's words" in unchanged.sentence


@pytest.mark.parametrize("long", ["word " * 600, "字" * 600], ids=["spaced", "unspaced"])
def test_skipping_a_few_long_utterances_does_not_pass(workspace, long):
    skipped = {"reference": long, "hypothesis": None, "language": "en", "speaker": "long"}
    rows = [*speakers([0] * 40, words=10), skipped]
    add_all(
        workspace, run_of(outputs(rows), reference=table(rows).drop("hypothesis"), missing="skip")
    )
    decision = decide(workspace, "asr@1", {"max_rate": 0.2})
    assert decision.outcome == "undecided"
    assert "of this slice's words" in decision.sentence


def test_a_skipped_script_row_is_not_passed_over(workspace):
    rows = [*speakers([0] * 200, 10, "fr"), utterance(9, 0, language="fr-CA", speaker="q")]
    add_all(workspace, run_of(outputs(rows)[:-1], reference=table(rows), missing="skip"))
    decision = decide(workspace, "asr@1", {"language": "fr", "max_rate": 0.2})
    assert [(finding.language, finding.outcome) for finding in decision.findings] == [
        ("fr-CA", "undecided"),
        ("fr", "pass"),
    ]


@pytest.mark.parametrize("first_has_it", [True, False])
def test_a_run_cannot_move_its_bad_rows_out_of_a_slice(workspace, first_has_it):
    good = speakers([5] * 12, channel="mobile")
    bad = speakers([5] * 6 + [80] * 6, channel="mobile")
    bad[6:] = [row | {"channel": "landline"} for row in bad[6:]]
    first = table(good) if first_has_it else table(good).drop("channel")
    add_all(workspace, run_of(first, "0"), run_of(good, "1"), run_of(bad, "2"))
    decision = decide(workspace, "asr@2", {"slice": {"Channel": "Mobile"}, "max_rate": 0.2})
    assert (decision.outcome, decision.findings[0].estimate) == ("fail", approx(0.425))
    assert "its own values of channel" in decision.cautions[0]


def test_speakers_without_words_are_not_counted(workspace):
    silent = {"reference": "[noise]", "hypothesis": "", "language": "en"}
    add_all(workspace, run_of(speakers([1] * 3) + [silent | {"speaker": s} for s in "abcdefg"]))
    (finding,) = decide(workspace, "asr@1", {"min_speakers": 10}).findings
    assert (finding.outcome, finding.estimate, finding.more_speakers) == ("undecided", 3, 7)


def test_a_later_date_does_not_stand_in_for_the_last_ingest_without_a_word(workspace):
    future = datetime.date.today() + datetime.timedelta(days=300)
    add_all(
        workspace,
        run_of(speakers([5] * 6), "1", date=future),
        run_of(speakers([40] * 6), "1"),
        run_of(speakers([5] * 6), "2", date="2026-03-09"),
        run_of(speakers([40] * 6), "2"),
    )
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.2")
    with pytest.raises(ScorecardError, match=r"(?s)in the future.*--date 2026-03-01"):
        workspace.gate("asr@1")
    assert workspace.gate("asr@1", date="2026-03-01").outcome == "fail"
    assert "add --date 2026-03-01" in workspace.gate("asr@2").cautions[0]


def test_runaways_can_be_capped_and_blanks_do_not_hide_them(workspace):
    clean = speakers([1] * 60, words=10)
    looping = [row | {"hypothesis": row["hypothesis"] + " and so on" * 30} for row in clean[:12]]
    blank = [row | {"hypothesis": ""} for row in looping]
    versions = {"clean": clean, "loops": looping + clean[12:], "blank": blank + clean[12:]}
    add_all(workspace, *(run_of(rows, name) for name, rows in versions.items()))
    findings = [
        decide(workspace, f"asr@{name}", {"max_runaways": 0.1}).findings[0] for name in versions
    ]
    assert [(finding.outcome, finding.estimate) for finding in findings] == [
        ("pass", 0),
        ("fail", approx(0.2)),
        ("undecided", 0),
    ]


def test_no_absurd_interval_or_number_of_speakers_is_given(workspace):
    lopsided = [
        utterance(words, errors, speaker=str(words)) for words, errors in ((900, 9), (9, 8), (8, 7))
    ]
    add_all(workspace, run_of(lopsided, "1"), run_of(speakers([2, 38] * 5), "2", test_set="near"))
    for run, limit in (("asr@1", 0.1), ("asr@2", 0.2001)):
        (finding,) = decide(workspace, run, {"max_rate": limit}).findings
        assert (finding.outcome, finding.more_speakers) == ("undecided", None)
        assert finding.code in ("interval_too_wide", "too_near_limit")
        assert "9,999" not in finding.reason


TAMPERINGS = [{"hypothesis": text} for text in (None, "", "[noise]")] + [{"channel": "landline"}]


def tampered(rows, change, long_ones, chance):
    """Most of the 20 short rows, which hold under 5% of the words, and some long ones."""
    chosen = chance.sample(range(20), chance.randint(15, 20))
    chosen += chance.sample(range(20, 40), long_ones)
    return [row | change if at in chosen else row for at, row in enumerate(rows)]


def test_no_tampering_with_either_run_passes_an_evenly_worse_release(workspace):
    def rows(percent):
        labels = {"language": "fr-FR", "channel": "mobile"}
        return [
            utterance(words, words * percent // 100, speaker=f"s{at % 20}", **labels)
            for at, words in enumerate([25] * 20 + [500] * 20)
        ]

    chance = random.Random(0)
    trials = [pair for change in TAMPERINGS for pair in ((change, {}), ({}, change))]
    trials += [chance.choices(TAMPERINGS, k=2) for _ in range(2)]
    systems = [f"s{number}" for number in range(len(trials))]
    runs = [run_of(rows(4), "1"), run_of(rows(4), "2")]
    for system, changes in zip(systems, trials, strict=True):
        for version, percent, change in zip("12", (4, 8), changes, strict=True):
            long_ones = chance.randint(1, 12) if all(changes) else 0
            given = outputs(tampered(rows(percent), change, long_ones, chance))
            missing = chance.choice(["skip", "empty"])
            runs.append(run_of(given, version, system=system, missing=missing))
    add_all(workspace, *runs)
    rule = {
        "language": "fr",
        "slice": {"channel": "mobile"},
        "max_rate": 0.075,
        "max_regression": 0.03,
    }
    assert decide(workspace, "asr@2", rule).outcome == "pass"
    for system in systems:
        findings = decide(workspace, f"{system}@2", rule).findings
        assert [finding.outcome != "pass" for finding in findings] == [True, True], findings
