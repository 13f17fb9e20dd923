"""Everything that `rank` and a test set's page say about the systems on one test set."""

import datetime
from dataclasses import dataclass, field

from typer_app import wording
from typer_app.report import columns, ranking_concerns, trade_offs, weights
from typer_app.report import ranking_sentences as sentences
from typer_app.report.section import Cell, Column, Link, Record, Section, Table, Tag
from typer_app.store import Row, Store
from typer_app.store.metrics import metric_of
from typer_app.store.queries import rank as queries
from typer_app.store.query import QueryResult
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Contest, contests, names_of
from typer_app.verdicts.sentences import on_undeclared, on_undisclosed


@dataclass(frozen=True)
class Unranked:
    """A system that was not measured like the others, with its own pooled rate."""

    system: str
    version: str
    date: datetime.date
    metric: str
    rate: float | None
    low: float | None
    high: float | None
    reasons: list[str]
    remedies: list[str]
    scoring_id: int = field(repr=False)


@dataclass(frozen=True)
class Ranking:
    test_set: str
    sentence: str
    unranked: list[Unranked]
    alerts: list[str]  # what should stop a reader from simply taking the first system
    overall: Contest
    languages: list[Contest]  # the largest first
    notes: list[str]  # on weights, coverage and whatever else may have decided the order
    method: str | None
    notice: str | None
    concerns: list[Row]
    speed_and_price: list[Row]
    entrants: Entrants = field(repr=False)
    names: dict[int, str] = field(repr=False)
    unranked_table: Table = field(repr=False)
    overall_table: Table = field(repr=False)
    language_rows: QueryResult = field(repr=False)
    concern_section: Section | None = field(repr=False)
    trade_off_section: Section | None = field(repr=False)


def ranking(store: Store, entrants: Entrants, mix: weights.Weights) -> Ranking:
    names, ranked = names_of(entrants.everyone), entrants.ranked
    ids = [each.scoring_id for each in ranked]
    chosen = {"scorings": ids, "weights": queries.as_mix(mix)}
    in_all = queries.OVERALL.run(store, **chosen)
    by_language = queries.LANGUAGES.run(store, **chosen)
    overall = next(iter(contests(in_all.records(queries.Ranked), names)), Contest())
    languages = contests(by_language.records(queries.Ranked), names)
    apart = queries.UNRANKED.run(store, scorings=[each.scoring_id for each, _ in entrants.apart])
    unranked = [_unranked(row, entrants) for row in apart.rows]
    beyond = ranking_concerns.concerns(store, entrants, overall, names)
    costs = queries.TRADE_OFFS.run(store, **chosen)
    notes = [" ".join(weights.on_mix(store, ids, mix))] if mix and languages else []
    notes += sentences.reversals(languages) + sentences.gaps(ranked, overall, languages)
    notes += sentences.caveats(ranked, names) + on_undeclared(entrants.undeclared)
    return Ranking(
        test_set=entrants.test_set,
        sentence=sentences.answer(entrants, overall, languages),
        unranked=unranked,
        alerts=beyond.alerts + on_undisclosed(entrants.everyone, "ranking"),
        overall=overall,
        languages=languages,
        notes=notes,
        method=sentences.method(ranked, overall) if ranked else None,
        notice=entrants.everyone[0].notice,
        concerns=beyond.rows,
        speed_and_price=trade_offs.measured(costs),
        entrants=entrants,
        names=names,
        unranked_table=_unranked_table(store, apart, unranked),
        overall_table=_overall_table(in_all, overall),
        language_rows=by_language,
        concern_section=beyond.section,
        trade_off_section=trade_offs.section(costs, overall, names),
    )


def _unranked(row: Row, entrants: Entrants) -> Unranked:
    reasons = next(why for each, why in entrants.apart if each.scoring_id == row["scoring_id"])
    metric = row["primary_metric"] or "wer"
    rate, low, high = (row[f"micro_{metric}{end}"] for end in ("", "_low", "_high"))
    causes, remedies = [each.cause for each in reasons], [each.remedy for each in reasons]
    identity = row["system"], row["version"], row["date"]
    return Unranked(*identity, metric, rate, low, high, causes, remedies, row["scoring_id"])


def _system(row: Record) -> Link:
    return Link(f"{row['system']} {row['version']}", row["scoring_id"])


def _unranked_table(store: Store, result: QueryResult, unranked: list[Unranked]) -> Table:
    by_id = {each.scoring_id: each for each in unranked}
    labels = {key: metric_of(store, key, system.metric).label for key, system in by_id.items()}

    def rate(row: Record) -> Cell:
        own = by_id[row["scoring_id"]]
        details = [labels[own.scoring_id]]
        details += [wording.interval(own.low, own.high)] * (own.low is not None)
        details += [f"{row['missing']:,} not transcribed"] * bool(row["missing"])
        return Cell(wording.percent(own.rate), ", ".join(details), own.rate)

    shown = [
        columns.name("Not ranked", _system),
        Column("Its own rate", rate, "number"),
        columns.text("Measured", "date"),
        Column("Why", lambda row: Cell(" ".join(by_id[row["scoring_id"]].reasons)), "prose"),
    ]
    return Table("Systems that are not ranked", result, shown)


def _overall_table(result: QueryResult, overall: Contest) -> Table:
    def standing(row: Record) -> Cell:
        place = overall.of(row["scoring_id"])
        reason = None if place.reason_code == "clear" else place.reason
        return Cell(Tag(place.kind, place.label), reason or "")

    shown = [
        columns.name("System", _system),
        columns.rate(overall.label, "rate"),
    ]
    if len(overall.systems) > 1:
        shown += [
            columns.points(
                "Points above the first" if overall.is_unsettled else "Points above the best",
                "difference",
            ),
            Column("Standing", standing),
        ]
    return Table("The ranking", result, shown)
