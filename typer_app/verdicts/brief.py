"""Whether decisive elements lead a brief, and with which verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from typer_app.store import Store
from typer_app.store.queries import brief as queries
from typer_app.store.queries import compare as compare_queries
from typer_app.store.queries.brief import ElementsLost
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.rank import Contest, RankedSystem

# With fewer, a single element moves the share by more than 3 points.
FEWEST_ELEMENTS = 30
_TESTED = ("better", "worse", "within_floor", "within_noise")


@dataclass(frozen=True)
class ElementLead:
    """The difference in decisive elements lost, where it is sound enough to open a brief."""

    difference: Difference
    counts: ElementsLost


@dataclass(frozen=True)
class RankedElementLead:
    """The system that loses fewest elements, as the candidate, against the one that comes next."""

    fewest: RankedSystem
    runner_up: RankedSystem
    lead: ElementLead


def lead_of_comparison(store: Store, comparison: Comparison) -> ElementLead | None:
    """Let elements lead, unless what forbids a verdict on the error rate would sway them too."""
    if not comparison.elements or comparison.overall.verdict not in _TESTED:
        return None
    ids = comparison.baseline.scoring_id, comparison.candidate.scoring_id
    return _if_enough(store, *ids, comparison.elements[0])


def lead_of_ranking(
    store: Store, overall: Contest, intact_rates: Mapping[int, float]
) -> RankedElementLead | None:
    """Test the two systems that keep most elements. `intact_rates` are by scoring id."""
    rated = [system for system in overall.rated if system.scoring_id in intact_rates]
    if len(rated) < 2 or overall.is_unsettled:
        return None
    fewest, runner_up, *_ = sorted(rated, key=lambda system: -intact_rates[system.scoring_id])
    ids = runner_up.scoring_id, fewest.scoring_id
    rows = compare_queries.as_differences(compare_queries.element_differences(store, *ids))
    if not rows or not (lead := _if_enough(store, *ids, rows[-1])):
        return None
    if lead.difference.is_clear and lead.difference.p_value is not None:
        # As in `rank`, the test is adjusted for the number of rivals that it was picked from.
        p_value = min(1, lead.difference.p_value * (len(rated) - 1))
        adjusted = replace(lead.difference, p_value=p_value)
        ((_, verdict),) = compare_queries.judged(store, [adjusted])
        lead = replace(lead, difference=replace(adjusted, verdict=verdict))
    return RankedElementLead(fewest, runner_up, lead)


def _if_enough(store: Store, baseline: int, candidate: int, lost: Difference) -> ElementLead | None:
    if lost.verdict not in _TESTED or lost.low is None:
        return None
    if lost.is_clear and lost.share_beyond_failures < 0.5:  # failed requests make most of the gap
        return None
    counts = queries.elements_lost(store, baseline, candidate)
    return ElementLead(lost, counts) if counts.elements >= FEWEST_ELEMENTS else None
