"""Which runs a ranking holds, and which it must set apart."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from typer_app.errors import ScorecardError
from typer_app.settings import CompareSettings
from typer_app.store.catalog import Scoring
from typer_app.verdicts import selection
from typer_app.verdicts.comparability import Reason, reasons_against, undeclared
from typer_app.verdicts.selection import Selector


@dataclass(frozen=True)
class Entrants:
    """One scoring of each competing version on one test set."""

    test_set: str
    ranked: list[Scoring]  # every two of them are comparable
    apart: list[tuple[Scoring, list[Reason]]]
    undeclared: list[str]  # conditions that must match, but that no ranked run declares

    @property
    def everyone(self) -> list[Scoring]:
        return self.ranked + [scoring for scoring, _ in self.apart]


def entrants(
    scorings: Sequence[Scoring],
    settings: CompareSettings,
    *,
    runs: Sequence[str] = (),
    test_sets: Sequence[str] = (),
    language_mode: str | None = None,
    normalizer: str | None = None,
) -> list[Entrants]:
    """For each test set, the named runs, or else each system's latest version on it."""
    for name in test_sets:
        selection.check_test_set(scorings, name)
    offered: dict[str, list[Scoring]] = defaultdict(list)
    for each in scorings:
        if each.test_set in (test_sets or [each.test_set]):
            offered[each.test_set] += [each] * (language_mode in (None, each.language_mode))
    _check_runs([each for own in offered.values() for each in own], runs)
    found = []
    for name, own in sorted(offered.items()):
        if versions := [_eligible(each, normalizer) for each in _versions(own, runs)]:
            found.append(_divided(name, versions, settings, normalizer))
    return found


def _check_runs(offered: Sequence[Scoring], runs: Sequence[str]) -> None:
    known = {name for each in offered for name in (each.run, each.system)}
    for run in runs:
        if run not in known:
            selection.select(offered, Selector(run))  # refuses, and lists the nearest


def _versions(own: Sequence[Scoring], runs: Sequence[str]) -> list[list[Scoring]]:
    """The scorings of each competing version. A system's name stands for its latest version."""
    by_run: dict[str, list[Scoring]] = defaultdict(list)
    for each in own:
        by_run[each.run].append(each)
    latest = {}
    for system in {each.system for each in own}:
        of_system = [each for each in own if each.system == system]
        latest[system] = f"{system}@{selection.versions(_raw(of_system), system)[-1]}"
    chosen = {run if run in by_run else latest.get(run) for run in runs or latest}
    return [by_run[run] for run in sorted(filter(None, chosen))]


def _raw(scorings: Sequence[Scoring]) -> list[Scoring]:
    """A custom vocabulary competes only where there is no run without one."""
    return [each for each in scorings if not each.custom_vocabulary] or list(scorings)


def _eligible(scorings: Sequence[Scoring], normalizer: str | None) -> list[Scoring]:
    """One version's scorings, the most suitable first."""
    raw = _raw(scorings)
    named = selection.made_with(raw, normalizer) if normalizer else raw
    return sorted(named or raw, key=_suitability, reverse=True)


def _suitability(each: Scoring) -> tuple[object, ...]:
    is_forced = each.language_mode == "forced"
    return each.revision, is_forced, each.is_primary, each.date, each.scoring_id


def _divided(
    test_set: str, versions: list[list[Scoring]], settings: CompareSettings, normalizer: str | None
) -> Entrants:
    """The largest group that was measured alike is ranked; of two as large, the more recent."""
    named = (selection.made_with(own, normalizer) if normalizer else own for own in versions)
    anchors = [each for own in named for each in own]
    if not anchors:
        raise ScorecardError(
            f"No run on {test_set} has a scoring under the normalizer {normalizer!r}.",
            "Make them with `scorecard rescore --normalizer NAME`, or name another --test-set.",
        )
    largest: list[Scoring] = []
    for anchor in sorted(anchors, key=_suitability, reverse=True):
        # Each anchor stands for the period that ends with it.
        no_later = [[each for each in own if each.date <= anchor.date] for own in versions]
        largest = max(largest, _grown([anchor], no_later, settings), key=len)
        if len(largest) == len(versions):
            break
    largest = _grown(largest, versions, settings)
    ranked = largest if len(largest) > 1 or len(versions) == 1 else []
    left = [own[0] for own in versions if own[0].run not in {each.run for each in ranked}]
    apart = [(each, _reasons(each, ranked or left, settings)) for each in left]
    unchecked = undeclared(ranked, settings) if len(ranked) > 1 else []
    return Entrants(test_set, sorted(ranked, key=lambda each: each.run), apart, unchecked)


def _grown(
    group: list[Scoring], versions: list[list[Scoring]], settings: CompareSettings
) -> list[Scoring]:
    """With, of each other version, the first scoring that pairs with every member."""
    for each in chain.from_iterable(versions):
        if not any(m.run == each.run or reasons_against(m, each, settings) for m in group):
            group = [*group, each]
    return group


def _reasons(
    scoring: Scoring, others: Sequence[Scoring], settings: CompareSettings
) -> list[Reason]:
    """Against the rival that is furthest from it in time."""
    rivals = sorted(others, key=lambda each: abs(each.date - scoring.date), reverse=True)
    against = (reasons_against(scoring, each, settings) for each in rivals if each is not scoring)
    return next(filter(None, against), [])
