"""The pages that span scorecards: home, the archive, each system's trend, the feed and badges."""

import datetime
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from typer_app.messages import message
from typer_app.publish import addresses, charts, latest, listing, ranking_pages
from typer_app.publish.cache import Cache
from typer_app.publish.charts import PlottedRate
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.publish.templating import rendered
from typer_app.report import chart_labels
from typer_app.report.labels import language_and_metric
from typer_app.report.languages import NO_OUTPUT
from typer_app.report.spot_checks import SpotCheck
from typer_app.report.trends import break_label
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.store.query import QueryResult
from typer_app.verdicts.entrants import entrants
from typer_app.verdicts.overtaken import current, measurement
from typer_app.verdicts.trends import TrendPoint, recent, trend

RECENT = 12
_IN_FEED = 50
_IN_TREND = 30
_IN_A_ROW = 3


def parts(
    source: Source, cache: Cache, name: str, url: str | None, today: datetime.date
) -> Iterator[CachedPages]:
    """Make the overview pages. They use the scorecards' summaries, so they come after those."""
    fields = entrants(source.scorings, source.settings.compare)
    weights, answers = source.settings.weights, []
    for field in fields:
        gates = [source.gate_statuses.of_version(scoring) for scoring in field.everyone]
        make = partial(ranking_pages.ranking_part, source, field)
        # Suspect references are found with runs that may not be ranked.
        scorings = [scoring for scoring in source.scorings if scoring.test_set == field.test_set]
        part = cache.part(make, scorings, field, gates, weights, "rivals")
        answers.append(part.summary)
        yield part
    everyone = [scoring for field in fields for scoring in field.everyone]
    make = partial(ranking_pages.across_part, source, fields, answers)
    across = cache.part(make, everyone, fields, answers, weights, "across").summary
    for system in source.systems:
        scorings = [scoring for scoring in source.scorings if scoring.system == system]
        checks = [check for check in source.spot_checks if check.system == system]
        lead = _lead(source, cache, scorings)
        besides = checks, lead, listing.state(source, scorings), "system"
        yield cache.part(
            partial(_system, source, system, scorings, checks, lead), scorings, *besides
        )
    everything = listing.lists(source, source.scorings, source.spot_checks)
    yield _home(source, cache, answers, across["sentence"], everything, today)
    archive = Page(addresses.ARCHIVE, message("Archive"))
    yield CachedPages(archive.render(source, "archive.html", **everything))
    guide = Page(addresses.GUIDE, message("How to read a scorecard"), is_searched=True)
    yield CachedPages(guide.render(source, "guide.html"))
    yield _feed(source, name, url, today)


def _home(
    source: Source,
    cache: Cache,
    answers: list[Values],
    across: str | None,
    everything: dict[str, QueryResult],
    today: datetime.date,
) -> CachedPages:
    measured = {scoring.system for scoring in source.scorings}
    only_checked = {
        check.system: check for check in source.spot_checks if check.system not in measured
    }
    files = Page(addresses.HOME, message("Overview"), is_searched=True).render(
        source,
        "home.html",
        today=today,
        across=across,
        answers=[answer for answer in answers if answer["systems"] > 1],
        latest=_latest(source, cache),
        only_checked=list(only_checked.values()),
        entries=[row for table in everything.values() for row in table.rows],
        **listing.lists(source, current(source.scorings), source.spot_checks, RECENT),
    )
    return CachedPages(files)


def _latest(source: Source, cache: Cache) -> dict[str, list[Values]]:
    """Choose the systems' cards by test set. One with no trend or gate repeats the ranking."""
    groups: dict[str, dict[str, list[Scoring]]] = defaultdict(lambda: defaultdict(list))
    for scoring in source.scorings:
        groups[scoring.test_set][scoring.system].append(scoring)
    cards = {}
    for test_set, by_system in sorted(groups.items()):
        every = [
            _card(source, cache, by_system[name]) for name in source.systems if name in by_system
        ]
        telling = [card for card in every if card["line"] or card["is_gated"]]
        if len(every) == 1 or (telling and len(every) <= _IN_A_ROW):
            cards[test_set] = every
        elif telling:
            cards[test_set] = telling
    return cards


def _card(source: Source, cache: Cache, scorings: list[Scoring]) -> Values:
    """Gather what the home page shows of one system on one test set."""
    points = _shown(source, trend(scorings, scorings[0].system), RECENT)
    run = latest.summary(source, cache, points[-1].scoring)
    others = _other_failures(source, scorings, points[-1].scoring)
    line = _average(source, points, "micro") if len(points) > 1 else []
    return {
        "run": run,
        "others": others,
        "is_gated": bool(others or run["gate"] or run["standing"].lapse_code or run["shipment"]),
        "line": line,
        "trend": line
        and charts.trend(chart_labels.RATES_BY_VERSION, line, source.locale, is_small=True),
    }


def _shown(source: Source, points: Sequence[TrendPoint], most: int) -> list[TrendPoint]:
    return recent(points, most, source.baselines.in_use(points[-1].scoring))


def _other_failures(source: Source, scorings: Sequence[Scoring], leading: Scoring) -> list[Values]:
    """Give another run of this version on this test set, if that holds the version back."""
    deciding = source.gate_statuses.of_version(leading)
    is_other = deciding.scoring != leading and deciding.scoring in scorings
    return [listing.run_row(source, deciding.scoring)] if is_other and deciding.culprit else []


def _feed(source: Source, name: str, url: str | None, today: datetime.date) -> CachedPages:
    """List each run once, on its newest revision."""
    tables = listing.lists(source, current(source.scorings), source.spot_checks)
    # A run keeps the id of its first revision, so that a reader replaces the entry that it has.
    firsts = {
        measurement(scoring): addresses.of_run(scoring)
        for scoring in sorted(source.scorings, key=lambda scoring: -scoring.revision)
    }
    ids = {scoring.scoring_id: firsts[measurement(scoring)] for scoring in source.scorings}
    entries = [row | {"id": ids[row["scoring_id"]]} for row in tables["runs"].rows]
    entries += [row | {"id": row["address"]} for row in tables["spot_checks"].rows]
    entries.sort(key=lambda row: row["date"], reverse=True)
    base = url.rstrip("/") + "/" if url else ""
    feed = rendered(
        source.templates,
        "feed.xml",
        entries=entries[:_IN_FEED],
        site_name=name,
        base=base,
        updated=entries[0]["date"] if entries else today,
        urn=lambda address: uuid.uuid5(uuid.NAMESPACE_URL, base + address).urn,
    )
    return CachedPages({"feed.xml": feed})


def _lead(source: Source, cache: Cache, scorings: list[Scoring]) -> Values | None:
    """Choose the run that a system's page opens with, and add the gate's word on its version."""
    if not scorings:
        return None
    leading = trend(scorings, scorings[0].system)[-1].scoring
    ruling = source.gate_statuses.of_version(leading)
    # The run that decides whether the version may ship is the one whose figures are quoted.
    quoted = leading if ruling.scoring.scoring_id in source.overtaken else ruling.scoring
    return latest.summary(source, cache, quoted) | {"standing": ruling, "gate": ruling.outcome}


def _system(
    source: Source,
    system: str,
    scorings: list[Scoring],
    checks: list[SpotCheck],
    lead: Values | None,
) -> CachedPages:
    main = trend(scorings, system)
    lines = [main] if main else []
    in_main = [point.scoring for point in main]
    for test_set in sorted({scoring.test_set for scoring in scorings}):
        points = trend(scorings, system, test_set)
        has_new_runs = any(point.scoring not in in_main for point in points)
        if has_new_runs and len(points) > 1:
            lines.append(points)
    if any(len(points) == len(main) for points in lines[1:]) and _changes_test_set(main):
        del lines[0]  # one test set has every version
    address = addresses.of_system(system)
    files = Page(address, system, is_searched=True).render(
        source,
        "system.html",
        latest=lead,
        trends=[
            _trend(source, _shown(source, points, _IN_TREND)) | {"versions": len(points)}
            for points in lines
        ],
        **listing.lists(source, current(scorings), checks),
    )
    badge = rendered(source.templates, "badge.svg", run=lead, check=checks and checks[-1])
    return CachedPages(files | {f"{address}/badge.svg": badge})


def _changes_test_set(points: Sequence[TrendPoint]) -> bool:
    return len({point.scoring.test_set for point in points}) > 1


def _trend(source: Source, points: Sequence[TrendPoint]) -> Values:
    scorings = [point.scoring for point in points]
    rates = listing.rates(source, scorings)
    lines: dict[str, list[PlottedRate]] = {}
    metric = _pooled_metric(source, points)["label"]
    if len(points) > 1:
        lines[chart_labels.pooled_trend(metric)] = _average(source, points, "micro")
    if len(points) > 1 and len(rates["languages"]) > 1:
        lines[chart_labels.average_trend(metric)] = _average(source, points, "macro")
        for tag, language in list(rates["languages"].items())[: charts.MOST_ROWS]:
            rows = [rates["grid"][scoring.scoring_id].get(tag, {}) for scoring in scorings]
            lines[language_and_metric(language)] = _estimates(
                points, rows, language["primary_metric"]
            )
    return rates | {
        "points": points,
        "test_sets": list(dict.fromkeys(scoring.test_set for scoring in scorings)),
        "charts": {
            title: charts.trend(title, line, source.locale) for title, line in lines.items()
        },
    }


def _average(source: Source, points: Sequence[TrendPoint], kind: str) -> list[PlottedRate]:
    totals = [source.summaries[point.scoring.scoring_id]["total"] for point in points]
    return _estimates(points, totals, f"{kind}_{_pooled_metric(source, points)['column']}")


def _pooled_metric(source: Source, points: Sequence[TrendPoint]) -> Values:
    """Take the latest version's metric for the whole line."""
    return dict(source.summaries[points[-1].scoring.scoring_id]["total"]["metric"])


def _estimates(points: Sequence[TrendPoint], rows: Sequence[Row], column: str) -> list[PlottedRate]:
    estimates = []
    for point, row in zip(points, rows, strict=True):
        has_output = row.get("has_output", True)
        figures = row if has_output else {}
        estimate = PlottedRate(
            point.scoring.version,
            figures.get(column),
            figures.get(f"{column}_low"),
            figures.get(f"{column}_high"),
            floor=row.get("floor") if row.get("primary_metric") == column else None,
            text="" if has_output else NO_OUTPUT,
            break_before=break_label(point),
            is_in_use=point.is_in_use,
            follows_gap=point.skipped_before > 0,
        )
        estimates.append(estimate)
    return estimates
