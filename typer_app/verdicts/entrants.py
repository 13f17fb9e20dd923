"""Which runs a ranking holds, and which it must set apart."""

import fnmatch
import glob
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
    apart: list[tuple[Scoring, list[Reason]]]  # the others, with why they are not
    undeclared: list[str]  # conditions that must match, but that no ranked run declares
    # The versions that a ranking of one system's latest leaves out, oldest first.
    other_versions: Sequence[str] = ()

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
    """Choose for each test set the named runs, or else each system's latest version on it."""
    for name in test_sets:
        selection.check_test_set(scorings, name)
    by_test_set: dict[str, list[Scoring]] = defaultdict(list)
    for scoring in scorings:
        is_wanted = not test_sets or scoring.test_set in test_sets
        if is_wanted and language_mode in (None, scoring.language_mode):
            by_test_set[scoring.test_set].append(scoring)
    runs = _expanded(list(chain.from_iterable(by_test_set.values())), runs)
    chosen = []
    for test_set, offered in sorted(by_test_set.items()):
        versions = [_eligible(version, normalizer) for version in _versions(offered, runs)]
        if versions:
            divided = _divided(test_set, versions, settings, normalizer)
            others = _other_versions(divided.everyone, offered, runs)
            chosen.append(replace(divided, other_versions=others))
    return chosen


def _expanded(offered: Sequence[Scoring], runs: Sequence[str]) -> list[str]:
    """Put the runs that it fits in place of each name with a `*`, and refuse one that fits none."""
    known = {name for scoring in offered for name in (scoring.run, scoring.system)}
    names = []
    for run in runs:
        fitting = [run] if run in known else _fitting(run, offered)
        if not fitting:
            selection.select(offered, Selector(run))  # refuses, and lists the nearest
        names += fitting
    return names


def _fitting(pattern: str, offered: Sequence[Scoring]) -> list[str]:
    """List the runs that a pattern fits or, if it names no version, the systems."""
    names = {scoring.run if "@" in pattern else scoring.system for scoring in offered}
    # Only the star is special, since names such as `large[v3]` are common.
    return fnmatch.filter(sorted(names), "*".join(map(glob.escape, pattern.split("*"))))


def _other_versions(
    everyone: Sequence[Scoring], offered: Sequence[Scoring], runs: Sequence[str]
) -> list[str]:
    """List the other versions of a system that stands alone, unless its version was named."""
    first, *rivals = everyone
    if rivals or first.run in runs:
        return []
    versions = selection.versions(offered, first.system)
    return [version for version in versions if version != first.version]


def _versions(offered: Sequence[Scoring], runs: Sequence[str]) -> list[list[Scoring]]:
    """List the scorings of each competing version. A system's name stands for its latest."""
    by_run: dict[str, list[Scoring]] = defaultdict(list)
    by_system: dict[str, list[Scoring]] = defaultdict(list)
    for scoring in offered:
        by_run[scoring.run].append(scoring)
        by_system[scoring.system].append(scoring)
    latest = {
        system: f"{system}@{selection.versions(_raw(scorings), system)[-1]}"
        for system, scorings in by_system.items()
    }
    chosen = {run if run in by_run else latest.get(run) for run in runs or latest}
    return [by_run[run] for run in sorted(filter(None, chosen))]


def _raw(scorings: Sequence[Scoring]) -> list[Scoring]:
    """Leave out the runs with a custom vocabulary, unless there are no others."""
    return [scoring for scoring in scorings if not scoring.custom_vocabulary] or list(scorings)


def _eligible(scorings: Sequence[Scoring], normalizer: str | None) -> list[Scoring]:
    """List the scorings with which one version may compete, the most suitable first."""
    raw = _raw(scorings)
    return sorted(_made_with(raw, normalizer) or raw, key=_suitability, reverse=True)


def _made_with(scorings: list[Scoring], normalizer: str | None) -> list[Scoring]:
    return selection.made_with(scorings, normalizer) if normalizer else scorings


def _suitability(scoring: Scoring) -> tuple[object, ...]:
    is_forced = scoring.language_mode == "forced"
    return scoring.revision, is_forced, scoring.is_primary, scoring.date, scoring.scoring_id


def _divided(
    test_set: str, versions: list[list[Scoring]], settings: CompareSettings, normalizer: str | None
) -> Entrants:
    """Divide the versions into those that are ranked and those that are set apart."""
    anchors = [scoring for version in versions for scoring in _made_with(version, normalizer)]
    if not anchors:
        raise ScorecardError(
            f"No run on {test_set} has a scoring under the normalizer {normalizer!r}.",
            "Make them with `scorecard rescore --normalizer NAME`, or name another --test-set.",
        )
    largest = _largest_group(anchors, versions, settings)
    ranked = largest if len(largest) > 1 or len(versions) == 1 else []
    ranked_runs = {scoring.run for scoring in ranked}
    left = [version[0] for version in versions if version[0].run not in ranked_runs]
    apart = [(scoring, _reasons(scoring, ranked or left, settings)) for scoring in left]
    unchecked = undeclared(ranked, settings) if len(ranked) > 1 else []
    return Entrants(test_set, sorted(ranked, key=lambda scoring: scoring.run), apart, unchecked)


def _largest_group(
    anchors: list[Scoring], versions: list[list[Scoring]], settings: CompareSettings
) -> list[Scoring]:
    """Find the largest group that was measured alike. Of two as large, take the more recent."""
    largest: list[Scoring] = []
    for anchor in sorted(anchors, key=_suitability, reverse=True):
        # Each anchor stands for the period that ends with it.
        no_later = [
            [scoring for scoring in version if scoring.date <= anchor.date] for version in versions
        ]
        largest = max(largest, _grown([anchor], no_later, settings), key=len)
        if len(largest) == len(versions):
            break
    return _grown(largest, versions, settings)


def _grown(
    group: list[Scoring], versions: list[list[Scoring]], settings: CompareSettings
) -> list[Scoring]:
    """Add to a group each other version's first scoring that is comparable with every member."""
    for scoring in chain.from_iterable(versions):
        if not any(
            member.run == scoring.run or reasons_against(member, scoring, settings)
            for member in group
        ):
            group = [*group, scoring]
    return group


def _reasons(
    scoring: Scoring, others: Sequence[Scoring], settings: CompareSettings
) -> list[Reason]:
    """Give the reasons against pairing it with a rival, trying first the one furthest in time."""
    for rival in sorted(others, key=lambda other: abs(other.date - scoring.date), reverse=True):
        if rival is not scoring and (reasons := reasons_against(scoring, rival, settings)):
            # A condition's remedy redoes the second run, and that must be the one set apart.
            turned = reasons_against(rival, scoring, settings)
            return [
                other if reason.code == "condition" else reason
                for reason, other in zip(reasons, turned, strict=False)
            ]
    return []
