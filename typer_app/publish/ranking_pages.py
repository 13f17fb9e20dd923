"""The systems on one test set, ranked, and on all test sets side by side."""

from collections.abc import Sequence

from markupsafe import Markup

from typer_app.messages import Locale, message
from typer_app.publish import addresses, head_to_head, rank_charts, site_briefs
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.publish.rank_charts import Option
from typer_app.report import chart_labels, trade_offs
from typer_app.report.ranking import Ranking, ranking
from typer_app.report.ranking_across import across
from typer_app.report.ranking_labels import some_languages
from typer_app.report.section import present
from typer_app.report.suspects import suspects_section
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.leaders import fastest, leads

_MOST_LANGUAGES = 12  # the home page counts those of a longer list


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
    if ranked.trade_off_section:
        page.keywords.append(ranked.trade_off_section.title)
    site_briefs.add_for_test_set(page, source, ranked)
    files = page.render(
        source,
        "test_set.html",
        ranking=ranked,
        charts=charts,
        trade_offs=_trade_off_charts(ranked, source.locale),
        duels=duels,
        sections=present([suspects]),
    )
    return CachedPages(files, summary=_answer(source, ranked))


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


def _answer(source: Source, ranked: Ranking) -> Values:
    overall = ranked.overall
    systems = {
        scoring.scoring_id: {
            "name": ranked.names[scoring.scoring_id],
            "address": source.places[scoring.scoring_id],
            "fails": source.gate_statuses.of_version(scoring).outcome == "fail",
        }
        for scoring in ranked.entrants.everyone
    }
    costs = (
        ranked.trade_off_section.tables["speed-and-price"].result.rows
        if ranked.trade_off_section
        else []
    )
    quickest = fastest(costs)
    timed = {row["scoring_id"] for row in costs if row["rtf_median"] is not None}
    return {
        "test_set": ranked.test_set,
        "notice": ranked.notice,
        "sentence": ranked.sentence,
        "alerts": ranked.alerts[len(ranked.gate_alerts) :],  # a failure is marked on its system
        "systems": len(ranked.names),
        "metric": overall.named_metric.term,
        "metric_name": chart_labels.rate_name(overall),
        "places": [
            {"kind": system.kind, "rate": system.rate} | systems[system.scoring_id]
            for system in overall.rated
        ],
        "not_covered": [system.name for system in overall.standing("not_covered")],
        "unranked": [ranked.names[run.scoring_id] for run in ranked.unranked],
        "leads": [
            {
                "code": lead.code,
                "languages": some_languages(lead.contests, _MOST_LANGUAGES),
                "systems": [systems[scoring_id] for scoring_id in lead.scoring_ids],
                "rivals": [systems[scoring_id] for scoring_id in lead.close_rivals or ()],
            }
            for lead in leads(ranked.languages)
        ],
        "fastest": [systems[row["scoring_id"]] for row in quickest],
        "speed": trade_offs.SPEED.written(quickest[0]) if quickest else None,
        "untimed": [system.name for system in overall.systems if system.scoring_id not in timed],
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
