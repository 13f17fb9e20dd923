"""Compose what the `rank` command prints."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from typer_app.messages import Text, message, sentences
from typer_app.report import columns
from typer_app.report.ranking import Ranking
from typer_app.report.ranking_across import Across
from typer_app.report.ranking_labels import (
    MOST_NAMED,
    language_of,
    rate_label,
    some_systems,
    standing_label,
)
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
    present,
)
from typer_app.verdicts.rank import Contest, RankedSystem
from typer_app.wording import percent, with_commas

_BEST_FIRST = ("best", "unsettled", "tied", "within_floor", "behind", "not_covered")
_LEADING = {
    "best": message("Best"),
    "unsettled": message("Unsettled"),
    "tied": message("Tied"),
    "within_floor": message("Within the human floor"),
}
_MEANINGS = {
    "tied": message(
        "Tied means that the gap to the best may be chance, allowing for the number of systems "
        "and languages."
    ),
    "within_floor": message(
        "Within the human floor means that the gap is real, but less than human transcribers "
        "disagree."
    ),
}


def rank_blocks(rankings: Sequence[Ranking], across: Across | None) -> list[Block | Section]:
    """Give the table across test sets, if there is one, and then each test set's ranking."""
    blocks: list[Block | Section] = list(_across(across)) if across else []
    for ranking in rankings:
        blocks += _on_test_set(ranking)
    return blocks


def opening(ranking: Ranking) -> Iterator[Block]:
    """Say who leads and what speaks against it, and give the overall ranking."""
    yield Heading(message("Systems on {test_set}", test_set=ranking.test_set))
    yield Paragraph(ranking.notice, tone="notice")
    yield Paragraph(ranking.sentence, tone="lead")
    yield from (Paragraph(alert, tone="alert") for alert in ranking.alerts)
    yield ranking.unranked_table
    yield Bullets([remedy for system in ranking.unranked for remedy in system.remedies])
    yield Bullets(ranking.notes)
    yield ranking.overall_table


def _on_test_set(ranking: Ranking) -> Iterator[Block | Section]:
    yield from opening(ranking)
    if len(ranking.languages) > 1:
        yield Heading(message("By language"))
        if len(ranking.languages[0].systems) == 1:
            yield _rates_by_language(ranking.languages)
        else:
            yield _standings_by_language(ranking.languages)
            yield _meanings(ranking.languages)
    yield from present([ranking.script_section, ranking.concern_section, ranking.trade_off_section])
    yield Paragraph(ranking.method, tone="aside")


def _language_and_metric(contest: Contest) -> Text:
    return with_commas([language_of(contest), rate_label(contest)])


def _rates_by_language(languages: Sequence[Contest]) -> Table:
    """Tabulate the rates of a system that has no rival."""
    rows = [
        {"language": _language_and_metric(contest), "rate": contest.systems[0].rate}
        for contest in languages
    ]
    shown = [
        columns.name(message("Language"), lambda row: row["language"]),
        columns.share(message("Rate"), "rate", 1),
    ]
    return Table.of_rows(message("Rates by language"), rows, shown)


def _standings_by_language(languages: Sequence[Contest]) -> Table:
    """Give each language one line for each standing, and name it on the first of them."""
    rows = []
    for contest in languages:
        heading: Text | None = _language_and_metric(contest)
        in_order = sorted(contest.systems, key=lambda system: _BEST_FIRST.index(system.kind))
        for _, group in groupby(in_order, lambda system: system.kind):
            systems = list(group)
            standing = standing_label(systems[0].kind)
            names = with_commas([_with_rate(system) for system in systems])
            rows.append({"language": heading, "standing": standing, "systems": names})
            heading = None
    shown = [
        columns.name(message("Language"), lambda row: row["language"], otherwise=""),
        columns.text(message("Standing"), lambda row: row["standing"]),
        columns.text(message("Systems"), lambda row: row["systems"]),
    ]
    return Table.of_rows(message("Standings by language"), rows, shown)


def leaders_by_language(languages: Sequence[Contest]) -> Iterator[Block]:
    """Give each language one line, with its best system and those that are not clearly behind."""
    if len(languages) < 2:
        return
    if len(languages[0].systems) == 1:
        yield _rates_by_language(languages)
        return

    def of_kind(heading: Text, kind: str) -> Column:
        def names(row: Record) -> Text:
            systems = [system for system in row["contest"].systems if system.kind == kind]
            if len(systems) > MOST_NAMED:
                return some_systems([system.name for system in systems])
            return with_commas([_with_rate(system) for system in systems])

        return columns.text(heading, names)

    kinds = {system.kind for contest in languages for system in contest.systems}
    shown = [columns.name(message("Language"), lambda row: _language_and_metric(row["contest"]))]
    shown += [of_kind(heading, kind) for kind, heading in _LEADING.items() if kind in kinds]
    rows = [{"contest": contest} for contest in languages]
    yield Table.of_rows(message("The best in each language"), rows, shown)
    yield _meanings(languages)


def _with_rate(system: RankedSystem) -> str:
    return system.name if system.rate is None else sentences(system.name, percent(system.rate))


def _meanings(languages: Sequence[Contest]) -> Paragraph:
    """Explain those of the standings shown that do not explain themselves."""
    shown = {system.kind for contest in languages for system in contest.systems}
    meanings = [meaning for kind, meaning in _MEANINGS.items() if kind in shown]
    return Paragraph(sentences(*meanings), tone="aside")


def across_table(across: Across) -> Table:
    """Tabulate each system's rate and standing on each test set."""
    rows = [{"system": system, "average": system.average} for system in across.systems]
    shown = [columns.name(message("System"), lambda row: row["system"].name)]
    if across.has_average:
        shown.append(columns.share(message("Average"), "average", 1))
    shown += [_test_set_column(across, test_set) for test_set in across.test_sets]
    return Table.of_rows(message("Rates by system and test set"), rows, shown)


def _across(across: Across) -> Iterator[Block]:
    yield Heading(message("Across test sets"))
    yield Paragraph(across.sentence, tone="lead")
    yield across_table(across)
    yield Bullets(across.notes)


def _test_set_column(across: Across, test_set: str) -> Column:
    def cell(row: Record) -> Cell:
        system = row["system"]
        rate = percent(system.rates.get(test_set))
        if not (standing := across.standing(system, test_set)):
            return Cell(rate)
        label = standing_label(standing)
        return Cell(label if standing == "not_covered" else sentences(rate, label))

    return Column(with_commas([test_set, across.named_metrics[test_set].label]), cell)
