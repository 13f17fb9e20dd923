"""How many speakers settle a question. `plan`, `compare` and the gate all count them here.

A *spread* is the standard deviation of a figure from one speaker to the next. It is the figure's
standard error times the square root of the number of speakers.
"""

import math
from statistics import NormalDist

_LEVEL = 0.05  # of the tests, and so of the 95% intervals
_MOST_TO_ASK_FOR = 1000  # more speakers; ten times as many of a smaller unit
IF_THE_FIGURE_HOLDS = 0.5  # the chance of a sample that is just large enough
FOUR_IN_FIVE = 0.8


def speakers_needed(
    spread: float, gap: float, *, chance: float, tests: int = 1, evenness: float = 1
) -> float:
    """Give the number of speakers that tells a gap from noise with this chance.

    `tests` is the number of rows that the verdict allows for. `evenness` is the effective number
    of speakers over their real number, which is below 1 if some say more than others.
    """
    critical = _critical(tests)
    standard_errors = critical + NormalDist().inv_cdf(chance)
    return (standard_errors * spread / gap) ** 2 + _cost_of_t(critical) / evenness


def speakers_to_settle(speakers: int, margin: float, distance: float, tests: int = 1) -> float:
    """Give the number of speakers at which an interval's margin no longer reaches a distance."""
    critical = _critical(1)
    spread = margin / critical * math.sqrt(max(speakers - _cost_of_t(critical), 0))
    return speakers_needed(spread, distance, chance=IF_THE_FIGURE_HOLDS, tests=tests)


def more_to_ask_for(needed: float, present: int, unit: str) -> int | None:
    """Round up what a sample lacks to two digits, or give None if nobody would gather that many."""
    more = max(1, math.ceil(needed - present))
    if more > _MOST_TO_ASK_FOR * (1 if unit == "speaker" else 10):
        return None
    step: int = 10 ** max(len(str(more)) - 2, 0)
    return math.ceil(more / step) * step


def _critical(tests: int) -> float:
    """Give the standard errors that a gap must reach, if it is the only real one in its table."""
    return NormalDist().inv_cdf(1 - _LEVEL / tests / 2)


def _cost_of_t(critical: float) -> float:
    """Give the speakers that it costs to use Student's t in place of the normal distribution."""
    return (critical**2 + 1) / 2
