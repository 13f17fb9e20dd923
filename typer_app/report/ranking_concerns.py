"""What a ranking by error rate does not show: decisive elements, runaways and the release gate."""

from dataclasses import dataclass, field, replace

from typer_app.language_modes import mode_phrase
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
from typer_app.store import Row, Store, catalog
from typer_app.store.queries import rank as queries
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.gate_status import GateStatus, GateStatuses
from typer_app.verdicts.rank import Contest, loses_fewer_elements
from typer_app.wording import NOTHING, joined, percent

_EXPLAINED = 2


@dataclass(frozen=True)
class Concerns:
    rows: list[Row] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)
    section: Section | None = None


def concerns(store: Store, entrants: Entrants, overall: Contest, names: dict[int, str]) -> Concerns:
    ids = [each.scoring_id for each in overall.systems]
    # The gate's word on a version is that of the version's own page, wherever it was decided.
    standings = GateStatuses(store, catalog.scorings(store))
    gates = {scoring.scoring_id: standings.of_version(scoring) for scoring in entrants.everyone}
    if not ids:
        return Concerns(alerts=_gate_alerts(entrants, gates, overall, names))
    result = queries.CONCERNS.run(store, scorings=ids)
    rows = result.records(queries.Concern)

    def has(column: str) -> bool:
        return any(row[column] for row in result.rows)

    def gate(row: Record) -> Words:
        standing = gates[row["scoring_id"]]
        if standing.outcome:
            return columns.outcome_tag(standing.outcome)
        return "Run the gate again" if standing.lapse_code else "Not run"

    def intact(row: Record) -> Cell:
        # A language that was never run would count as all lost.
        if not overall.of(row["scoring_id"]).is_covered:
            return Cell(NOTHING, "not covered")
        counts_lost = row["failed"] or (row["missing"] and not row["skips_missing"])
        warnings = ["missing ones count as lost"] if counts_lost else []
        return replace(columns.rate("", "intact_rate").cell(row), warnings=warnings)

    is_gated = any(gates[key].outcome or gates[key].lapse_code for key in ids)
    shown = [
        *[columns.text("Release gate", gate)] * is_gated,
        *[Column("Decisive elements intact", intact, "number")] * has("elements"),
        *[columns.count("Runaways", "runaways")] * has("runaways"),
        *[columns.rate("Share of utterances", "runaway_share", False)] * has("runaways"),
        *[columns.count("Not transcribed", "missing")] * has("missing"),
        *[columns.count("Left empty", "empty")] * has("empty"),
    ]
    if has("failed"):
        shown.append(columns.count("Failed requests", "failed"))
    system = columns.name("System", lambda row: Link(names[row["scoring_id"]], row["scoring_id"]))
    blocks: list[Block] = [
        _on_elements(rows),
        _on_runaways(rows, names),
        Table("Beyond the error rate", result, [system, *shown]),
    ]
    return Concerns(
        [
            {name: row[name] for name in result.fields} | {"gate": gates[row["scoring_id"]].outcome}
            for row in result.rows
        ],
        _gate_alerts(entrants, gates, overall, names)
        + _element_alerts(store, rows, overall, names),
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


def _gate_alerts(
    entrants: Entrants, gates: dict[int, GateStatus], overall: Contest, names: dict[int, str]
) -> list[str]:
    """Name the versions that fail the gate, the best-placed first. `gates` are by scoring."""
    places = {place.scoring_id: number for number, place in enumerate(overall.systems)}
    failed = sorted(
        (scoring for scoring in entrants.everyone if gates[scoring.scoring_id].outcome == "fail"),
        key=lambda scoring: places.get(scoring.scoring_id, len(places)),
    )
    alerts = [
        _on_failure(names[scoring.scoring_id], scoring, gates[scoring.scoring_id])
        for scoring in failed[:_EXPLAINED]
    ]
    if others := [names[scoring.scoring_id] for scoring in failed[_EXPLAINED:]]:
        alerts.append(f"The release gate also fails {joined(others)}.")
    return alerts


def _on_failure(name: str, ranked: catalog.Scoring, standing: GateStatus) -> str:
    decided = standing.scoring
    where = "this test set" if decided.test_set == ranked.test_set else decided.test_set
    if decided.language_mode != ranked.language_mode:
        mode = mode_phrase(decided.language_mode, decided.language_mode_stated)
        where = f"{where}, with the {mode}"
    why = f" {standing.culprit.slice}: {standing.culprit.reason}" if standing.culprit else ""
    return f"{name} fails the release gate on {where}.{why}"
