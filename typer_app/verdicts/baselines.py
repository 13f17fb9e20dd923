"""The run that a scorecard is set against."""

from collections.abc import Sequence
from dataclasses import replace

from typer_app.store.catalog import Scoring
from typer_app.verdicts import selection


def baseline(scorings: Sequence[Scoring], scoring: Scoring) -> Scoring | None:
    """A custom vocabulary is set against its own raw system, anything else against its past."""
    raw = [
        each
        for each in scorings
        if each.is_primary and each.run == scoring.run and not each.custom_vocabulary
    ]
    if scoring.custom_vocabulary and raw:
        return selection.scored_like(scorings, selection.most_like(raw, scoring)[-1], scoring)
    return selection.previous_version(scorings, scoring)


def dated_baseline(scorings: Sequence[Scoring], scoring: Scoring) -> Scoring | None:
    """Chosen among what had arrived at the time, so that later ingests do not change it."""
    known = [s for s in scorings if s.system == scoring.system and s.arrival <= scoring.arrival]
    firsts = {each.run_id: each.scoring_id for each in reversed(known)}
    then = [replace(each, is_primary=firsts[each.run_id] == each.scoring_id) for each in known]
    found = baseline(then, scoring)
    return found and next(each for each in known if each.scoring_id == found.scoring_id)
