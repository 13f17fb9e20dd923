"""Which conditions some runs share. A claim about scripts needs all else to be equal."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.store.catalog import Scoring
from typer_app.verdicts.comparability import condition_key, declared_value, is_same_value

_OF_TRAINING = ("corpus", "split", "features", "optimizer", "learning_rate", "seed", "patience")


@dataclass(frozen=True)
class Conditions:
    """The conditions of some runs, by whether they are the same in all."""

    equal: dict[str, str]  # with their values
    unequal: list[str]  # or declared by only some of the runs
    undeclared: list[str]  # those of training that no run declares


def held_equal(scorings: Sequence[Scoring]) -> Conditions:
    """Sort the conditions that the runs declare, and list the usual ones that they do not."""
    names = sorted({condition_key(name) for scoring in scorings for name in scoring.conditions})
    equal = {}
    for name in names:
        first, *others = (declared_value(scoring, name) for scoring in scorings)
        if first is not None and all(is_same_value(first, other) for other in others):
            equal[name] = first
    return Conditions(
        equal=equal,
        unequal=[name for name in names if name not in equal],
        undeclared=[name for name in _OF_TRAINING if name not in names],
    )
