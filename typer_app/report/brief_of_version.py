"""The brief on one version: its gate decision, else its change, else its own figures."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from typer_app.messages import message, sentences
from typer_app.report import brief_facts, columns, gate_sentences
from typer_app.report.brief import (
    MOST_BARS,
    MOST_ROWS,
    Bar,
    Brief,
    Chart,
    elements_name,
    on_rows_left_out,
    out_of,
)
from typer_app.report.brief_of_comparison import of_comparison
from typer_app.report.brief_of_gate import of_gate
from typer_app.report.labels import language_and_metric
from typer_app.report.languages import unless_silent
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Table
from typer_app.store import Store
from typer_app.store.catalog import run_name
from typer_app.store.queries.brief import sample
from typer_app.verdicts.brief import FEWEST_ELEMENTS
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.gate_status import GateStatus
from typer_app.wording import percent


def of_version(
    store: Store,
    ruling: GateStatus,
    change: Callable[[], Comparison | None],
    card: Callable[[], Scorecard],
    breakdowns: Sequence[str],
) -> Brief:
    """Give the strongest thing that is known of a version. The rest is not computed."""
    if ruling.decision:
        return of_gate(store, ruling.scoring, ruling.decision, breakdowns)
    comparison = change()
    if comparison and comparison.comparable:
        brief = of_comparison(store, comparison)
    else:
        brief = _of_scorecard(store, card())
    return replace(brief, support=[*brief.support, gate_sentences.lapse(ruling)])


def _of_scorecard(store: Store, card: Scorecard) -> Brief:
    scoring, name = card.scoring, run_name(card.scoring.system, card.scoring.version)
    alone = message("This is one system by itself, so it does not say which system to choose.")
    size = sample(store, scoring.scoring_id)
    elements = card.elements[0] if card.elements and not card.is_partial else None
    claim, support = card.headline, alone
    has_enough = bool(elements and elements["elements"] >= FEWEST_ELEMENTS)
    if elements and has_enough:
        claim = message(
            "On {test_set}, measured on {date}, {system} loses this many {elements}: {lost}.",
            elements=elements_name(size.element_types),
            test_set=scoring.test_set,
            date=scoring.date,
            system=name,
            lost=out_of(elements["elements"] - elements["intact"], elements["elements"]),
        )
        support = sentences(card.headline, alone)
    bars = [
        Bar(language_and_metric(row), rate, percent(rate), row["rate_low"], row["rate_high"])
        for row in card.languages
        if (rate := row["rate"]) is not None and row["has_output"]
    ]
    shown = [
        columns.name(message("Language"), language_and_metric),
        unless_silent(columns.rate(message("Error rate"), "rate"), card.silent),
        columns.count(message("Words"), "words"),
        columns.count(message("Speakers"), "speakers"),
    ]
    title = message("Error rate by language")
    lacks_floor = all(row.get("floor") is None for row in card.languages)
    return Brief(
        kind="scorecard",
        title=message("{system} on {test_set}", system=name, test_set=scoring.test_set),
        leads_with="elements" if has_enough else "error_rate",
        verdict=None,
        notice=scoring.notice,
        claim=claim,
        support=[support],
        cautions=[brief_facts.on_undisclosed([scoring])],
        chart=Chart(title, bars[:MOST_BARS]) if bars else None,
        table=Table.of_rows(title, card.languages[:MOST_ROWS], shown),
        table_note=on_rows_left_out(len(card.languages)),
        facts=brief_facts.facts([scoring], size, lacks_floor=lacks_floor),
    )
