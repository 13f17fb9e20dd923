"""Which scorecards a later revision of their test set has overtaken."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from typer_app.store.catalog import Scoring


@dataclass(frozen=True)
class Overtaken:
    """What has taken the place of a scoring on an earlier revision."""

    revision: int  # the test set's newest
    successor: Scoring | None  # the same run on a later revision, if it was scored on one


def measurement(scoring: Scoring) -> tuple[object, ...]:
    """Name a run in the same way on every revision of its test set."""
    return (
        scoring.run,
        scoring.test_set,
        scoring.date,
        scoring.language_mode,
        scoring.custom_vocabulary,
    )


def current(scorings: Sequence[Scoring]) -> list[Scoring]:
    """Keep each run's scorings on the newest revision that it has."""
    by_revision = sorted(scorings, key=lambda scoring: scoring.revision)
    newest = {measurement(scoring): scoring.revision for scoring in by_revision}
    return [scoring for scoring in scorings if scoring.revision == newest[measurement(scoring)]]


def overtaken(scorings: Sequence[Scoring], newest: Mapping[str, int]) -> dict[int, Overtaken]:
    """Say, by scoring id, what has overtaken each scoring that is on an earlier revision.

    `newest` gives each test set's latest revision.
    """
    successors = {
        measurement(scoring): scoring for scoring in current(scorings) if scoring.is_primary
    }
    by_id = {}
    for scoring in scorings:
        if scoring.revision < newest[scoring.test_set]:
            last = successors[measurement(scoring)]
            successor = last if last.revision > scoring.revision else None
            by_id[scoring.scoring_id] = Overtaken(newest[scoring.test_set], successor)
    return by_id
