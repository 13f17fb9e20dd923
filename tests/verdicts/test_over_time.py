"""Runs that pair up by themselves: forced with detected, and a version with its own past."""

import pytest
from pytest import approx
from support import add, add_all, run_of, settings, speakers, utterance

from typer_app import ScorecardError
from typer_app.store import catalog
from typer_app.verdicts.selection import under
from typer_app.verdicts.trends import trend

pytestmark = pytest.mark.slow


def by_duration(short, long, taken_for="en"):
    rows = speakers([short] * 8, duration=1.0, detected_language=taken_for)
    return rows + speakers([long] * 8, duration=8.0, detected_language="en")


def test_the_identifier_is_blamed_when_short_utterances_degrade_only_when_detected(workspace):
    add_all(workspace, run_of(by_duration(10, 10), language_mode="forced"))
    assert "hides" in workspace.show("asr@1").language_id.hidden
    add_all(workspace, run_of(by_duration(40, 8, "cy"), language_mode="detected"))
    found = workspace.show("asr@1", language_mode="detected").language_id
    costs = {row["duration_bucket"]: row["cost"] for row in found.costs if row["language"]}
    assert costs == approx({None: 0.14, "under 2 s": 0.3, "5-15 s": -0.02})
    assert "the language identifier is at fault" in found.diagnosis
    assert "from 10.0% to 24.0%" in found.release_note
    assert [(row["detected_language"], row["utterances"]) for row in found.mistakes] == [("cy", 8)]
    assert workspace.show("asr@1", language_mode="forced").language_id == found


@pytest.mark.parametrize(
    ("rows", "options", "reason"),
    [
        (by_duration(40, 10), {}, "the right language"),
        (by_duration(40, 10, "cy"), {"conditions": {"beam": 1}}, "the cause is open"),
        (by_duration(40, 10, "cy"), {"date": "2026-09-01"}, "the cause is open"),
    ],
)
def test_the_identifier_is_not_blamed_against_the_evidence(workspace, rows, options, reason):
    add_all(
        workspace,
        run_of(by_duration(10, 10), language_mode="forced"),
        run_of(rows, language_mode="detected", **options),
    )
    assert reason in workspace.show("asr@1", language_mode="forced").language_id.diagnosis


def test_the_recognizer_is_blamed_when_they_are_hard_either_way(workspace):
    add_all(
        workspace,
        run_of(by_duration(40, 10), language_mode="forced"),
        run_of(by_duration(40, 10), language_mode="detected"),
    )
    diagnosis = workspace.show("asr@1", language_mode="forced").language_id.diagnosis
    assert "the recognizer's doing" in diagnosis


def test_the_recognizer_is_not_cleared_on_a_noisy_sample(workspace):
    forced = [2, 50, 3, 45, 4, 40]
    long = speakers([10] * 6, duration=8.0)
    add_all(workspace, run_of(speakers(forced, duration=1.0) + long))
    add(
        workspace, speakers([n + 15 for n in forced], duration=1.0) + long, language_mode="detected"
    )
    language_id = workspace.show("asr@1", language_mode="forced").language_id
    assert "cannot tell" in language_id.diagnosis
    assert language_id.release_note.startswith("This assumes"), "nobody said that it was forced"


@pytest.mark.parametrize(("later", "drifted"), [(10, False), (25, True)])
def test_the_same_version_is_checked_for_drift(workspace, later, drifted):
    add_all(workspace, run_of(speakers([10] * 8)))
    (finding,) = add(workspace, speakers([later] * 8), date="2026-08-01").findings
    assert ("has drifted" in finding) is drifted
    assert workspace.show("asr@1").drift.drifted is drifted
    assert workspace.show("asr@1", date="2026-03-01").drift is None


def test_a_trend_breaks_where_the_measurement_changed(workspace):
    rows = speakers([10] * 3)
    add_all(workspace, run_of(rows, "1"), run_of(rows, "2"), run_of(rows, "3", normalizer="none"))
    add_all(workspace, run_of(rows[:2], "4", normalizer="none", revise=True))
    with workspace._database.reading() as store:
        points = trend(catalog.scorings(store), "asr")
    breaks = [point.break_before for point in points]
    assert breaks == [[], [], ["normalizer"], ["test_set"]]


def test_an_unknown_or_ambiguous_run_lists_the_candidates(workspace):
    add_all(
        workspace, run_of(speakers([1]), test_set="calls"), run_of(speakers([1]), test_set="radio")
    )
    for run in ("asr@1", "asr@2", "asr"):
        with pytest.raises(ScorecardError, match=r"(?s)--test-set calls.*--test-set radio"):
            workspace.show(run)
    assert workspace.show("asr@1", test_set="radio").scoring.test_set == "radio"


def test_a_scorecard_shows_only_the_detection_cost_of_its_own_figures(workspace):
    add_all(
        workspace,
        run_of(speakers([38] * 6), date="2026-01-01"),
        run_of(speakers([10] * 6), date="2026-02-20"),
        run_of(speakers([20] * 6), language_mode="detected"),
    )
    workspace.rescore("asr@1", normalizer="none", date="2026-02-20")

    def note(**options):
        return workspace.show("asr@1", language_mode="forced", **options).language_id.release_note

    assert note(date="2026-01-01") is note(normalizer="none") is None
    assert note().endswith("from 10.0% to 20.0%: +10.0 points (+6.7 to +13.3).")
    settings(workspace, "[compare]\nsame_period_days = 5")
    assert "date: 2026-02-20 → 2026-03-01" in note()


def test_a_cost_in_characters_is_named_as_one(workspace):
    def rows(english, heard):
        nko = {"reference": "ߊߊߊߊ ߓߓߓߓߓ", "hypothesis": heard, "language": "nqo"}
        return speakers([english] * 4) + [nko | {"speaker": name} for name in "abcd"]

    add_all(
        workspace,
        run_of(rows(10, "ߊߊߊߊ ߓߓߓߓߓ")),
        run_of(rows(15, "ߊߊߊߊ"), language_mode="detected"),
    )
    note = workspace.show("asr@1", language_mode="forced").language_id.release_note
    assert note.endswith("English (+5.0). In N'Ko it adds 60.0 points to the character error rate.")


def test_a_recognizers_own_code_for_a_language_is_no_mistake(workspace):
    reported = {"nb-NO": "no", "fil": "tl", "jv": "jw", "nn": "nb"}
    rows = [utterance(3, 0, language=tag, detected_language=code) for tag, code in reported.items()]
    add_all(workspace, run_of(rows, language_mode="detected"))
    assert workspace.sql("select language from language_confusions where mistaken").item() == "nn"


def test_a_scoring_can_be_chosen_by_its_presets_version(workspace):
    add_all(workspace, run_of(speakers([1]), normalizer="standard@1"))
    workspace.rescore(normalizer="standard@2", primary=True)
    with workspace._database.reading() as store:
        old, new = scorings = catalog.scorings(store)
    names = ("standard@1", "standard@2", "standard")
    assert [under(scorings, new, name) for name in names] == [old, new, new]


def test_of_one_days_runs_a_version_is_led_by_one_that_has_a_past(workspace):
    rows = speakers([1])
    add_all(workspace, run_of(rows, "1"), run_of(rows, "2"), run_of(rows, "2", test_set="radio"))
    with workspace._database.reading() as store:
        assert trend(catalog.scorings(store), "asr")[-1].scoring.test_set == "calls"
