"""Choose what a brief is about from the runs that are named, as the other commands would."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from typer_app.errors import ScorecardError
from typer_app.report.brief import Brief, on_gate_failures
from typer_app.report.brief_of_comparison import of_comparison
from typer_app.report.brief_of_ranking import of_ranking
from typer_app.report.brief_of_spot_check import of_spot_check
from typer_app.report.brief_of_version import of_version
from typer_app.report.ranking import ranking
from typer_app.report.scorecard import scorecard
from typer_app.report.spot_checks import spot_checks
from typer_app.settings import Settings
from typer_app.store import Store, catalog
from typer_app.store.catalog import Scoring
from typer_app.verdicts import selection
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.compare import Comparison, compare
from typer_app.verdicts.entrants import Entrants, entrants
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.selection import Selector
from typer_app.wording import listed


def brief_on(
    store: Store, runs: Sequence[str], narrowing: Selector, settings: Settings, *, spot_check: bool
) -> Brief:
    """Brief on one version, on two as baseline and candidate, or else on a ranking."""
    scorings = catalog.scorings(store)
    statuses = GateStatuses(store, scorings)
    if spot_check or _has_only_spot_checks(store, scorings, runs, narrowing):
        return _on_spot_check(store, runs, narrowing)
    are_versions = all("@" in run and "*" not in run for run in runs)
    if are_versions and len(runs) == 2:
        pair = selection.select_pair(scorings, runs[0], None, replace(narrowing, run=runs[1]))
        comparison = compare(store, *pair, settings.compare, with_utterances=False)
        return _with_gate_failures(of_comparison(store, comparison), pair, statuses)
    if are_versions and len(runs) == 1:
        scoring = selection.select(scorings, replace(narrowing, run=runs[0]))
        return _on_version(store, scorings, statuses, scoring, settings)
    field = _field(scorings, runs, narrowing, settings)
    if len(field.everyone) == 1:
        return _on_version(store, scorings, statuses, field.everyone[0], settings)
    return of_ranking(store, ranking(store, field, settings.weights))


def _with_gate_failures(brief: Brief, runs: Sequence[Scoring], statuses: GateStatuses) -> Brief:
    failing = [run for run in runs if statuses.of_version(run).outcome == "fail"]
    names = dict.fromkeys(catalog.run_name(run.system, run.version) for run in failing)
    return replace(brief, support=[*brief.support, on_gate_failures(list(names))])


def _has_only_spot_checks(
    store: Store, scorings: Sequence[Scoring], runs: Sequence[str], narrowing: Selector
) -> bool:
    measured = [scoring for scoring in scorings if not runs or scoring.run in runs]
    if len(runs) > 1 or narrowing.test_set or measured:
        return False
    checked = {f"{check.system}@{check.version}" for check in spot_checks(store)}
    return bool(checked.intersection(runs) if runs else checked)


def _on_spot_check(store: Store, runs: Sequence[str], narrowing: Selector) -> Brief:
    latest = {
        f"{check.system}@{check.version}": check
        for check in spot_checks(store)
        if narrowing.date in (None, check.date)
    }
    names = list(runs or latest)
    if len(names) == 1 and names[0] in latest:
        return of_spot_check(latest[names[0]])
    if not latest:
        remedy = "`scorecard list` shows the stored ones, and `scorecard spot-check` makes one."
        raise ScorecardError("No stored spot check fits.", remedy)
    raise ScorecardError(
        "A brief is about the spot check of one version.", f"Name one of {listed(list(latest))}."
    )


def _on_version(
    store: Store,
    scorings: Sequence[Scoring],
    statuses: GateStatuses,
    scoring: Scoring,
    settings: Settings,
) -> Brief:
    def change() -> Comparison | None:
        if not (baseline := Baselines(scorings, statuses).of(scoring)):
            return None
        return compare(store, baseline, scoring, settings.compare, with_utterances=False)

    # One run's pass is no leave to ship a version that another run holds back.
    ruling = statuses.of(scoring)
    if ruling.outcome == "pass":
        ruling = statuses.of_version(scoring)
    card = partial(scorecard, store, scoring)
    brief = of_version(store, ruling, change, card, settings.site.breakdowns)
    return brief if ruling.outcome == "fail" else _with_gate_failures(brief, [scoring], statuses)


def _field(
    scorings: Sequence[Scoring], runs: Sequence[str], narrowing: Selector, settings: Settings
) -> Entrants:
    """Choose the runs to rank, which must be on one test set."""
    if narrowing.date or narrowing.custom_vocabulary is not None:
        cause = (
            "A ranking takes each version's latest run, so it has no date or vocabulary to pick."
        )
        raise ScorecardError(cause, "Leave the option out, or name one SYSTEM@VERSION or two.")
    fields = entrants(
        scorings,
        settings.compare,
        runs=runs,
        test_sets=[narrowing.test_set] if narrowing.test_set else [],
        language_mode=narrowing.language_mode,
    )
    if not fields:
        remedy = "`scorecard list` shows the runs, and `scorecard ingest` adds one."
        raise ScorecardError("No stored run fits, so there is nothing to write.", remedy)
    if len(fields) > 1:
        names = listed([field.test_set for field in fields])
        raise ScorecardError("A brief is about one test set.", f"Give --test-set one of {names}.")
    return fields[0]
