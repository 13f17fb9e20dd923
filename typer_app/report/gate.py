"""The release gate's decision, rule by rule."""

from typer_app.report import columns
from typer_app.report.section import Block, Bullets, Heading, Paragraph, Section, Table, Tag
from typer_app.store import Store
from typer_app.store.decisions import findings_table
from typer_app.store.query import QueryResult
from typer_app.verdicts.gate_decision import Decision
from typer_app.verdicts.gate_status import GateStatus

_EARLIER_SHOWN = 10
_LIMITS = {
    "max_rate": "Highest rate",
    "max_regression": "Largest regression",
    "max_runaways": "Most runaways",
    "min_intact": "Fewest intact",
    "min_speakers": "Fewest speakers",
}
_DECIDED = "Decided on {decided_on}, under the rules of that day and the signature {signature}."
_DECIDED_AGAINST = (
    "Decided on {decided_on} against {baseline}, under the rules of that day and the signature "
    "{signature}."
)
_DECIDED_AGAINST_SHIPPED = (
    "Decided on {decided_on} against {baseline}, which was in use, under the rules of that day and "
    "the signature {signature}."
)


def section(store: Store, standing: GateStatus) -> Section | None:
    """A decision shows only beside the figures that it was made on."""
    if standing.decision and standing.decision_id is not None:
        shown = blocks(standing.decision, findings_table(store, standing.decision_id))
        gist = columns.outcome_tag(standing.decision.outcome)
        if earlier := standing.earlier[:_EARLIER_SHOWN]:
            shown.append(Heading("Earlier decisions"))
            shown.append(Bullets([f"{old.decided_on}: {old.sentence}" for old in earlier]))
    elif standing.lapse:
        label = "outdated" if standing.outdated else "no longer holds"
        shown, gist = [Paragraph(standing.lapse)], Tag("none", label)
    else:
        return None
    return Section("gate", "Release gate", shown, gist)


def blocks(decision: Decision, findings: QueryResult) -> list[Block]:
    shown = [
        columns.name("Protected group", "slice"),
        columns.text("Outcome", lambda row: columns.outcome_tag(row["outcome"])),
        columns.text("Limit", lambda row: _LIMITS.get(row["rule"], row["rule"])),
        columns.prose("Why", "reason"),
    ]
    return [
        Paragraph(decision.sentence, tone=decision.outcome),
        Paragraph(" ".join(decision.cautions), tone="notice"),
        Table("Gate rules", findings, shown),
        Paragraph(_conditions(decision).format_map(vars(decision)), tone="aside"),
    ]


def _conditions(decision: Decision) -> str:
    uses_baseline = any(finding.check == "max_regression" for finding in decision.findings)
    if not (decision.baseline and uses_baseline):
        return _DECIDED
    return _DECIDED_AGAINST_SHIPPED if decision.baseline == decision.shipped else _DECIDED_AGAINST
