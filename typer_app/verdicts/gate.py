"""May it ship? Each rule passes, fails or is undecided, and the release takes the worst."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace

from typer_app.errors import ScorecardError
from typer_app.settings import Rule, Settings
from typer_app.store import Database, Store, catalog
from typer_app.store import decisions as stored_decisions
from typer_app.store.catalog import Scoring
from typer_app.store.queries.gate import Slice
from typer_app.verdicts import comparability, gate_cautions, gate_sentences, selection
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_baseline import Baseline, default_baseline
from typer_app.verdicts.gate_decision import Caution, Decision, Finding, worst_first
from typer_app.verdicts.gate_rules import covers, findings_of, rows_of
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.selection import Selector


def run_gate(
    database: Database,
    selector: Selector,
    baseline: str | None,
    baseline_date: datetime.date | None,
    settings: Settings,
) -> Decision:
    """Judge a stored run, and store the decision unless it only repeats the last one."""
    database.check_exists()
    with database.exclusive():
        with database.reading() as store:
            scorings = catalog.scorings(store)
            history = Baselines(scorings, GateStatuses(store, scorings))
            candidate, named = _chosen(scorings, selector, baseline, baseline_date)
            dates = list(gate_cautions.about_dates(scorings, selector, candidate))
            decision = _decide(store, history, candidate, named, baseline_date, settings, dates)
        repeated = history.standings.repeated_by(candidate, decision)
        with database.reading() if repeated else database.writing() as store:
            decision_id = repeated or stored_decisions.add(
                store, candidate.run_id, decision.to_store()
            )
            return replace(decision, table=stored_decisions.findings_table(store, decision_id))


def _chosen(
    scorings: Sequence[Scoring],
    selector: Selector,
    baseline: str | None,
    baseline_date: datetime.date | None,
) -> tuple[Scoring, Scoring | None]:
    """Find the candidate, and the baseline if the user named one."""
    selection.check_one_kind(scorings, selector)
    if baseline is None:
        return selection.select(scorings, selector), None
    named, candidate = selection.select_pair(scorings, baseline, baseline_date, selector)
    return candidate, named


def _decide(
    store: Store,
    history: Baselines,
    candidate: Scoring,
    named: Scoring | None,
    baseline_date: datetime.date | None,
    settings: Settings,
    cautions: list[Caution],
) -> Decision:
    if not (rules := settings.gate.protect):
        raise ScorecardError(
            "The gate has no rules, so it cannot pass anything.",
            "Name the slices to protect in scorecard.toml, for example:\n"
            '  [[gate.protect]]\n  language = "ary"\n  max_rate = 0.30',
        )
    sample = Slice(store, candidate.scoring_id, duration_buckets=settings.scoring.duration_buckets)
    rows = [(part, rule) for rule in rules for part in rows_of(sample, rule)]
    limited = [
        (part, rule.max_regression) for part, rule in rows if rule.max_regression is not None
    ]
    baseline = (
        Baseline(named.run, named) if named else default_baseline(history, candidate, limited)
    )
    if baseline_date and baseline.scoring and not named:
        baseline = _of_date(history.scorings, baseline, baseline_date, candidate)
    baseline = _checked(baseline, candidate, settings)
    findings = sorted(_findings(rows, candidate, baseline), key=worst_first)
    used = baseline if limited else Baseline()
    uncovered = _uncovered(sample.languages(), rules)
    cautions = [
        *cautions,
        *gate_cautions.about_revision(store, candidate),
        *gate_cautions.about_baseline(history, candidate, used, is_named=bool(named)),
        *gate_cautions.about_gaps(candidate, used.usable),
        *gate_cautions.about_rules(sample, rules, uncovered),
    ]
    in_use = history.standings.in_use(candidate.system)
    return Decision(
        outcome=findings[0].outcome,
        sentence=gate_sentences.headline(candidate.system, candidate.version, findings[0]),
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
        cautions=[gate_sentences.caution(caution) for caution in cautions],
        caution_codes=cautions,
        uncovered=uncovered,
        scoring_id=candidate.scoring_id,
        baseline_scoring_id=used.scoring.scoring_id if used.scoring else None,
        withdrawn_utterances=candidate.withdrawn_utterances,
    )


def _of_date(
    scorings: Sequence[Scoring], baseline: Baseline, date: datetime.date, candidate: Scoring
) -> Baseline:
    run = selection.select(scorings, Selector(baseline.run, date=date), like=candidate)
    return replace(baseline, scoring=selection.scored_like(scorings, run, candidate))


def _checked(baseline: Baseline, candidate: Scoring, settings: Settings) -> Baseline:
    """Mark a baseline that says nothing of this candidate."""
    if not (run := baseline.scoring):
        return baseline
    if run.run_id == candidate.run_id:
        return replace(baseline, lack="same_run")
    if reasons := comparability.reasons_against(run, candidate, settings.compare):
        return replace(baseline, lack="not_comparable", explanation=str(reasons[0]))
    return baseline


def _findings(
    rows: Sequence[tuple[Slice, Rule]], candidate: Scoring, baseline: Baseline
) -> Iterator[Finding]:
    for part, rule in rows:
        for finding in findings_of(part, candidate, baseline, rule):
            yield replace(finding, reason=gate_sentences.reason(finding, baseline.explanation))


def _uncovered(languages: list[str], rules: Sequence[Rule]) -> list[str]:
    if len(languages) == 1 and any(rule.language is None for rule in rules):
        return []
    return [tag for tag in languages if not any(covers(rule, tag) for rule in rules)]
