"""The rules behind a comparison's reason codes, on records alone."""

import datetime
import json
from dataclasses import asdict

import pytest
from comparison_records import detection, difference, scoring

from typer_app.settings import CompareSettings
from typer_app.store.queries.causes import Concentration
from typer_app.verdicts.comparability import Reason, confounders, reasons_against
from typer_app.verdicts.explanation import concentrated_in, main_cause
from typer_app.verdicts.language_id import diagnose
from typer_app.verdicts.note import Note


@pytest.mark.parametrize(
    ("changes", "codes"),
    [
        ({"date": datetime.date(2026, 3, 31)}, []),
        ({"date": datetime.date(2026, 4, 1)}, ["period"]),
        ({"test_set": "radio"}, ["test_set"]),
        ({"revision": 2}, ["test_set"]),
        ({"signature": "b2"}, ["normalizer"]),
        ({"slice_by": "speaker"}, ["normalizer"]),
        ({"language_mode": "detected"}, ["language_mode"]),
        ({"custom_vocabulary": "products"}, ["custom_vocabulary"]),
        ({"conditions": {"Seed": "2"}}, ["condition"]),
    ],
)
def test_each_obstacle_has_a_reason_that_survives_json(changes, codes):
    rival = scoring(system="rival", **changes)
    reasons = reasons_against(scoring(), rival, CompareSettings(must_match=["seed"]))
    assert [reason.code for reason in reasons] == codes
    for reason in reasons:
        assert reason.values["command"].startswith("scorecard ")
        assert Reason(**json.loads(json.dumps(asdict(reason)))) == reason


def test_confounders_are_conditions_and_lacking_transcripts():
    baseline = scoring(conditions={"rate": "1e-4", "beam": "5"}, missing=2, skips_missing=True)
    candidate = scoring("2", conditions={"rate": "0.0001"}, failed=3)
    assert confounders(baseline, candidate) == [
        Note("condition", {"name": "beam", "baseline": "5", "candidate": None}),
        Note("skipped", {"run": "asr@1", "count": 2}),
        Note("failed", {"run": "asr@2", "count": 3}),
    ]


@pytest.mark.parametrize(
    ("changes", "extent"),
    [
        ({"loop": 6, "other": 4}, "mostly"),
        ({"loop": 4, "filler": 3, "other": 3}, "above_all"),
        ({"loop": 4, "filler": 3, "other": 3, "near_miss": -8}, "above_all"),
        ({"loop": 3, "other": 7}, "partly"),
        ({"loop": 1, "other": 9}, None),
    ],
)
def test_a_main_cause_is_weighed_against_all_that_moved_the_same_way(changes, extent):
    causes = [{"cause": cause, "difference": size / 100} for cause, size in changes.items()]
    main = main_cause(difference("worse", 0, sum(changes.values()) / 100), causes)
    assert (main and (main.cause, main.extent)) == (extent and ("loop", extent))


@pytest.mark.parametrize(
    ("utterances", "largest", "named"), [(10, 0.01, 10), (11, 0.01, None), (11, 0.03, 1)]
)
def test_a_change_is_concentrated_in_a_tenth_of_the_utterances_or_in_one(
    utterances, largest, named
):
    spread = Concentration(utterances, 0.08, 100, 60, 5, largest)
    few = concentrated_in(spread, difference("worse", 0.1, 0.2))
    assert (few and few.utterances) == named


@pytest.mark.parametrize(
    ("measured", "is_harder_when_forced", "blame"),
    [
        (detection(0.30), False, "identifier"),
        (detection(0.30), True, "both"),
        (detection(0.30, short_forced=0.20), False, "identifier_and_perhaps_recognizer"),
        (detection(0.30, long_cost=0.30), False, "not_length"),
        (detection(0.30, long_cost=0.27), False, "perhaps_not_length"),
        (detection(0.30, confounders=[Note("date")]), False, "confounded"),
        (detection(0.04), False, "no_clear_cost"),
        (detection(0.04), True, "recognizer"),
    ],
)
def test_the_identifier_is_blamed_only_where_nothing_else_explains_the_cost(
    measured, is_harder_when_forced, blame
):
    assert diagnose(measured, is_harder_when_forced) == blame
