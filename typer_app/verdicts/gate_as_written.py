"""Which of the gate's findings would come out otherwise if nothing were forgiven."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from typer_app.settings import LIMITS, Rule
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries.compare import has_forgiven
from typer_app.store.queries.gate import Slice
from typer_app.verdicts.gate_baseline import Baseline
from typer_app.verdicts.gate_decision import Finding, worst_first
from typer_app.verdicts.gate_rules import findings_of
from typer_app.verdicts.note import Note

_ON_RATES = ("max_rate", "max_regression")


def about_outcomes(
    store: Store,
    protected: Sequence[tuple[Slice, Rule]],
    candidate: Scoring,
    baseline: Baseline,
    findings: Sequence[Finding],
) -> Iterator[Note]:
    """Note the worst finding that would differ as written, and how many would."""
    if not has_forgiven(store, [run.scoring_id for run in (candidate, baseline.usable) if run]):
        return
    outcomes = {_subject(finding): finding.outcome for finding in findings}
    differing = [
        finding
        for part, rule in protected
        for finding in _findings_as_written(part, candidate, baseline, rule)
        if finding.estimate is not None and finding.outcome != outcomes[_subject(finding)]
    ]
    if differing:
        worst = min(differing, key=worst_first)
        named = ("language", "attribute", "attribute_value", "check", "outcome", "estimate")
        values = {name: getattr(worst, name) for name in named}
        yield Note("differs_as_written", {"worst": values, "findings": len(differing)})


def _findings_as_written(
    part: Slice, candidate: Scoring, baseline: Baseline, rule: Rule
) -> Iterator[Finding]:
    on_rates = rule.model_copy(update=dict.fromkeys(set(LIMITS) - set(_ON_RATES)))
    if any(getattr(rule, check) is not None for check in _ON_RATES):
        yield from findings_of(replace(part, as_written=True), candidate, baseline, on_rates)


def _subject(finding: Finding) -> tuple[object, ...]:
    """Tell a finding from the others of its decision."""
    return (
        finding.language,
        finding.attribute,
        finding.attribute_value,
        finding.check,
        finding.limit,
    )
