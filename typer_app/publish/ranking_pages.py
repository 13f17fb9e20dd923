"""The systems on one test set, ranked, and on all test sets side by side."""

from collections.abc import Sequence

from markupsafe import Markup

from typer_app.messages import Locale, message
from typer_app.publish import addresses, head_to_head, rank_charts
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.publish.rank_charts import Option
from typer_app.report import chart_labels, trade_offs
from typer_app.report.ranking import Ranking, ranking
from typer_app.report.ranking_across import across
from typer_app.report.section import present
from typer_app.report.suspects import suspects_section
from typer_app.verdicts.entrants import Entrants


def ranking_part(source: Source, entrants: Entrants) -> CachedPages:
    """Make a test set's page. Its summary is the answer that the overview pages repeat."""
    ranked = ranking(source.store, entrants, source.settings.weights)
    suspects = suspects_section(source.store, ranked.test_set, quotes=not source.is_private)
    charts = {}
    if len(ranked.overall.rated) > 1:
        charts["wide"] = rank_charts.ranking(ranked.overall, source.locale, is_wide=True)
        charts["narrow"] = rank_charts.ranking(ranked.overall, source.locale, is_wide=False)
    duels = None
    if len(ranked.overall.systems) > 1:
        duels = head_to_head.as_json(source, ranked, source.locale)
    page = Page(
        addresses.of_test_set(ranked.test_set), ranked.test_set, ranked.notice, is_searched=True
    )
    files = page.render(
        source,
        "test_set.html",
        ranking=ranked,
        charts=charts,
        trade_offs=_trade_off_charts(ranked, source.locale),
        duels=duels,
        sections=present([suspects]),
    )
    return CachedPages(files, summary=_answer(ranked))


def across_part(source: Source, fields: Sequence[Entrants], answers: list[Values]) -> CachedPages:
    """Make the page of all rankings. `answers` are the summaries of the test sets' pages."""
    overview = across(source.store, fields, source.settings.weights)
    notices = {answer["test_set"]: answer["notice"] for answer in answers}
    for row in overview.result.rows if overview else ():
        row["notice"] = notices[row["test_set"]]
    page = Page(addresses.RANKINGS, message("Rankings"), is_searched=True)
    files = page.render(source, "across.html", across=overview, answers=answers)
    sentence = overview.sentence if overview and overview.is_contest else None
    return CachedPages(files, summary={"sentence": sentence})


def _answer(ranked: Ranking) -> Values:
    overall = ranked.overall
    return {
        "test_set": ranked.test_set,
        "notice": ranked.notice,
        "sentence": ranked.sentence,
        "alerts": ranked.alerts,
        "systems": len(ranked.names),
        "metric": overall.named_metric.term,
        "metric_name": chart_labels.rate_name(overall),
        "places": [vars(system) for system in overall.rated],
        "not_covered": [system.name for system in overall.standing("not_covered")],
        "unranked": [ranked.names[run.scoring_id] for run in ranked.unranked],
    }


def _trade_off_charts(ranked: Ranking, locale: Locale) -> dict[str, Markup]:
    if not ranked.trade_off_section:
        return {}
    (table,) = ranked.trade_off_section.tables.values()
    errors = chart_labels.rate_name(ranked.overall)
    charts: dict[str, Markup] = {}
    for cost in trade_offs.COSTS:
        options = [
            Option(
                ranked.names[row["scoring_id"]],
                row["rate"],
                row[cost.column] * cost.scale,
                cost.written(row),
                row[cost.unbeaten],
            )
            for row in cost.judged(table.result.rows, ranked.overall)
        ]
        if options:
            title = cost.chart_title
            charts[title] = rank_charts.trade_off(title, (cost.axis, errors), options, locale)
    return charts
