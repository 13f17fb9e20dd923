"""The release gate's decision, rule by rule."""

from typer_app.report import columns
from typer_app.report.section import Block, Bullets, Heading, Paragraph, Section, Table, Tag
from typer_app.store import Store
from typer_app.store.decisions import findings_table
from typer_app.store.published import QueryResult
from typer_app.verdicts.decision import Decision
from typer_app.verdicts.standing import Standing

_EARLIER_SHOWN = 10
_LIMITS = {
    "max_rate": "Highest rate",
    "max_regression": "Largest regression",
    "max_runaways": "Most runaways",
    "min_intact": "Fewest intact",
    "min_speakers": "Fewest speakers",
}


def section(store: Store, standing: Standing) -> Section | None:
    """A decision shows only beside the figures that it was made on."""
    if standing.decision and standing.decision_id is not None:
        shown = blocks(standing.decision, findings_table(store, standing.decision_id))
        gist = columns.outcome_tag(standing.decision.outcome)
        if earlier := standing.earlier[:_EARLIER_SHOWN]:
            shown.append(Heading("Earlier decisions"))
            shown.append(Bullets([f"{each.decided_on}: {each.sentence}" for each in earlier]))
    elif standing.lapse:
        shown, gist = [Paragraph(standing.lapse)], Tag("none", "no longer holds")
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
    uses_baseline = any(each.check == "max_regression" for each in decision.findings)
    against = f" against {decision.baseline}" * bool(decision.baseline and uses_baseline)
    return [
        Paragraph(decision.sentence, tone=decision.outcome),
        Paragraph(" ".join(decision.cautions), tone="notice"),
        Table("Gate rules", findings, shown),
        Paragraph(
            f"Decided on {decision.decided_on}{against}, under the rules of that day and the "
            f"signature {decision.signature}.",
            tone="aside",
        ),
    ]
