"""Everything that `rank` and a test set's page say about the systems on one test set."""

import datetime
import shlex
from dataclasses import dataclass, field

from typer_app import wording
from typer_app.messages import Text, message, plural, sentences
from typer_app.report import (
    as_written,
    columns,
    comparability,
    coverage,
    ranking_concerns,
    ranking_labels,
    ranking_notes,
    ranking_sentences,
    runaway_sentences,
    scripts_side_by_side,
    trade_offs,
    weights,
)
from typer_app.report.section import Cell, Column, Link, Record, Section, Table, Tag
from typer_app.store import Row, Store
from typer_app.store.catalog import run_name
from typer_app.store.metrics import metric_of
from typer_app.store.queries import rank as queries
from typer_app.store.queries.coverage import languages_without_output
from typer_app.store.queries.scripts import side_by_side
from typer_app.store.query import QueryResult
from typer_app.verdicts.comparability import Reason
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Contest, contests, names_of
from typer_app.verdicts.records import record_from
from typer_app.verdicts.runaways import TiedByRunaways


@dataclass(frozen=True)
class Unranked:
    """A system that was not measured like the others, with its own pooled rate."""

    system: str
    """The system's name."""
    version: str
    """Its version."""
    date: datetime.date
    """The day on which it was measured."""
    metric: str
    """`wer` or `cer`."""
    rate: float | None
    """Its pooled rate, if it covers every language. It cannot be set against the others."""
    low: float | None
    """The lower end of the rate's 95% interval."""
    high: float | None
    """The upper end of the rate's 95% interval."""
    reasons: list[str]
    """Why it is not comparable with the ranked systems, in words."""
    remedies: list[str]
    """For each reason, what would bring it into the ranking."""
    scoring_id: int = field(repr=False)


@dataclass(frozen=True)
class Ranking:
    """The contests on one test set, with their sentences and tables."""

    test_set: str
    sentence: Text
    unranked: list[Unranked]
    alerts: list[str]  # what should stop a reader from simply taking the first system
    gate_alerts: list[Text]  # the first of the alerts
    overall: Contest
    languages: list[Contest]  # the largest first
    notes: list[str]  # on weights, coverage and whatever else may have decided the order
    mix_note: Text | None  # the note on weights, which a table for a paper repeats
    method: Text | None
    notice: str | None
    concerns: list[Row]
    speed_and_price: list[Row]
    entrants: Entrants
    names: dict[int, str]  # by scoring id
    unranked_table: Table
    overall_table: Table
    language_rows: QueryResult
    script_section: Section | None
    concern_section: Section | None
    trade_off_section: Section | None


def ranking(store: Store, entrants: Entrants, mix: weights.Weights) -> Ranking:
    """Rank the entrants of one test set, overall and in each language."""
    names, ranked = names_of(entrants.everyone), entrants.ranked
    ids = [scoring.scoring_id for scoring in ranked]
    chosen = {"scorings": ids, "weights": queries.as_mix(mix)}
    overall_rows = queries.OVERALL.run(store, **chosen)
    language_rows = queries.LANGUAGES.run(store, **chosen)
    runaways = TiedByRunaways(store, ids, queries.as_mix(mix))
    overall = next(iter(contests(overall_rows.rows, names, runaways)), Contest())
    languages = contests(language_rows.rows, names, runaways)

    why_apart = {scoring.scoring_id: reasons for scoring, reasons in entrants.apart}
    unranked_rows = queries.UNRANKED.run(store, scorings=list(why_apart))
    silent = languages_without_output(store, list(why_apart))
    for row in unranked_rows.rows:
        row["languages_without_output"] = silent[row["scoring_id"]]
    unranked = [_unranked(row, why_apart[row["scoring_id"]]) for row in unranked_rows.rows]
    concerns = ranking_concerns.concerns(store, entrants, overall, names)
    costs = queries.TRADE_OFFS.run(store, **chosen)

    notes: list[str] = []
    if entrants.other_versions:
        notes.append(_on_other_versions(entrants))
    mix_note = sentences(*weights.on_mix(store, ids, mix)) if mix and languages else None
    if mix_note:
        notes.append(mix_note)
    notes += ranking_notes.on_reversals(languages)
    notes += ranking_notes.on_skipped_utterances(languages)
    notes += ranking_notes.on_other_scripts(languages)
    notes += runaway_sentences.on_ranking(languages)
    notes += as_written.on_ranking(overall, languages)
    notes += ranking_notes.on_coverage(ranked, overall, languages)
    notes += ranking_notes.on_confounders(ranked, names)
    notes += comparability.on_undeclared(entrants.undeclared)
    return Ranking(
        test_set=entrants.test_set,
        sentence=ranking_sentences.answer(entrants, overall, languages),
        unranked=unranked,
        alerts=[*concerns.alerts, *comparability.on_undisclosed(entrants.everyone, "ranking")],
        gate_alerts=concerns.gate_alerts,
        overall=overall,
        languages=languages,
        notes=notes,
        mix_note=mix_note,
        method=ranking_notes.method(ranked, overall) if ranked else None,
        notice=entrants.everyone[0].notice,
        concerns=concerns.rows,
        speed_and_price=trade_offs.measured(costs),
        entrants=entrants,
        names=names,
        unranked_table=_unranked_table(store, unranked_rows, unranked),
        overall_table=_overall_table(overall_rows, overall),
        language_rows=language_rows,
        script_section=scripts_side_by_side.section(side_by_side(store, ids), ranked, names),
        concern_section=concerns.section,
        trade_off_section=trade_offs.section(costs, overall, names),
    )


def _on_other_versions(entrants: Entrants) -> Text:
    system = entrants.everyone[0].system
    return plural(
        "This is the latest version of {system}, which has {count} other on this test set. To "
        "rank them all: {command}",
        "This is the latest version of {system}, which has {count} others on this test set. To "
        "rank them all: {command}",
        len(entrants.other_versions),
        system=system,
        command=shlex.join(["scorecard", "rank", f"{system}@*"]),
    )


def _unranked(row: Row, reasons: list[Reason]) -> Unranked:
    metric = row["primary_metric"] or "wer"
    rates = {} if coverage.lack(row) else row
    return record_from(
        Unranked,
        row,
        metric=metric,
        rate=rates.get(f"micro_{metric}"),
        low=rates.get(f"micro_{metric}_low"),
        high=rates.get(f"micro_{metric}_high"),
        reasons=[comparability.cause(reason) for reason in reasons],
        remedies=[comparability.remedy(reason) for reason in reasons],
    )


def _system_link(row: Record) -> Link:
    return Link(run_name(row["system"], row["version"]), row["scoring_id"])


def _unranked_table(store: Store, result: QueryResult, unranked: list[Unranked]) -> Table:
    by_id = {system.scoring_id: system for system in unranked}
    metrics = {
        system.scoring_id: metric_of(store, system.scoring_id, system.metric) for system in unranked
    }

    def rate(row: Record) -> Cell:
        system = by_id[row["scoring_id"]]
        if lack := coverage.lack(row):
            return Cell(wording.NOTHING, lack)
        details = [metrics[system.scoring_id].label]
        if system.low is not None:
            details.append(wording.interval(system.low, system.high))
        if missing := row["missing"]:
            details.append(plural("{count} not transcribed", "{count} not transcribed", missing))
        return Cell(wording.percent(system.rate), wording.with_commas(details), system.rate)

    def why(row: Record) -> Cell:
        return Cell(sentences(*by_id[row["scoring_id"]].reasons))

    shown = [
        columns.name(message("Not ranked"), _system_link),
        Column(message("Its own rate"), rate, "number"),
        columns.text(message("Measured"), lambda row: sentences(row["date"])),
        Column(message("Why"), why, "prose"),
    ]
    return Table(message("Systems that are not ranked"), result, shown)


def _overall_table(result: QueryResult, overall: Contest) -> Table:
    def standing(row: Record) -> Cell:
        system = overall.of(row["scoring_id"])
        tag = Tag(system.kind, ranking_labels.standing_label(system.kind))
        if system.reason_code == "clear":  # the figures beside it say as much
            return Cell(tag)
        return Cell(tag, ranking_labels.reason(overall, system) or "")

    shown = [
        columns.name(message("System"), _system_link),
        columns.rate(ranking_labels.rate_label(overall), "rate"),
    ]
    if len(overall.systems) > 1:
        if overall.is_unsettled:
            shown.append(columns.points(message("Points above the first"), "difference"))
        else:
            shown.append(columns.points(message("Points above the best"), "difference"))
        shown.append(Column(message("Standing"), standing))
    return Table(message("The ranking"), result, shown)
