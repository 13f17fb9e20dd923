"""May it ship? Each rule passes, fails or is undecided, and the release takes the worst."""

import datetime
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from typer_app.errors import ScorecardError
from typer_app.settings import Rule, Settings
from typer_app.store import Database, Row, Store, catalog
from typer_app.store.catalog import Scoring
from typer_app.verdicts import comparability, selection
from typer_app.verdicts.gate_rules import Baseline, Finding, Outcome, findings_of
from typer_app.verdicts.selection import Selector

WORST_FIRST: tuple[Outcome, ...] = ("fail", "undecided", "pass")


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    sentence: str
    run: str
    date: str
    test_set: str
    language_mode: str
    custom_vocabulary: str | None
    signature: str
    baseline: str | None
    decided_on: str
    findings: list[Finding]  # the worst first
    policy: list[Row]
    notice: str | None
    cautions: list[str]


def run_gate(
    database: Database,
    selector: Selector,
    baseline: str | None,
    baseline_date: datetime.date | None,
    settings: Settings,
) -> Decision:
    database.check_exists()
    with database.exclusive():
        with database.reading() as store:
            scorings = catalog.scorings(store)
            selection.check_one_kind(scorings, selector)
            if baseline is None:
                after = selection.select(scorings, selector)
                before = selection.previous_version(scorings, after)
                baseline = before.run if before and baseline_date else None
            if baseline is not None:
                before, after = selection.select_pair(scorings, baseline, baseline_date, selector)
            days = settings.compare.same_period_days
            decision = decide(store, after, before, settings.gate.protect, days)
            is_news = _is_news(store, after.run_id, decision)
        if is_news:
            with database.writing() as store:
                _record(store, after.run_id, decision)
    return decision


def decide(
    store: Store,
    candidate: Scoring,
    baseline: Scoring | None,
    rules: Sequence[Rule],
    same_period_days: int,
) -> Decision:
    if not rules:
        raise ScorecardError(
            "The gate has no rules, so it cannot pass anything.",
            "Name the slices to protect in scorecard.toml, for example:\n"
            '  [[gate.protect]]\n  language = "ary"\n  max_rate = 0.30',
        )
    against = Baseline(None, "there is no earlier version; name a baseline with --baseline.")
    has_regressions = any(rule.max_regression is not None for rule in rules)
    if baseline and baseline.run_id == candidate.run_id:
        against = Baseline(None, "the baseline is this very run.")
    elif baseline:
        reasons = comparability.reasons_against(baseline, candidate, same_period_days)
        why_not = f"{baseline.run} is not comparable; mend that or name another --baseline."
        against = Baseline(None, f"{why_not} {reasons[0]}") if reasons else Baseline(baseline, None)
    findings = [found for rule in rules for found in findings_of(store, candidate, against, rule)]
    findings.sort(key=lambda found: (WORST_FIRST.index(found.outcome), -found.excess))
    return Decision(
        outcome=findings[0].outcome,
        sentence=_sentence(candidate, findings),
        run=candidate.run,
        date=str(candidate.date),
        test_set=candidate.test_set,
        language_mode=candidate.language_mode,
        custom_vocabulary=candidate.custom_vocabulary,
        signature=candidate.signature,
        baseline=baseline.run if baseline else None,
        decided_on=str(datetime.date.today()),
        findings=findings,
        policy=[rule.model_dump(exclude_defaults=True) for rule in rules],
        notice=candidate.notice,
        cautions=_cautions(store, candidate, against.scoring if has_regressions else None),
    )


def _cautions(store: Store, candidate: Scoring, baseline: Scoring | None) -> list[str]:
    notes = [f"{note}." for note in comparability.gaps(candidate, baseline)]
    if baseline and [last.outcome for last in decisions(store, baseline.run_id)[-1:]] == ["fail"]:
        notes.append(
            f"The baseline, {baseline.run}, failed the gate itself. If it never shipped, name the "
            "version in use with --baseline."
        )
    return notes


def _sentence(candidate: Scoring, findings: list[Finding]) -> str:
    subject, worst = f"{candidate.system} {candidate.version}", findings[0]
    if worst.outcome == "pass":
        return f"{subject} passes the release gate: every protected slice is inside its limits."
    opening = (
        "fails the release gate" if worst.outcome == "fail" else "is undecided at the release gate"
    )
    return f"{subject} {opening}. {worst.slice}: {worst.reason}"


def decisions(store: Store, run_id: int) -> list[Decision]:
    """As they were made, oldest first."""
    sql = "select decision from gate_decisions where run_id = ? order by decision_id"
    stored = map(json.loads, store.values(sql, [run_id]))
    return [
        Decision(**each | {"findings": [Finding(**found) for found in each["findings"]]})
        for each in stored
    ]


def _is_news(store: Store, run_id: int, decision: Decision) -> bool:
    """Running the gate again with the same result adds nothing to the record."""
    return not any(_gist(last) == _gist(decision) for last in decisions(store, run_id)[-1:])


def _gist(decision: Decision) -> object:
    findings = [(found.slice, found.outcome, found.reason) for found in decision.findings]
    return decision.policy, decision.baseline, decision.signature, findings


def _record(store: Store, run_id: int, decision: Decision) -> None:
    store.insert(
        "gate_decisions",
        decision_id=store.next_id(),
        run_id=run_id,
        decided_on=decision.decided_on,
        outcome=decision.outcome,
        policy=json.dumps(decision.policy, ensure_ascii=False),
        decision=json.dumps(asdict(decision), ensure_ascii=False),
    )
