"""Choose the runs of a pilot test set that a plan goes by."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.errors import ScorecardError
from typer_app.settings import CompareSettings
from typer_app.store import Store, catalog
from typer_app.store.catalog import Scoring
from typer_app.store.queries import pilot as pilot_queries
from typer_app.store.queries.pilot import PilotLanguage
from typer_app.verdicts.entrants import entrants


@dataclass(frozen=True)
class Pilot:
    runs: list[Scoring]  # two, or one if nothing can be compared with it
    languages: list[PilotLanguage]


def pilot_of(
    store: Store, test_set: str | None, runs: Sequence[str], settings: CompareSettings
) -> Pilot:
    """Take the two best of the runs named, or of the systems, since a choice is between those.

    Where one system stands alone, its versions take the place of systems.
    """
    scorings = catalog.scorings(store)
    named = [test_set] if test_set else []
    choices = entrants(scorings, settings, runs=runs, test_sets=named)
    if len(choices) > 1:
        names = ", ".join(choice.test_set for choice in choices)
        raise ScorecardError(
            f"These runs are on several test sets: {names}.", "Name the pilot with --test-set."
        )
    (chosen,) = choices
    if runs and chosen.apart:
        raise ScorecardError(
            f"The runs that you named on {chosen.test_set} are not all comparable.",
            "`scorecard rank` with the same names says why. Or name only one of them.",
        )
    if chosen.other_versions:
        versions = [f"{chosen.everyone[0].system}@*"]
        (chosen,) = entrants(scorings, settings, runs=versions, test_sets=[chosen.test_set])
    by_id = {scoring.scoring_id: scoring for scoring in chosen.ranked or chosen.everyone}
    best = pilot_queries.best_first(store, list(by_id))[: 2 if chosen.ranked else 1]
    languages = pilot_queries.languages(store, best[-1], best[0])
    return Pilot([by_id[scoring_id] for scoring_id in best], languages)
