"""One run under each of its normalizers."""

from collections.abc import Sequence

from typer_app.messages import message, sentences
from typer_app.report import columns
from typer_app.report.labels import language_and_metric
from typer_app.report.languages import unless_silent
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Link, Paragraph, Record, Section, Table, Term
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import scorecard as queries
from typer_app.wording import with_commas


def section(store: Store, siblings: Sequence[Scoring], card: Scorecard) -> Section | None:
    """Set side by side the rates of `siblings`, which are all the scorings of the card's run."""
    if len(siblings) < 2:
        return None
    shown = [columns.name(message("Language"), language_and_metric)]
    links = []
    for position, scoring in enumerate(siblings, 1):
        name = _name(scoring, siblings)
        rate = columns.rate(name, f"rate_{position}", is_main=scoring == card.scoring)
        shown.append(unless_silent(rate, card.silent))
        links.append(Link(name, scoring.scoring_id))
    opening = message(
        "The same transcripts under each {normalizer:normalizer}: {scorecards}. What differs "
        "between the columns is convention, not hearing.",
        normalizer=Term("normalizer"),
        scorecards=with_commas(links),
    )
    ids = [scoring.scoring_id for scoring in siblings]
    rates = queries.rates_by_scoring(ids).run(store, scorings=ids)

    def differs(row: Record) -> bool:
        return len({row[f"rate_{position}"] for position in range(1, len(siblings) + 1)}) > 1

    alike = None
    if not any(map(differs, rates.rows)):
        alike = message("They all give the same rates.")
    elif not all(map(differs, rates.rows)):
        alike = message("The other languages have the same rate under each.")
    blocks: list[Block] = [
        Paragraph(opening),
        Table(message("Rates by normalizer"), rates, shown, shows=differs),
        Paragraph(alike, tone="aside"),
    ]
    gist = with_commas([scoring.normalizer for scoring in siblings])
    return Section("normalizers", message("How much is spelling convention?"), blocks, gist)


def _name(scoring: Scoring, siblings: Sequence[Scoring]) -> str:
    """Name a scoring by its normalizer, and by its signature where that is not enough."""
    name = scoring.normalizer
    if sum(sibling.normalizer == name for sibling in siblings) > 1:
        name = sentences(name, scoring.signature)
    return message("{normalizer} (primary)", normalizer=name) if scoring.is_primary else name
