"""The brief on a decision of the release gate."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict, replace

from typer_app.messages import Text, message, number, sentences
from typer_app.report import brief_facts, columns, gate_sentences
from typer_app.report.brief import MOST_BARS, MOST_ROWS, Bar, Brief, Chart, on_rows_left_out
from typer_app.report.gate import LIMIT_NAMES
from typer_app.report.published_attributes import attributes_in
from typer_app.report.section import Cell, Column, Record, Table
from typer_app.store import Store
from typer_app.store.catalog import Scoring, run_name
from typer_app.store.queries.brief import sample
from typer_app.store.queries.groups import DURATION
from typer_app.verdicts.gate_decision import Decision, Finding
from typer_app.wording import NOTHING, interval, percent, signed, signed_interval

_WITHHELD = "…"
_NEVER_SHOWN = {"id", "speaker", "recording", "call"}
_HOW_TO_READ = message(
    "A figure passes only if its whole 95% interval is inside the limit. A regression is in points."
)


def of_gate(store: Store, scoring: Scoring, decision: Decision, breakdowns: Sequence[str]) -> Brief:
    """Give a stored decision. `breakdowns` lists the attributes whose values may be shown."""
    decision = _without_private_values(decision, breakdowns)
    findings, name = decision.findings, run_name(scoring.system, scoring.version)
    bounds = message(
        "That was decided on {day}, from the measurement of {date} on {test_set}.",
        day=datetime.date.fromisoformat(decision.decided_on),
        date=scoring.date,
        test_set=scoring.test_set,
    )
    baseline = None
    if decision.baseline and any(finding.check == "max_regression" for finding in findings):
        baseline = message("Regressions are measured against {run}.", run=decision.baseline)
    return Brief(
        kind="gate",
        title=message("May {system} ship?", system=name),
        leads_with="gate",
        verdict=decision.outcome,
        notice=scoring.notice,
        claim=_headline(decision, name),
        support=[sentences(bounds, baseline)],
        cautions=[*gate_sentences.cautions(decision), brief_facts.on_undisclosed([scoring])],
        chart=_chart(findings),
        table=_table(findings[:MOST_ROWS]),
        table_note=sentences(_HOW_TO_READ, on_rows_left_out(len(findings))),
        facts=brief_facts.facts([scoring], sample(store, scoring.scoring_id), lacks_floor=False),
    )


def _without_private_values(decision: Decision, breakdowns: Sequence[str]) -> Decision:
    """Blank the values of attributes that are not published, since a rule may name a person."""
    published = {name.lower() for name in attributes_in(breakdowns)} - _NEVER_SHOWN | {DURATION}
    has_slices = any(rule.get("slice") for rule in decision.policy)

    def blanked(finding: Finding) -> Finding:
        if finding.in_english:  # its slice is stored only as words, which may hold the value
            words = replace(finding.in_english, slice=_WITHHELD)
            return replace(finding, in_english=words) if has_slices else finding
        if finding.attribute is None or finding.attribute.lower() in published:
            return finding
        return replace(finding, attribute_value=_WITHHELD)

    notes = [
        replace(note, values={**note.values, "worst": asdict(blanked(Finding(**worst)))})
        if (worst := note.values.get("worst"))
        else note
        for note in decision.notes
    ]
    return replace(decision, findings=list(map(blanked, decision.findings)), notes=notes)


def _headline(decision: Decision, name: str) -> Text:
    """Give the gate's own sentence, unless it is stored as words, which may name a slice."""
    if not decision.in_english:
        return gate_sentences.headline(decision)
    outcome = columns.outcome_tag(decision.outcome).text
    return message("Release gate for {system}: {outcome}", system=name, outcome=outcome)


def _figure(finding: Finding, value: float | None) -> Text:
    """Write an estimate or a limit in the unit of the finding's rule."""
    if value is None:
        return NOTHING
    if finding.check == "min_speakers":
        return number(value)
    return signed(value) if finding.check == "max_regression" else percent(value)


def _chart(findings: Sequence[Finding]) -> Chart | None:
    """Draw the kind of limit that fares worst, on each slice where it was measured."""
    measured = [
        finding
        for finding in findings
        if finding.estimate is not None and finding.check in LIMIT_NAMES
    ]
    if not measured:
        return None
    check, bars = measured[0].check, []
    for finding in measured:
        if finding.check == check:
            name, label = gate_sentences.slice_name(finding), _figure(finding, finding.estimate)
            figures = finding.low, finding.high, finding.limit
            bars.append(
                Bar(name, finding.estimate or 0, label, *figures, finding.outcome != "pass")
            )
    title = message("{rule}: the dashed mark is the limit.", rule=LIMIT_NAMES[check])
    return Chart(title, bars[:MOST_BARS])


def _table(findings: Sequence[Finding]) -> Table:
    def measured(row: Record) -> Cell:
        finding: Finding = row["finding"]
        written = signed_interval if finding.check == "max_regression" else interval
        detail = "" if finding.low is None else written(finding.low, finding.high)
        return Cell(_figure(finding, finding.estimate), detail, is_main=True)

    def limit(row: Record) -> Cell:
        return Cell(_figure(row["finding"], row["limit"]))

    shown = [
        columns.name(
            message("Protected group"), lambda row: gate_sentences.slice_name(row["finding"])
        ),
        columns.text(message("Rule"), lambda row: LIMIT_NAMES.get(row["check"], row["check"])),
        Column(message("Limit"), limit, "number"),
        Column(message("Figure"), measured, "number"),
        columns.text(message("Outcome"), lambda row: columns.outcome_tag(row["outcome"])),
    ]
    rows = [vars(finding) | {"finding": finding} for finding in findings]
    return Table.of_rows(message("Gate rules"), rows, shown)
