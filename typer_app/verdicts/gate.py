"""May it ship? Each rule passes, fails or is undecided, and the release takes the worst."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from typer_app.errors import ScorecardError
from typer_app.settings import Rule, Settings
from typer_app.store import Store, catalog
from typer_app.store.catalog import Scoring
from typer_app.store.queries.gate import Slice
from typer_app.verdicts import comparability, gate_as_written, gate_notes, selection
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_baseline import Baseline, default_baseline
from typer_app.verdicts.gate_decision import Decision, worst_first
from typer_app.verdicts.gate_rules import covers, findings_of, slices_of
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.note import Note
from typer_app.verdicts.selection import Selector


@dataclass(frozen=True)
class Judged:
    """A decision that has just been made, and is not stored yet."""

    decision: Decision
    run_id: int
    is_repeat: bool  # the store's last decision on this scoring says the same


def judge(
    store: Store,
    selector: Selector,
    baseline: str | None,
    baseline_date: datetime.date | None,
    settings: Settings,
) -> Judged:
    """Apply the rules in the settings to a stored run. This only reads the store."""
    scorings = catalog.scorings(store)
    statuses = GateStatuses(store, scorings)
    candidate, named_baseline = _select(scorings, selector, baseline, baseline_date)
    date_notes = list(gate_notes.about_dates(scorings, selector, candidate))
    history = Baselines(scorings, statuses)
    decision = _decide(
        store, history, candidate, named_baseline, baseline_date, settings, date_notes
    )
    return Judged(decision, candidate.run_id, statuses.is_repeat(candidate, decision))


def _select(
    scorings: Sequence[Scoring],
    selector: Selector,
    baseline: str | None,
    baseline_date: datetime.date | None,
) -> tuple[Scoring, Scoring | None]:
    """Find the candidate, and the baseline if the user named one."""
    selection.check_one_kind(scorings, selector)
    if baseline is None:
        return selection.select(scorings, selector), None
    named_baseline, candidate = selection.select_pair(scorings, baseline, baseline_date, selector)
    return candidate, named_baseline


def _decide(
    store: Store,
    history: Baselines,
    candidate: Scoring,
    named_baseline: Scoring | None,
    baseline_date: datetime.date | None,
    settings: Settings,
    date_notes: list[Note],
) -> Decision:
    rules = _rules_in(settings)
    sample = Slice(store, candidate.scoring_id, duration_buckets=settings.scoring.duration_buckets)
    protected = [(part, rule) for rule in rules for part in slices_of(sample, rule)]
    regression_limits = [
        (part, rule.max_regression) for part, rule in protected if rule.max_regression is not None
    ]

    if named_baseline:
        baseline = Baseline(named_baseline.run, named_baseline)
    else:
        baseline = default_baseline(history, candidate, regression_limits)
        if baseline_date and baseline.scoring:
            baseline = _on_date(history.scorings, baseline, baseline_date, candidate)
    baseline = _checked(baseline, candidate, settings)

    findings = [
        finding
        for part, rule in protected
        for finding in findings_of(part, candidate, baseline, rule)
    ]
    findings.sort(key=worst_first)

    # Without a limit on regressions, the decision does not depend on its baseline.
    used = baseline if regression_limits else Baseline()
    uncovered = _uncovered(sample.languages(), rules)
    notes = [
        *date_notes,
        *gate_notes.about_revision(store, candidate),
        *gate_notes.about_baseline(history, candidate, used, is_named=bool(named_baseline)),
        *gate_notes.about_missing_transcripts(candidate, used.usable),
        *gate_notes.about_rules(sample, rules, uncovered),
        *gate_as_written.about_outcomes(store, protected, candidate, used, findings),
    ]
    in_use = history.standings.in_use(candidate.system)
    return Decision(
        outcome=findings[0].outcome,
        run=candidate.run,
        date=str(candidate.date),
        test_set=candidate.test_set,
        language_mode=candidate.language_mode,
        language_mode_stated=candidate.language_mode_stated,
        custom_vocabulary=candidate.custom_vocabulary,
        signature=candidate.signature,
        baseline=baseline.run,
        shipped=in_use.run if in_use else None,
        decided_on=str(datetime.date.today()),
        findings=findings,
        policy=[rule.model_dump(exclude_defaults=True) for rule in rules],
        notice=candidate.notice,
        notes=notes,
        uncovered=uncovered,
        scoring_id=candidate.scoring_id,
        baseline_scoring_id=used.scoring.scoring_id if used.scoring else None,
        withdrawn_utterances=candidate.withdrawn_utterances,
    )


def _rules_in(settings: Settings) -> list[Rule]:
    if not settings.gate.protect:
        raise ScorecardError(
            "The gate has no rules, so it cannot pass anything.",
            "Name the slices to protect in scorecard.toml, for example:\n"
            '  [[gate.protect]]\n  language = "ary"\n  max_rate = 0.30',
        )
    return settings.gate.protect


def _on_date(
    scorings: Sequence[Scoring], baseline: Baseline, date: datetime.date, candidate: Scoring
) -> Baseline:
    """Keep the baseline's version, and take its run of this date."""
    run = selection.select(scorings, Selector(baseline.run, date=date), like=candidate)
    return replace(baseline, scoring=selection.scored_like(scorings, run, candidate))


def _checked(baseline: Baseline, candidate: Scoring, settings: Settings) -> Baseline:
    """Mark a baseline that says nothing of this candidate."""
    if not baseline.scoring:
        return baseline
    if baseline.scoring.run_id == candidate.run_id:
        return replace(baseline, why_unusable="same_run")
    if reasons := comparability.reasons_against(baseline.scoring, candidate, settings.compare):
        return replace(baseline, why_unusable="not_comparable", obstacle=reasons[0])
    return baseline


def _uncovered(languages: list[str], rules: Sequence[Rule]) -> list[str]:
    """List the languages that no rule names. A rule on the whole sample covers its only one."""
    if len(languages) == 1 and any(rule.language is None for rule in rules):
        return []
    return [tag for tag in languages if not any(covers(rule, tag) for rule in rules)]
