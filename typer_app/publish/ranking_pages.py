"""The systems on one test set, ranked, and on all test sets side by side."""

from collections.abc import Sequence

from markupsafe import Markup

from typer_app.publish import addresses, head_to_head, rank_charts
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.publish.rank_charts import Option
from typer_app.report import trade_offs
from typer_app.report.ranking import Ranking, ranking
from typer_app.report.ranking_across import across
from typer_app.report.section import present
from typer_app.report.suspects import suspects_section
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Contest
from typer_app.wording import capitalized

ACROSS = "test-sets"


def ranking_part(source: Source, entrants: Entrants) -> CachedPages:
    """Its summary is the answer that the home page and the page across test sets repeat."""
    ranked = ranking(source.store, entrants, source.settings.weights)
    suspects = suspects_section(source.store, ranked.test_set, quotes=not source.is_private)
    is_contest = len(ranked.overall.rated) > 1
    page = Page(
        addresses.of_test_set(ranked.test_set), ranked.test_set, ranked.notice, is_searched=True
    )
    files = page.render(
        source,
        "test_set.html",
        ranking=ranked,
        charts={
            name: rank_charts.ranking(ranked.overall, is_wide=name == "wide")
            for name in ("wide", "narrow") * is_contest
        },
        trade_offs=_trade_off_charts(ranked),
        duels=head_to_head.as_json(source, ranked) if len(ranked.overall.systems) > 1 else None,
        sections=present([suspects]),
    )
    return CachedPages(files, summary=_answer(ranked))


def across_part(source: Source, fields: Sequence[Entrants], answers: list[Values]) -> CachedPages:
    found = across(source.store, fields, source.settings.weights)
    notices = [{"test_set": each["test_set"], "notice": each["notice"]} for each in answers]
    if found:
        for row in found.result.rows:
            row["notice"] = next(n["notice"] for n in notices if n["test_set"] == row["test_set"])
    files = Page(ACROSS, "Rankings", is_searched=True).render(
        source, "across.html", across=found, answers=answers
    )
    return CachedPages(
        files, summary={"sentence": found.sentence if found and found.is_contest else None}
    )


def _answer(ranked: Ranking) -> Values:
    overall = ranked.overall
    return {
        "test_set": ranked.test_set,
        "notice": ranked.notice,
        "sentence": ranked.sentence,
        "alerts": ranked.alerts,
        "systems": len(ranked.names),
        "metric": overall.named_metric.term,
        "metric_name": _rate_name(overall),
        "places": [vars(each) for each in overall.rated],
        "not_covered": [each.name for each in overall.standing("not_covered")],
        "unranked": [ranked.names[each.scoring_id] for each in ranked.unranked],
    }


def _rate_name(overall: Contest) -> str:
    name = overall.named_metric.name
    return f"weighted {name}" if overall.is_weighted else name


def _trade_off_charts(ranked: Ranking) -> dict[str, Markup]:
    if not ranked.trade_off_section:
        return {}
    (table,) = ranked.trade_off_section.tables.values()
    errors = capitalized(_rate_name(ranked.overall))
    charts = {}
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
            title = f"Errors against {cost.name}"
            charts[title] = rank_charts.trade_off(title, (cost.axis, errors), options)
    return charts
