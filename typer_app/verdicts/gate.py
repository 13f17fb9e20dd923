"""May it ship? Each rule passes, fails or is undecided, and the release takes the worst."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace

from typer_app.errors import ScorecardError
from typer_app.languages import language_name
from typer_app.settings import Rule, Settings
from typer_app.store import Database, Store, catalog
from typer_app.store import decisions as stored_decisions
from typer_app.store.catalog import Scoring
from typer_app.store.protected import Slice
from typer_app.verdicts import comparability, selection
from typer_app.verdicts.decision import Decision, Finding, worst_first
from typer_app.verdicts.gate_rules import Baseline, covers, findings_of, narrowed
from typer_app.verdicts.selection import Selector
from typer_app.verdicts.standing import Standings
from typer_app.wording import counted, joined

_MOST_NAMED = 12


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
            before, after = _chosen(scorings, selector, baseline, baseline_date)
            notes = list(_about_dates(scorings, selector, before, after))
            decision = decide(store, after, before, settings)
            standings = Standings(store, scorings)
        if decision.baseline_scoring_id and before and standings.of(before).outcome == "fail":
            notes.append(
                f"The baseline, {before.run}, failed the gate itself. If it never shipped, name "
                "the version in use with --baseline."
            )
        decision = replace(decision, cautions=notes + decision.cautions)
        # Running the gate again with the same result adds nothing to the record.
        last = standings.of(after)
        is_news = _gist(last.decision) != _gist(decision)
        with database.writing() if is_news else database.reading() as store:
            decision_id = last.decision_id
            if is_news or decision_id is None:
                decision_id = stored_decisions.add(store, after.run_id, decision.to_store())
            return replace(decision, table=stored_decisions.findings_table(store, decision_id))


def _chosen(
    scorings: Sequence[Scoring],
    selector: Selector,
    baseline: str | None,
    baseline_date: datetime.date | None,
) -> tuple[Scoring | None, Scoring]:
    selection.check_one_kind(scorings, selector)
    if baseline is None:
        after = selection.select(scorings, selector)
        before = selection.previous_version(scorings, after)
        if not (before and baseline_date):
            return before, after
        baseline = before.run
    return selection.select_pair(scorings, baseline, baseline_date, selector)


def _about_dates(
    scorings: Sequence[Scoring], selector: Selector, before: Scoring | None, after: Scoring
) -> Iterator[str]:
    """The run with the latest date is judged, which a mistyped date can make the wrong one."""
    today = datetime.date.today()
    last = max(selection.matching(scorings, selector), key=lambda each: each.run_id)
    if last.date < after.date:
        if after.date > today:
            raise ScorecardError(
                f"{after.run} has a run dated {after.date}, which is in the future, and it would "
                f"be judged in place of the run of {last.date} that was ingested after it.",
                f"Name the one that you mean with --date {last.date}, or delete the other: "
                f"scorecard remove {selection.arguments(after)}",
            )
        yield (
            f"This judges the run of {after.date}. The run of {last.date} was ingested after it; "
            f"to judge that one, add --date {last.date}."
        )
    for each in (after, before):
        if each and each.date > today:
            yield f"The run of {each.run} is dated {each.date}, which is in the future."


def decide(
    store: Store, candidate: Scoring, baseline: Scoring | None, settings: Settings
) -> Decision:
    if not (rules := settings.gate.protect):
        raise ScorecardError(
            "The gate has no rules, so it cannot pass anything.",
            "Name the slices to protect in scorecard.toml, for example:\n"
            '  [[gate.protect]]\n  language = "ary"\n  max_rate = 0.30',
        )
    sample = Slice(store, candidate.scoring_id, duration_buckets=settings.scoring.duration_buckets)
    against = _usable(baseline, candidate, settings.compare.same_period_days)
    findings = [found for rule in rules for found in findings_of(sample, candidate, against, rule)]
    findings.sort(key=worst_first)
    used = baseline if any(rule.max_regression is not None for rule in rules) else None
    uncovered = _uncovered(sample.languages(), rules)
    cautions = [f"{gap}." for gap in comparability.gaps(candidate, used and against.scoring)]
    return Decision(
        outcome=findings[0].outcome,
        sentence=_sentence(candidate, findings[0]),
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
        cautions=[*cautions, *_about_labels(sample, rules), *_about_uncovered(uncovered)],
        uncovered=uncovered,
        scoring_id=candidate.scoring_id,
        baseline_scoring_id=used.scoring_id if used else None,
        withdrawn_utterances=candidate.withdrawn_utterances,
    )


def _usable(baseline: Scoring | None, candidate: Scoring, same_period_days: int) -> Baseline:
    if baseline is None:
        return Baseline(None, "there is no earlier version; name a baseline with --baseline.")
    if baseline.run_id == candidate.run_id:
        return Baseline(None, "the baseline is this very run.")
    if reasons := comparability.reasons_against(baseline, candidate, same_period_days):
        why_not = f"{baseline.run} is not comparable; fix that or name another --baseline."
        return Baseline(None, f"{why_not} {reasons[0]}")
    return Baseline(baseline)


def _uncovered(languages: list[str], rules: Sequence[Rule]) -> list[str]:
    if len(languages) == 1 and any(rule.language is None for rule in rules):
        return []
    return [tag for tag in languages if not any(covers(rule, tag) for rule in rules)]


def _about_uncovered(languages: list[str]) -> Iterator[str]:
    names = [language_name(tag) for tag in languages[:_MOST_NAMED]]
    if len(languages) > _MOST_NAMED:
        names.append(counted(len(languages) - _MOST_NAMED, "other"))
    if names:
        yield f"These languages have no rule of their own: {joined(names)}."


def _about_labels(sample: Slice, rules: Sequence[Rule]) -> Iterator[str]:
    parts = {part.dimension: part for rule in rules if (part := narrowed(sample, rule)).dimension}
    for dimension, part in parts.items():
        if part.is_relabelled():
            yield (
                f"This run has its own values of {dimension}. The gate goes by those that were "
                "first stored with the test set."
            )


def _sentence(candidate: Scoring, worst: Finding) -> str:
    subject = f"{candidate.system} {candidate.version}"
    if worst.outcome == "pass":
        return f"{subject} passes the release gate: every protected slice is inside its limits."
    opening = "fails" if worst.outcome == "fail" else "is undecided at"
    return f"{subject} {opening} the release gate. {worst.slice}: {worst.reason}"


def _gist(decision: Decision | None) -> object:
    return decision and (
        decision.policy,
        decision.baseline,
        decision.baseline_scoring_id,
        [(found.slice, found.outcome, found.reason) for found in decision.findings],
    )
