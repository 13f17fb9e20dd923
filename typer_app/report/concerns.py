"""What a ranking by error rate does not show: decisive elements, runaways and the release gate."""

from dataclasses import dataclass, field, replace

from typer_app.report import columns
from typer_app.report.section import (
    Block,
    Cell,
    Column,
    Link,
    Paragraph,
    Record,
    Section,
    Table,
    Term,
    Words,
)
from typer_app.store import Row, Store
from typer_app.store import ranking_queries as queries
from typer_app.verdicts.contests import Contest, loses_fewer_elements
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.standing import Standing, Standings
from typer_app.wording import joined, percent

_EXPLAINED = 2


@dataclass(frozen=True)
class Concerns:
    rows: list[Row] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)
    section: Section | None = None


def concerns(store: Store, entrants: Entrants, overall: Contest, names: dict[int, str]) -> Concerns:
    ids = [each.scoring_id for each in overall.systems]
    gates = list(map(Standings(store, entrants.everyone).of, entrants.everyone))
    if not ids:
        return Concerns(alerts=_gate_alerts(gates, overall, names))
    result = queries.CONCERNS.run(store, scorings=ids)
    rows = result.records(queries.Concern)

    def has(column: str) -> bool:
        return any(row[column] for row in result.rows)

    lapsed = {each.scoring.scoring_id for each in gates if each.lapse}

    def gate(row: Record) -> Words:
        if row["gate"]:
            return columns.outcome_tag(row["gate"])
        return "Run the gate again" if row["scoring_id"] in lapsed else "Not run"

    def intact(row: Record) -> Cell:
        counts_lost = row["missing"] and not row["skips_missing"]
        warnings = ["missing ones count as lost"] * bool(counts_lost)
        return replace(columns.rate("", "intact_rate").cell(row), warnings=warnings)

    shown = [
        *[columns.text("Release gate", gate)] * bool(has("gate") or lapsed),
        *[Column("Decisive elements intact", intact, "number")] * has("elements"),
        *[columns.count("Runaways", "runaways")] * has("runaways"),
        *[columns.rate("Share of utterances", "runaway_share", False)] * has("runaways"),
        *[columns.count("Not transcribed", "missing")] * has("missing"),
        *[columns.count("Left empty", "empty")] * has("empty"),
    ]
    system = columns.name("System", lambda row: Link(names[row["scoring_id"]], row["scoring_id"]))
    blocks: list[Block] = [
        _on_elements(rows),
        _on_runaways(rows, names),
        Table("Beyond the error rate", result, [system, *shown]),
    ]
    return Concerns(
        [{name: row[name] for name in result.fields} for row in result.rows],
        _gate_alerts(gates, overall, names) + _element_alerts(store, rows, overall, names),
        Section("concerns", "Beyond the error rate", blocks) if shown else None,
    )


def _on_elements(rows: list[queries.Concern]) -> Paragraph:
    if not any(row["elements"] for row in rows):
        return Paragraph()
    return Paragraph(
        Term("elements", "Decisive elements"),
        " are the names, numbers and other words that someone acts on. Higher is better.",
    )


def _on_runaways(rows: list[queries.Concern], names: dict[int, str]) -> Paragraph:
    worst = max(rows, key=lambda row: row["runaways"] or 0)
    if not worst["runaways"]:
        return Paragraph()
    most = f" The most here is {worst['runaways']:,}, from {names[worst['scoring_id']]}."
    return Paragraph(
        "A runaway is an utterance in which a system repeats itself or adds a passage that is not "
        "in the reference. A few of them can double an error rate.",
        most,
    )


def _element_alerts(
    store: Store, rows: list[queries.Concern], overall: Contest, names: dict[int, str]
) -> list[str]:
    rated = {each.scoring_id for each in overall.rated}
    intact = {r["scoring_id"]: r["intact_rate"] for r in rows if r["scoring_id"] in rated}
    if not (found := loses_fewer_elements(store, overall, intact)):
        return []
    rival, lost = found
    return [
        f"{names[rival]} loses fewer names, numbers and other decisive elements than "
        f"{overall.rated[0].name}: {percent(lost.candidate)} against {percent(lost.baseline)}."
    ]


def _gate_alerts(gates: list[Standing], overall: Contest, names: dict[int, str]) -> list[str]:
    """The failed gates, the best-placed system first."""
    places = {each.scoring_id: place for place, each in enumerate(overall.systems)}
    gates = sorted(gates, key=lambda each: places.get(each.scoring.scoring_id, len(places)))
    failed = [
        (names[each.scoring.scoring_id], each.culprit)
        for each in gates
        if each.outcome == "fail" and each.culprit
    ]
    alerts = [
        f"{name} fails the release gate on this test set. {culprit.slice}: {culprit.reason}"
        for name, culprit in failed[:_EXPLAINED]
    ]
    if others := [name for name, _ in failed[_EXPLAINED:]]:
        alerts.append(f"The release gate also fails {joined(others)}.")
    return alerts
