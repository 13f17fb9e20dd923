"""What a ranking by error rate does not show: decisive elements, runaways and the release gate."""

from dataclasses import dataclass, field, replace

from typer_app.messages import Text, message, sentences
from typer_app.report import columns
from typer_app.report.gate_sentences import finding_with_slice
from typer_app.report.language_modes import mode_phrase
from typer_app.report.section import (
    Block,
    Cell,
    Column,
    Link,
    Paragraph,
    Record,
    Section,
    Table,
    Tag,
    Term,
    Words,
)
from typer_app.store import Row, Store, catalog
from typer_app.store.queries import rank as queries
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.gate_status import GateStatus, GateStatuses
from typer_app.verdicts.rank import Contest, loses_fewer_elements
from typer_app.wording import NOTHING, VERDICT_LABELS, joined, percent

_FAILURES_EXPLAINED = 2  # any others are only named
_TITLE = message("Beyond the error rate")


@dataclass(frozen=True)
class Concerns:
    """The figures beyond the error rate, and the alerts that they raise beside the answer."""

    rows: list[Row] = field(default_factory=list)
    alerts: list[Text] = field(default_factory=list)
    section: Section | None = None
    gate_alerts: list[Text] = field(default_factory=list)  # the first of the alerts


def concerns(store: Store, entrants: Entrants, overall: Contest, names: dict[int, str]) -> Concerns:
    """Read what else bears on the choice between the ranked systems."""
    # The gate's word on a version is that of the version's own page, wherever it was decided.
    statuses = GateStatuses(store, catalog.scorings(store))
    gates = {scoring.scoring_id: statuses.of_version(scoring) for scoring in entrants.everyone}
    gate_alerts = _gate_alerts(entrants, gates, overall, names)
    if not overall.systems:
        return Concerns(alerts=gate_alerts, gate_alerts=gate_alerts)
    result = queries.CONCERNS.run(store, scorings=[system.scoring_id for system in overall.systems])
    rows = [
        {name: row[name] for name in result.fields} | {"gate": gates[row["scoring_id"]].outcome}
        for row in result.rows
    ]
    alerts = gate_alerts + _element_alerts(store, result.rows, overall, names)
    if not (shown := _columns(result.rows, overall, gates)):
        return Concerns(rows, alerts, None, gate_alerts)
    system = columns.name(
        message("System"), lambda row: Link(names[row["scoring_id"]], row["scoring_id"])
    )
    blocks: list[Block] = [
        Paragraph(_on_elements(result.rows)),
        Paragraph(_on_runaways(result.rows, names)),
        Table(_TITLE, result, [system, *shown]),
    ]
    return Concerns(rows, alerts, Section("concerns", _TITLE, blocks), gate_alerts)


def _columns(rows: list[Row], overall: Contest, gates: dict[int, GateStatus]) -> list[Column]:
    """Choose the columns in which some system has something to show."""

    def has(column: str) -> bool:
        return any(row[column] for row in rows)

    def gate(row: Record) -> Words:
        status = gates[row["scoring_id"]]
        if status.outcome:
            return columns.outcome_tag(status.outcome)
        return message("Run the gate again") if status.lapse_code else message("Not run")

    def intact(row: Record) -> Cell:
        # A language that was never run would count as all lost.
        if not overall.of(row["scoring_id"]).is_covered:
            return Cell(NOTHING, VERDICT_LABELS["not_covered"])
        if row["missing"] and row["skips_missing"]:  # its share would be of other utterances
            return Cell(NOTHING, message("skips some utterances"))
        cell = columns.rate("", "intact_rate").cell(row)
        if row["failed"] or (row["missing"] and not row["skips_missing"]):
            return replace(cell, warnings=[message("missing ones count as lost")])
        return cell

    shown = []
    statuses = [gates[row["scoring_id"]] for row in rows]
    if any(status.outcome or status.lapse_code for status in statuses):
        shown.append(columns.text(message("Release gate"), gate))
    if has("elements"):
        shown.append(Column(message("Decisive elements intact"), intact, "number"))
    if has("runaways"):
        shown.append(columns.count(message("Runaways"), "runaways"))
        shown.append(columns.rate(message("Share of utterances"), "runaway_share", is_main=False))
    if has("missing"):
        shown.append(columns.count(message("Not transcribed"), "missing"))
    if has("empty"):
        shown.append(columns.count(message("Left empty"), "empty"))
    if has("failed"):
        shown.append(columns.count(message("Failed requests"), "failed"))
    return shown


def _on_elements(rows: list[Row]) -> Text | None:
    if not any(row["elements"] for row in rows):
        return None
    return message(
        "{elements:Decisive elements} are the names, numbers and other words that someone acts on. "
        "Higher is better.",
        elements=Term("elements"),
    )


def _on_runaways(rows: list[Row], names: dict[int, str]) -> Text | None:
    worst = max(rows, key=lambda row: row["runaways"] or 0)
    if not worst["runaways"]:
        return None
    return message(
        "A runaway is an utterance in which a system repeats itself or adds a passage that is not "
        "in the reference. A few of them can double an error rate. The most here is {most}, from "
        "{system}.",
        most=worst["runaways"],
        system=names[worst["scoring_id"]],
    )


def _element_alerts(
    store: Store, rows: list[Row], overall: Contest, names: dict[int, str]
) -> list[Text]:
    """Name a rival that clearly loses fewer decisive elements than the leader."""
    rated = {system.scoring_id for system in overall.rated}
    intact = {row["scoring_id"]: row["intact_rate"] for row in rows if row["scoring_id"] in rated}
    if not (better_rival := loses_fewer_elements(store, overall, intact)):
        return []
    rival, lost = better_rival
    alert = message(
        "{rival} loses fewer names, numbers and other decisive elements than {leader}: "
        "{rival_share} against {leader_share}.",
        rival=names[rival],
        leader=overall.rated[0].name,
        rival_share=percent(lost.candidate),
        leader_share=percent(lost.baseline),
    )
    return [alert]


def _gate_alerts(
    entrants: Entrants, gates: dict[int, GateStatus], overall: Contest, names: dict[int, str]
) -> list[Text]:
    """Name the versions that fail the gate, the best-placed first. `gates` are by scoring."""
    places = {system.scoring_id: place for place, system in enumerate(overall.systems)}
    failed = sorted(
        (scoring for scoring in entrants.everyone if gates[scoring.scoring_id].outcome == "fail"),
        key=lambda scoring: places.get(scoring.scoring_id, len(places)),
    )
    alerts = [
        _on_failure(names[scoring.scoring_id], scoring, gates[scoring.scoring_id])
        for scoring in failed[:_FAILURES_EXPLAINED]
    ]
    if others := [names[scoring.scoring_id] for scoring in failed[_FAILURES_EXPLAINED:]]:
        alerts.append(message("The release gate also fails {systems}.", systems=joined(others)))
    return alerts


def _on_failure(name: str, ranked: catalog.Scoring, status: GateStatus) -> Text:
    """Say where a version failed, which need not be where it is ranked, and why."""
    judged = status.scoring
    mode = mode_phrase(judged.language_mode, judged.language_mode_stated)
    values = {"system": name, "test_set": judged.test_set, "mode": mode, "fails": Tag("fail", "")}
    is_here = judged.test_set == ranked.test_set
    is_same_mode = judged.language_mode == ranked.language_mode
    if is_here and is_same_mode:
        where = message("{system} {fails:fails the release gate} on this test set.", **values)
    elif is_here:
        where = message(
            "{system} {fails:fails the release gate} on this test set ({mode}).", **values
        )
    elif is_same_mode:
        where = message("{system} {fails:fails the release gate} on {test_set}.", **values)
    else:
        where = message("{system} {fails:fails the release gate} on {test_set} ({mode}).", **values)
    return sentences(where, finding_with_slice(status.culprit) if status.culprit else None)
