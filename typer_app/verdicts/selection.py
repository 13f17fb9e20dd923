"""Find the run that a user means, and the runs that it is measured against."""

import datetime
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from typer_app.errors import ScorecardError
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.verdicts import version_order

_LISTED = 20


@dataclass(frozen=True)
class Selector:
    run: str | None  # None stands for every run
    test_set: str | None = None
    date: datetime.date | None = None
    language_mode: str | None = None
    custom_vocabulary: str | None = None  # "" stands for the run without one
    normalizer: str | None = None


def arguments(scoring: Scoring) -> str:
    """What to type to name exactly this run."""
    words = [scoring.run, "--test-set", scoring.test_set, "--date", str(scoring.date)]
    words += ["--language-mode", scoring.language_mode]
    if scoring.custom_vocabulary:
        words += ["--custom-vocabulary", scoring.custom_vocabulary]
    return shlex.join(words)


def shortest_arguments(scorings: Sequence[Scoring], scoring: Scoring) -> str:
    found = matching(scorings, Selector(scoring.run))
    is_clear = [each.run_id for each in _latest(found)] == [scoring.run_id]
    return shlex.quote(scoring.run) if is_clear else arguments(scoring)


def matching(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    """Primary scorings, on any date. A custom vocabulary is meant only if named or alone."""
    found = _all_matching(scorings, selector)
    return _preferring(found, lambda each: not (selector.run and each.custom_vocabulary))


def _all_matching(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    return [
        each
        for each in scorings
        if each.is_primary
        and selector.run in (None, each.run)
        and selector.test_set in (None, each.test_set)
        and selector.date in (None, each.date)
        and selector.language_mode in (None, each.language_mode)
        and selector.custom_vocabulary in (None, each.custom_vocabulary or "")
    ]


def select(scorings: Sequence[Scoring], selector: Selector, like: Scoring | None = None) -> Scoring:
    """The latest run that fits; among several, the one measured most as `like` was."""
    found = _fitting(scorings, selector)
    scoring = _only(_latest(most_like(found, like) if like else found), selector)
    return under(scorings, scoring, selector.normalizer) if selector.normalizer else scoring


def exactly(scorings: Sequence[Scoring], selector: Selector) -> Scoring:
    """For deleting, where the latest of several must not be taken for granted."""
    found = _all_matching(scorings, selector) or _fitting(scorings, selector)
    return _only(_most_revised(found), selector)


def check_one_kind(scorings: Sequence[Scoring], selector: Selector) -> None:
    """For the gate, where a later run on other audio or in another mode must not stand in."""
    found = matching(scorings, selector)
    is_forced = all(each.language_mode == "forced" for each in _latest(found))
    if not is_forced or len({each.test_set for each in found}) > 1:
        kinds = {(each.test_set, each.language_mode): each for each in found}
        _only(list(kinds.values()), selector)


def one_or_all(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    return [select(scorings, selector)] if selector.run else _fitting(scorings, selector)


def only_row(rows: Sequence[Mapping[str, Any]], selector: Selector, kind: str) -> Row:
    """The one spot check or second transcription that fits."""

    def name(row: Mapping[str, Any]) -> str:
        return row.get("transcriber") or f"{row['system']}@{row['version']}"

    found = [
        row
        for row in rows
        if name(row) == selector.run
        and selector.date in (None, row["date"])
        and selector.test_set in (None, row.get("test_set"))
    ]
    if len(found) != 1:
        raise ScorecardError(
            f"{len(found) or 'No'} stored {kind}s fit {selector.run!r}.",
            "`scorecard list` shows them. Narrow with --date or --test-set.",
        )
    return dict(found[0])


def check_test_set(scorings: Sequence[Scoring], name: str) -> None:
    names = sorted({each.test_set for each in scorings})
    if name not in names:
        raise ScorecardError(
            f"No test set is named {name!r}.",
            f"Ingest a run on it first. The stored ones are: {', '.join(names) or 'none'}.",
        )


def select_pair(
    scorings: Sequence[Scoring],
    baseline_run: str,
    baseline_date: datetime.date | None,
    candidate: Selector,
) -> tuple[Scoring, Scoring]:
    """Where one side is ambiguous alone, the other settles it."""
    baseline = Selector(baseline_run, date=baseline_date, normalizer=candidate.normalizer)
    sides = [{each.test_set for each in matching(scorings, side)} for side in (baseline, candidate)]
    if len(shared_sets := sides[0] & sides[1]) == 1:
        candidate = replace(candidate, test_set=shared_sets.pop())
    plain = _latest(matching(scorings, baseline))
    is_ambiguous = len(_latest(matching(scorings, candidate))) > 1
    after = select(scorings, candidate, plain[0] if is_ambiguous and len(plain) == 1 else None)
    if baseline.run != candidate.run:
        # What narrows the candidate narrows the baseline too, where it has such a run.
        for shared in ({"custom_vocabulary": after.custom_vocabulary}, {"date": candidate.date}):
            narrower = replace(baseline, **shared)
            if any(shared.values()) and not baseline_date and matching(scorings, narrower):
                baseline = narrower
    return scored_like(scorings, select(scorings, baseline, after), after), after


def _fitting(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    """Find the runs that fit, oldest first, or refuse and list the nearest ones."""
    if found := matching(scorings, selector):
        return found
    primaries = [each for each in scorings if each.is_primary]
    near = _preferring(primaries, lambda each: each.run == selector.run)
    near = _preferring(near, lambda each: (selector.run or "").startswith(each.system))
    wanted = repr(selector.run) if selector.run else "these options"
    raise ScorecardError(f"No stored run fits {wanted}.", _candidates(near))


def _only(found: Sequence[Scoring], selector: Selector) -> Scoring:
    if len(found) > 1:
        raise ScorecardError(f"{len(found)} runs fit {selector.run!r}.", _candidates(found))
    return found[0]


def under(scorings: Sequence[Scoring], scoring: Scoring, normalizer: str) -> Scoring:
    named = made_with([each for each in scorings if each.run_id == scoring.run_id], normalizer)
    if not named:
        raise ScorecardError(
            f"{scoring.run} has no scoring under the normalizer {normalizer!r}.",
            f"Make one: scorecard rescore {arguments(scoring)} "
            f"--normalizer {shlex.quote(normalizer)}",
        )
    return _preferring(named, lambda each: each.is_primary)[-1]


def made_with(scorings: Sequence[Scoring], normalizer: str) -> list[Scoring]:
    named = [each for each in scorings if each.normalizer == normalizer]
    return named or [each for each in scorings if normalizer in _names(each)]


def _names(scoring: Scoring) -> tuple[str, str]:
    """A preset goes by its name with and without its version."""
    name = scoring.normalizer.partition("@")[0]
    return name, f"{name}@{(scoring.settings or {}).get('versions', {}).get(name)}"


def scored_like(scorings: Sequence[Scoring], scoring: Scoring, like: Scoring) -> Scoring:
    """This run's scoring that was made the same way as `like`, if it has one."""
    same = [s for s in scorings if s.run_id == scoring.run_id and s.method == like.method]
    return scoring if scoring in same or not same else same[-1]


def most_like(found: Sequence[Scoring], like: Scoring) -> list[Scoring]:
    found = _preferring(found, lambda each: each.test_set == like.test_set)
    found = _preferring(found, lambda each: each.language_mode == like.language_mode)
    found = _preferring(found, lambda each: each.custom_vocabulary == like.custom_vocabulary)
    return _preferring(found, lambda each: each.revision == like.revision)


def versions(scorings: Sequence[Scoring], system: str) -> list[str]:
    """List a system's versions, oldest first."""
    return version_order.in_order(run.version for run in scorings if run.system == system)


def earlier_versions(scorings: Sequence[Scoring], scoring: Scoring) -> list[str]:
    order = versions(scorings, scoring.system)
    return order[: order.index(scoring.version)]


def previous_version(scorings: Sequence[Scoring], scoring: Scoring) -> Scoring | None:
    earlier = earlier_versions(scorings, scoring)
    return run_like(scorings, earlier[-1], scoring) if earlier else None


def run_like(scorings: Sequence[Scoring], version: str, like: Scoring) -> Scoring | None:
    """Find the latest run of another version of this system that was measured most as `like`."""
    name = like.system, version
    runs = [run for run in scorings if run.is_primary and (run.system, run.version) == name]
    return scored_like(scorings, most_like(runs, like)[-1], like) if runs else None


def _preferring(found: Sequence[Scoring], test: Callable[[Scoring], bool]) -> list[Scoring]:
    return [each for each in found if test(each)] or list(found)


def _latest(found: Sequence[Scoring]) -> list[Scoring]:
    last = max((each.date for each in found), default=None)
    return _most_revised([each for each in found if each.date == last])


def _most_revised(found: Sequence[Scoring]) -> list[Scoring]:
    """`revise` copies a run to the new revision, where it stands for the earlier copies."""
    copies = {
        (each.run, each.test_set, each.date, each.language_mode, each.custom_vocabulary): each
        for each in sorted(found, key=lambda each: each.revision)
    }
    return [each for each in found if each in copies.values()]


def _candidates(found: Sequence[Scoring]) -> str:
    if not found:
        return "The store has no runs. Add one with `scorecard ingest`."
    tuned = {each.run for each in found if each.custom_vocabulary}
    lines = [
        f"  {arguments(each)}"
        + " --custom-vocabulary ''" * (each.run in tuned and not each.custom_vocabulary)
        for each in found[-_LISTED:]
    ]
    more = ["  … `scorecard list` shows them all."] * (len(found) > _LISTED)
    return "\n".join(["Name one of these:", *lines, *more])
