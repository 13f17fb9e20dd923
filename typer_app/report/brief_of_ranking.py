"""The brief on the systems of one test set."""

from collections.abc import Iterator, Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import (
    as_written,
    brief_facts,
    columns,
    comparability,
    ranking_labels,
    ranking_notes,
    run_labels,
)
from typer_app.report.brief import (
    ELEMENTS_LOST,
    MOST_BARS,
    MOST_ROWS,
    Bar,
    Brief,
    Chart,
    element_claim,
    on_gate_failures,
    on_rows_left_out,
    out_of,
    rate_title,
)
from typer_app.report.labels import ALL_LANGUAGES, SCOPE_LABELS
from typer_app.report.language_modes import mode_phrase
from typer_app.report.ranking import Ranking
from typer_app.report.section import Cell, Column, Record, Table
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries.brief import sample
from typer_app.verdicts.brief import RankedElementLead, lead_of_ranking
from typer_app.verdicts.rank import Contest, RankedSystem
from typer_app.wording import NOTHING, percent, with_commas

_MOST_COLUMNS = 3  # of systems, in the table of languages
_BY_ERROR_RATE = message("The error rate counts all words alike.")
_HOW_TO_READ = message(
    "“Tied” means that the gap to the best may be chance, and “within the human floor” that it is "
    "real but smaller than the disagreement between two transcribers."
)


def of_ranking(store: Store, ranking: Ranking) -> Brief:
    """Lead with decisive elements where there are enough. `rank`'s own answer is always there."""
    overall, concerns = ranking.overall, _concerns(ranking)
    intact = {key: row["intact_rate"] for key, row in concerns.items() if row["elements"]}
    lead = lead_of_ranking(store, overall, intact)
    places = {system.scoring_id: place for place, system in enumerate(overall.systems)}
    runs = sorted(
        ranking.entrants.ranked or ranking.entrants.everyone,
        key=lambda run: places.get(run.scoring_id, 0),
    )
    support: list[Text | None]
    if lead:
        claim = _element_claim(lead, runs)
        support = [sentences(_on_runner_up(lead, overall), _BY_ERROR_RATE, ranking.sentence)]
    else:
        claim = sentences(_scope(ranking.entrants.everyone), ranking.sentence)
        support = [_on_gap(overall)]
    is_by_language = len(ranking.languages) > 1
    table = _language_table(ranking) if is_by_language else _system_table(overall, concerns)
    rows = len(ranking.languages if is_by_language else overall.systems)
    lacks_floor = len(overall.rated) > 1 and overall.floor is None
    failing = [ranking.names[key] for key, row in concerns.items() if row["gate"] == "fail"]
    return Brief(
        kind="ranking",
        title=message("Speech recognition on {test_set}", test_set=ranking.test_set),
        leads_with="elements" if lead else "error_rate",
        verdict=lead.lead.difference.verdict if lead else None,
        notice=ranking.notice,
        claim=claim,
        support=[*support, on_gate_failures(failing)],
        cautions=list(_cautions(ranking)),
        chart=_element_chart(overall, concerns, lead) if lead else _rate_chart(overall),
        table=table if rows else None,
        table_note=sentences(_HOW_TO_READ, on_rows_left_out(rows)) if len(runs) > 1 else None,
        facts=brief_facts.facts(runs, sample(store, runs[0].scoring_id), lacks_floor=lacks_floor),
    )


def _concerns(ranking: Ranking) -> dict[int, Row]:
    """Give each system's row of decisive elements and the gate, by its scoring's id."""
    by_run = {(row["system"], row["version"]): row for row in ranking.concerns}
    return {
        system.scoring_id: by_run[system.system, system.version]
        for system in ranking.overall.systems
    }


def _conditions(runs: Sequence[Scoring]) -> Text:
    is_stated = all(run.language_mode_stated for run in runs)
    return with_commas(
        [
            mode_phrase(runs[0].language_mode, is_stated),
            run_labels.normalizer(runs[0].normalizer),
            brief_facts.dates(runs),
        ]
    )


def _scope(runs: Sequence[Scoring]) -> Text:
    return plural(
        "{count} system was tried on {test_set} ({dates}).",
        "{count} systems were tried on {test_set} ({dates}).",
        len(runs),
        test_set=runs[0].test_set,
        dates=brief_facts.dates(runs),
    )


def _element_claim(lead: RankedElementLead, runs: Sequence[Scoring]) -> Text:
    return element_claim(
        lead.lead,
        candidate=lead.fewest.name,
        baseline=lead.runner_up.name,
        test_set=runs[0].test_set,
        conditions=_conditions(runs),
    )


def _on_runner_up(lead: RankedElementLead, overall: Contest) -> Text | None:
    if len(overall.rated) < 3:
        return None
    return plural(
        "Of {count} system, these two lose the fewest.",
        "Of {count} systems, these two lose the fewest.",
        len(overall.rated),
    )


def _on_gap(overall: Contest) -> Text | None:
    """Say by how much the leader leads, and how that stands to the floor, if it clearly does."""
    if len(overall.rated) < 2 or overall.is_unsettled or overall.rated[1].standing != "behind":
        return None
    leader, second = overall.rated[:2]
    gap = message(
        "{leader} has a {metric} of {leader_rate}, against {rival_rate} for {rival}, which comes "
        "next.",
        leader=leader.name,
        metric=overall.named_metric.name,
        leader_rate=percent(leader.rate),
        rival=second.name,
        rival_rate=percent(second.rate),
    )
    if second.floor is None:
        return gap
    floor = message(
        "That gap is larger than the {floor} by which human transcribers disagree.",
        floor=percent(second.floor),
    )
    return sentences(gap, floor)


def _cautions(ranking: Ranking) -> Iterator[str | None]:
    entrants, overall = ranking.entrants, ranking.overall
    if entrants.apart:
        names = [ranking.names[run.scoring_id] for run, _ in entrants.apart]
        yield message(
            "The ranking leaves out what was not measured alike: {systems}.",
            systems=ranking_labels.some_systems(names),
        )
    if uncovered := [system.name for system in overall.systems if not system.is_covered]:
        yield message(
            "The overall ranking leaves out what does not cover every language: {systems}.",
            systems=ranking_labels.some_systems(uncovered),
        )
    yield brief_facts.on_lacking_transcripts(entrants.ranked)
    yield from ranking_notes.on_other_scripts(ranking.languages)
    yield from as_written.on_ranking(overall, ranking.languages)
    yield from ranking_notes.on_confounders(entrants.ranked, ranking.names)
    yield from comparability.on_undeclared(entrants.undeclared)
    yield brief_facts.on_undisclosed(entrants.everyone)


def _chart_of_first(title: Text, bars: list[Bar]) -> Chart | None:
    if len(bars) > MOST_BARS:
        shown = message("These are the first {shown} of {all}.", shown=MOST_BARS, all=len(bars))
        title = sentences(title, shown)
    return Chart(title, bars[:MOST_BARS]) if bars else None


def _rate_chart(overall: Contest) -> Chart | None:
    bars = [
        Bar(
            system.name,
            system.rate or 0,
            percent(system.rate),
            system.low,
            system.high,
            is_marked=system.standing == "best",
        )
        for system in overall.rated
    ]
    weighted = (
        message("The rates follow the declared traffic mix.") if overall.is_weighted else None
    )
    return _chart_of_first(sentences(rate_title(overall.named_metric), weighted), bars)


def _lost(row: Row) -> Text:
    return out_of(round(row["elements"] * (1 - row["intact_rate"])), row["elements"])


def _element_chart(
    overall: Contest, concerns: dict[int, Row], lead: RankedElementLead
) -> Chart | None:
    def lost(intact: float | None) -> float | None:
        return None if intact is None else 1 - intact

    bars = [
        Bar(
            system.name,
            1 - row["intact_rate"],
            _lost(row),
            lost(row["intact_rate_high"]),
            lost(row["intact_rate_low"]),
            is_marked=system == lead.fewest and lead.lead.difference.verdict == "better",
        )
        for system in overall.rated
        if (row := concerns[system.scoring_id])["elements"]
    ]
    return _chart_of_first(ELEMENTS_LOST, sorted(bars, key=lambda bar: bar.value))


def _standing(system: RankedSystem) -> Text:
    return ranking_labels.standing_label(system.kind)


def _system_table(overall: Contest, concerns: dict[int, Row]) -> Table:
    rows = [
        vars(system) | {"rate_low": system.low, "rate_high": system.high}
        for system in overall.systems[:MOST_ROWS]
    ]
    shown = [
        columns.name(message("System"), "name"),
        columns.rate(ranking_labels.rate_label(overall), "rate"),
    ]
    if len(rows) > 1:
        shown.append(
            columns.text(message("Standing"), lambda row: _standing(overall.of(row["scoring_id"])))
        )
    if any(row["elements"] for row in concerns.values()):

        def lost(row: Record) -> Cell:
            counts = concerns[row["scoring_id"]]
            return Cell(_lost(counts) if counts["elements"] and row["is_covered"] else NOTHING)

        shown.append(Column(message("Decisive elements lost"), lost, "number"))
    return Table.of_rows(message("The ranking"), rows, shown)


def _language_table(ranking: Ranking) -> Table:
    """Set the first few systems side by side, and name the best where it may be another."""
    overall = ranking.overall
    whole = SCOPE_LABELS["weighted"] if overall.is_weighted else ALL_LANGUAGES

    def label(row: Record) -> str:
        contest: Contest = row["contest"]
        name = ranking_labels.language_of(contest) if contest.language else whole
        return contest.named_metric.mark(name)

    def rates_of(system: RankedSystem) -> Column:
        def cell(row: Record) -> Cell:
            here: RankedSystem = row["contest"].of(system.scoring_id)
            standing = _standing(here) if len(overall.systems) > 1 else ""
            return Cell(percent(here.rate), standing, is_main=here.standing == "best")

        return Column(system.name, cell)

    def best(row: Record) -> Text:
        names = [system.name for system in row["contest"].standing("best")]
        if len(names) > 1:
            return plural("{count} system", "{count} systems", len(names))
        return sentences(*names)

    shown = [columns.name(message("Language"), label)]
    shown += map(rates_of, overall.systems[:_MOST_COLUMNS])
    if len(overall.systems) > _MOST_COLUMNS:
        shown.append(columns.text(message("Lowest rate"), best))
    rows = [{"contest": contest} for contest in [*ranking.languages[:MOST_ROWS], overall]]
    return Table.of_rows(message("Error rate by language"), rows, shown, totals=1)
