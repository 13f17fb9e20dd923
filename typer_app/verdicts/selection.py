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
    """What a user typed to name a run. A field that is None fits every run."""

    run: str | None  # SYSTEM@VERSION
    test_set: str | None = None
    date: datetime.date | None = None
    language_mode: str | None = None
    custom_vocabulary: str | None = None  # "" stands for the run without one
    normalizer: str | None = None


def arguments(scoring: Scoring) -> str:
    """Give the arguments that name exactly this run."""
    words = [scoring.run, "--test-set", scoring.test_set, "--date", str(scoring.date)]
    words += ["--language-mode", scoring.language_mode]
    if scoring.custom_vocabulary:
        words += ["--custom-vocabulary", scoring.custom_vocabulary]
    return shlex.join(words)


def shortest_arguments(scorings: Sequence[Scoring], scoring: Scoring) -> str:
    """Give SYSTEM@VERSION alone if that names this run, and else all its arguments."""
    latest = _latest(matching(scorings, Selector(scoring.run)))
    is_clear = [run.run_id for run in latest] == [scoring.run_id]
    return shlex.quote(scoring.run) if is_clear else arguments(scoring)


def matching(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    """List the primary scorings that fit. A custom vocabulary is meant only if named or alone."""
    runs = _all_matching(scorings, selector)
    return _preferring(runs, lambda run: not (selector.run and run.custom_vocabulary))


def _all_matching(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    return [
        run
        for run in scorings
        if run.is_primary
        and selector.run in (None, run.run)
        and selector.test_set in (None, run.test_set)
        and selector.date in (None, run.date)
        and selector.language_mode in (None, run.language_mode)
        and selector.custom_vocabulary in (None, run.custom_vocabulary or "")
    ]


def select(scorings: Sequence[Scoring], selector: Selector, like: Scoring | None = None) -> Scoring:
    """Find the latest run that fits; among several, the one measured most as `like` was."""
    runs = _fitting(scorings, selector)
    scoring = _only(_latest(most_like(runs, like) if like else runs), selector)
    return under(scorings, scoring, selector.normalizer) if selector.normalizer else scoring


def exactly(scorings: Sequence[Scoring], selector: Selector) -> Scoring:
    """Find the only run that fits. Deleting must not take the latest of several for granted."""
    runs = _all_matching(scorings, selector) or _fitting(scorings, selector)
    return _only(_most_revised(runs), selector)


def check_one_kind(scorings: Sequence[Scoring], selector: Selector) -> None:
    """Refuse a selector that could let a later run on other audio or in another mode stand in."""
    runs = matching(scorings, selector)
    is_forced = all(run.language_mode == "forced" for run in _latest(runs))
    if not is_forced or len({run.test_set for run in runs}) > 1:
        kinds = {(run.test_set, run.language_mode): run for run in runs}
        _only(list(kinds.values()), selector)


def one_or_all(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    """Find the run that is named, or every run that fits if none is."""
    return [select(scorings, selector)] if selector.run else _fitting(scorings, selector)


def only_row(rows: Sequence[Mapping[str, Any]], selector: Selector, kind: str) -> Row:
    """Find the one spot check or second transcription that fits. `kind` names it in an error."""

    def name(row: Mapping[str, Any]) -> str:
        return row.get("transcriber") or f"{row['system']}@{row['version']}"

    fitting = [
        row
        for row in rows
        if name(row) == selector.run
        and selector.date in (None, row["date"])
        and selector.test_set in (None, row.get("test_set"))
    ]
    if len(fitting) != 1:
        raise ScorecardError(
            f"{len(fitting) or 'No'} stored {kind}s fit {selector.run!r}.",
            "`scorecard list` shows them. Narrow with --date or --test-set.",
        )
    return dict(fitting[0])


def check_test_set(scorings: Sequence[Scoring], name: str) -> None:
    """Refuse a test set that has no runs, and list those that have."""
    names = sorted({run.test_set for run in scorings})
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
    """Find the baseline and the candidate. Where one is ambiguous alone, the other settles it."""
    baseline = Selector(baseline_run, date=baseline_date, normalizer=candidate.normalizer)
    baseline_sets = {run.test_set for run in matching(scorings, baseline)}
    candidate_sets = {run.test_set for run in matching(scorings, candidate)}
    if len(shared_sets := baseline_sets & candidate_sets) == 1:
        candidate = replace(candidate, test_set=shared_sets.pop())
    baselines = _latest(matching(scorings, baseline))
    is_ambiguous = len(_latest(matching(scorings, candidate))) > 1
    like = baselines[0] if is_ambiguous and len(baselines) == 1 else None
    chosen = select(scorings, candidate, like)
    if baseline.run != candidate.run:
        # What narrows the candidate narrows the baseline too, where it has such a run.
        for shared in ({"custom_vocabulary": chosen.custom_vocabulary}, {"date": candidate.date}):
            narrower = replace(baseline, **shared)
            if any(shared.values()) and not baseline_date and matching(scorings, narrower):
                baseline = narrower
    return scored_like(scorings, select(scorings, baseline, chosen), chosen), chosen


def _fitting(scorings: Sequence[Scoring], selector: Selector) -> list[Scoring]:
    """Find the runs that fit, oldest first, or refuse and list the nearest ones."""
    if runs := matching(scorings, selector):
        return runs
    primaries = [run for run in scorings if run.is_primary]
    near = _preferring(primaries, lambda run: run.run == selector.run)
    near = _preferring(near, lambda run: (selector.run or "").startswith(run.system))
    wanted = repr(selector.run) if selector.run else "these options"
    raise ScorecardError(f"No stored run fits {wanted}.", _listing(near))


def _only(runs: Sequence[Scoring], selector: Selector) -> Scoring:
    if len(runs) > 1:
        raise ScorecardError(f"{len(runs)} runs fit {selector.run!r}.", _listing(runs))
    return runs[0]


def under(scorings: Sequence[Scoring], scoring: Scoring, normalizer: str) -> Scoring:
    """Find this run's scoring under the named normalizer, or say how to make it."""
    named = made_with([run for run in scorings if run.run_id == scoring.run_id], normalizer)
    if not named:
        raise ScorecardError(
            f"{scoring.run} has no scoring under the normalizer {normalizer!r}.",
            f"Make one: scorecard rescore {arguments(scoring)} "
            f"--normalizer {shlex.quote(normalizer)}",
        )
    return _preferring(named, lambda run: run.is_primary)[-1]


def made_with(scorings: Sequence[Scoring], normalizer: str) -> list[Scoring]:
    """List the scorings that were made with a normalizer, by its exact name if any has it."""
    named = [run for run in scorings if run.normalizer == normalizer]
    return named or [run for run in scorings if normalizer in _normalizer_names(run)]


def _normalizer_names(scoring: Scoring) -> tuple[str, str]:
    """Give the name of a scoring's normalizer, without and with its preset's version."""
    name = scoring.normalizer.partition("@")[0]
    return name, f"{name}@{(scoring.settings or {}).get('versions', {}).get(name)}"


def scored_like(scorings: Sequence[Scoring], scoring: Scoring, like: Scoring) -> Scoring:
    """Find this run's scoring that was made the same way as `like`, or else keep `scoring`."""
    same = [
        other
        for other in scorings
        if other.run_id == scoring.run_id and other.method == like.method
    ]
    return scoring if scoring in same or not same else same[-1]


def most_like(runs: Sequence[Scoring], like: Scoring) -> list[Scoring]:
    """Narrow runs to those that share most with `like`, the test set above all."""
    runs = _preferring(runs, lambda run: run.test_set == like.test_set)
    runs = _preferring(runs, lambda run: run.language_mode == like.language_mode)
    runs = _preferring(runs, lambda run: run.custom_vocabulary == like.custom_vocabulary)
    return _preferring(runs, lambda run: run.revision == like.revision)


def versions(scorings: Sequence[Scoring], system: str) -> list[str]:
    """List a system's versions, oldest first."""
    return version_order.in_order(run.version for run in scorings if run.system == system)


def earlier_versions(scorings: Sequence[Scoring], scoring: Scoring) -> list[str]:
    """List the versions of a run's system that come before its own, oldest first."""
    order = versions(scorings, scoring.system)
    return order[: order.index(scoring.version)]


def previous_version(scorings: Sequence[Scoring], scoring: Scoring) -> Scoring | None:
    """Find the run of the version just before this one, measured most as this one was."""
    earlier = earlier_versions(scorings, scoring)
    return run_like(scorings, earlier[-1], scoring) if earlier else None


def run_like(scorings: Sequence[Scoring], version: str, like: Scoring) -> Scoring | None:
    """Find the latest run of another version of this system that was measured most as `like`."""
    name = like.system, version
    runs = [run for run in scorings if run.is_primary and (run.system, run.version) == name]
    return scored_like(scorings, most_like(runs, like)[-1], like) if runs else None


def _preferring(runs: Sequence[Scoring], test: Callable[[Scoring], bool]) -> list[Scoring]:
    """Keep the runs that pass the test, or all of them if none does."""
    return [run for run in runs if test(run)] or list(runs)


def _latest(runs: Sequence[Scoring]) -> list[Scoring]:
    last = max((run.date for run in runs), default=None)
    return _most_revised([run for run in runs if run.date == last])


def _most_revised(runs: Sequence[Scoring]) -> list[Scoring]:
    """Keep each run's copy on the latest revision, since `revise` copies a run to the new one."""
    copies = {
        (run.run, run.test_set, run.date, run.language_mode, run.custom_vocabulary): run
        for run in sorted(runs, key=lambda run: run.revision)
    }
    return [run for run in runs if run in copies.values()]


def _listing(runs: Sequence[Scoring]) -> str:
    """List runs for an error, each as it would be typed."""
    if not runs:
        return "The store has no runs. Add one with `scorecard ingest`."
    tuned = {run.run for run in runs if run.custom_vocabulary}
    lines = ["Name one of these:"]
    for run in runs[-_LISTED:]:
        line = f"  {arguments(run)}"
        if run.run in tuned and not run.custom_vocabulary:
            line += " --custom-vocabulary ''"
        lines.append(line)
    if len(runs) > _LISTED:
        lines.append("  … `scorecard list` shows them all.")
    return "\n".join(lines)
