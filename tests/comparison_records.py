"""Scorings and differences made by hand, for tests of verdicts and wording that need no store."""

import datetime
from dataclasses import MISSING, fields

from typer_app.store.catalog import Scoring
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.language_id import LanguageId
from typer_app.wording import WER


def scoring(version="1", **changes):
    blank = {field.name: None for field in fields(Scoring) if field.default is MISSING}
    usual = {
        "system": "asr",
        "version": version,
        "run_id": version,
        "date": datetime.date(2026, 3, 1),
        "test_set": "calls",
        "revision": 1,
        "language_mode": "forced",
        "language_mode_stated": True,
        "normalizer": "standard",
        "signature": "a1",
        "aligner": "levenshtein",
        "slice_by": "audio",
        "conditions": {},
    }
    return Scoring(**blank | usual | changes)


def difference(verdict, baseline, candidate, **changes):
    """Make an overall row, whose interval reaches two points to either side."""
    gap = round(candidate - baseline, 9)
    usual = {
        "label": "",
        "scope": "micro",
        "metric": "wer",
        "difference": gap,
        "low": gap - 0.02,
        "high": gap + 0.02,
        "interval_unit": "speaker",
    }
    return Difference(verdict=verdict, baseline=baseline, candidate=candidate, **usual | changes)


def detection(short_cost, long_cost=0.0, short_forced=0.10, **changes):
    """Make the costs of a sample whose rate is 10% with the language forced."""

    def cost(bucket, forced, added):
        return {
            "language": None,
            "duration_bucket": bucket,
            "primary_metric": "wer",
            "forced_rate": forced,
            "detected_rate": forced + added,
            "cost": added,
            "cost_low": added - 0.05,
            "cost_high": added + 0.05,
        }

    costs = [
        cost(None, 0.10, 0.10),
        cost("under 2 s", short_forced, short_cost),
        cost("5-15 s", 0.10, long_cost),
    ]
    return LanguageId(costs=costs, metrics={None: WER}, **changes)
