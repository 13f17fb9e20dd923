"""Which scorecards a later revision of their test set has overtaken."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from typer_app.store.catalog import Scoring


@dataclass(frozen=True)
class Overtaken:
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
    newest = {measurement(s): s.revision for s in sorted(scorings, key=lambda s: s.revision)}
    return [scoring for scoring in scorings if scoring.revision == newest[measurement(scoring)]]


def overtaken(scorings: Sequence[Scoring], newest: Mapping[str, int]) -> dict[int, Overtaken]:
    """Say, by scoring id, what has overtaken each scoring that is on an earlier revision.

    `newest` gives each test set's latest revision.
    """
    successors = {measurement(s): s for s in current(scorings) if s.is_primary}
    by_id = {}
    for scoring in scorings:
        if scoring.revision < newest[scoring.test_set]:
            last = successors[measurement(scoring)]
            successor = last if last.revision > scoring.revision else None
            by_id[scoring.scoring_id] = Overtaken(newest[scoring.test_set], successor)
    return by_id
