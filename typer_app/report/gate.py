"""The release gate's decision, rule by rule, as `gate`, `show` and a scorecard's page give it."""

import datetime

from typer_app.messages import Text, message, sentences
from typer_app.report import columns, gate_sentences
from typer_app.report.language_modes import mode_phrase
from typer_app.report.section import (
    Block,
    Bullets,
    Cell,
    Column,
    Heading,
    Paragraph,
    Record,
    Section,
    Table,
    Tag,
)
from typer_app.store import Store
from typer_app.store.decisions import findings_table
from typer_app.verdicts.gate_decision import Decision, Finding
from typer_app.verdicts.gate_status import GateStatus
from typer_app.wording import capitalized

_EARLIER_SHOWN = 10
_TITLE = message("Release gate")
_TABLE_LABEL = message("Gate rules")
LIMIT_NAMES = {
    "max_rate": message("Highest rate"),
    "max_regression": message("Largest regression"),
    "max_runaways": message("Most runaways"),
    "min_intact": message("Fewest intact"),
    "min_speakers": message("Fewest speakers"),
}


def section(store: Store, status: GateStatus) -> Section | None:
    """Show the decision that stands on a scoring, or say why none does any more."""
    if status.decision and status.decision_id is not None:
        rows = findings_table(store, status.decision_id)
        table = Table(_TABLE_LABEL, rows, _finding_columns(status.decision))
        blocks = _explained(status.decision, table)
        if earlier := status.earlier[:_EARLIER_SHOWN]:
            blocks.append(Heading(message("Earlier decisions")))
            blocks.append(Bullets([_dated_headline(decision) for decision in earlier]))
        return Section("gate", _TITLE, blocks, columns.outcome_tag(status.decision.outcome))
    if lapse := gate_sentences.lapse(status):
        label = message("outdated") if status.outdated else message("no longer holds")
        return Section("gate", _TITLE, [Paragraph(lapse)], Tag("none", label))
    return None


def decision_blocks(decision: Decision) -> list[Block]:
    """Compose what the `gate` command prints."""
    rows = [{"place": place} for place, _ in enumerate(decision.findings, 1)]
    table = Table.of_rows(_TABLE_LABEL, rows, _finding_columns(decision))
    return [
        Paragraph(decision.notice, tone="notice"),
        *_explained(decision, table),
        Paragraph(_what_was_judged(decision), tone="aside"),
    ]


def _explained(decision: Decision, findings: Table) -> list[Block]:
    return [
        Paragraph(gate_sentences.headline(decision), tone=decision.outcome),
        Paragraph(sentences(*gate_sentences.cautions(decision)), tone="notice"),
        findings,
        Paragraph(_how_it_was_decided(decision), tone="aside"),
    ]


def _finding_columns(decision: Decision) -> list[Column]:
    """Word each row from the finding at its `place`, and not from the English that is stored."""

    def finding(row: Record) -> Finding:
        place: int = row["place"]
        return decision.findings[place - 1]

    def limit(row: Record) -> str:
        return LIMIT_NAMES.get(finding(row).check, finding(row).check)

    def why(row: Record) -> Cell:
        # Earlier releases stored a reason as a clause, without a capital.
        if english := finding(row).in_english:
            return Cell(capitalized(english.reason))
        return Cell(gate_sentences.reason(finding(row)))

    return [
        columns.name(
            message("Protected group"), lambda row: gate_sentences.slice_name(finding(row))
        ),
        columns.text(message("Outcome"), lambda row: columns.outcome_tag(finding(row).outcome)),
        columns.text(message("Limit"), limit),
        Column(message("Why"), why, "prose"),
    ]


def _dated_headline(decision: Decision) -> Text:
    day = datetime.date.fromisoformat(decision.decided_on)
    return message("{date}: {decision}", date=day, decision=gate_sentences.headline(decision))


def _how_it_was_decided(decision: Decision) -> Text:
    values = {
        "date": datetime.date.fromisoformat(decision.decided_on),
        "baseline": decision.baseline,
        "signature": decision.signature,
    }
    uses_baseline = any(finding.check == "max_regression" for finding in decision.findings)
    if not (decision.baseline and uses_baseline):
        return message(
            "Decided on {date}, under the rules of that day and the signature {signature}.",
            **values,
        )
    if decision.baseline == decision.shipped:
        return message(
            "Decided on {date} against {baseline}, which was in use, under the rules of that day "
            "and the signature {signature}.",
            **values,
        )
    return message(
        "Decided on {date} against {baseline}, under the rules of that day and the signature "
        "{signature}.",
        **values,
    )


def _what_was_judged(decision: Decision) -> Text:
    run = message(
        "{run} on {test_set}, measured on {date}",
        run=decision.run,
        test_set=decision.test_set,
        date=datetime.date.fromisoformat(decision.date),
    )
    mode = mode_phrase(decision.language_mode, decision.language_mode_stated)
    vocabulary = message("vocabulary none")
    if decision.custom_vocabulary:
        vocabulary = message("vocabulary {name}", name=decision.custom_vocabulary)
    return sentences(run, mode, vocabulary, separator=" · ")
