"""The pages that span scorecards: home, the archive, each system's trend, the feed and badges."""

import datetime
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from typer_app.publish import addresses, charts, latest, listing, ranking_pages
from typer_app.publish.cache import Cache
from typer_app.publish.charts import PlottedRate
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.publish.templating import rendered
from typer_app.report.languages import NO_OUTPUT
from typer_app.report.spot_checks import SpotCheck
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.store.query import QueryResult
from typer_app.verdicts.entrants import entrants
from typer_app.verdicts.overtaken import current, measurement
from typer_app.verdicts.trends import TrendPoint, recent, trend
from typer_app.wording import language_label

RECENT = 12
_IN_FEED = 50
_IN_TREND = 30
_IN_A_ROW = 3


def parts(
    source: Source, kept: Cache, name: str, url: str | None, today: datetime.date
) -> Iterator[CachedPages]:
    """They use the scorecards' summaries, so they are made after them."""
    fields = entrants(source.scorings, source.settings.compare)
    weights, answers = source.settings.weights, []
    for each in fields:
        gates = [source.standings.of_version(scoring) for scoring in each.everyone]
        make = partial(ranking_pages.ranking_part, source, each)
        # Suspect references are found with runs that may not be ranked.
        own = [scoring for scoring in source.scorings if scoring.test_set == each.test_set]
        part = kept.part(make, own, each, gates, weights, "rivals")
        answers.append(part.summary)
        yield part
    everyone = [scoring for each in fields for scoring in each.everyone]
    make = partial(ranking_pages.across_part, source, fields, answers)
    across = kept.part(make, everyone, fields, answers, weights, "across").summary
    for system in source.systems:
        own = [each for each in source.scorings if each.system == system]
        checks = [each for each in source.spot_checks if each.system == system]
        lead = _lead(source, kept, own)
        besides = checks, lead, listing.state(source, own), "system"
        yield kept.part(partial(_system, source, system, own, checks, lead), own, *besides)
    everything = listing.lists(source, source.scorings, source.spot_checks)
    yield _home(source, kept, answers, across["sentence"], everything, today)
    archive = Page(addresses.ARCHIVE, "Archive")
    yield CachedPages(archive.render(source, "archive.html", **everything))
    guide = Page(addresses.GUIDE, "How to read a scorecard", is_searched=True)
    yield CachedPages(guide.render(source, "guide.html"))
    yield _feed(source, name, url, today)


def _home(
    source: Source,
    kept: Cache,
    answers: list[Values],
    across: str | None,
    everything: dict[str, QueryResult],
    today: datetime.date,
) -> CachedPages:
    measured = {each.system for each in source.scorings}
    only_checked = {each.system: each for each in source.spot_checks if each.system not in measured}
    files = Page(addresses.HOME, "Overview", is_searched=True).render(
        source,
        "home.html",
        today=today,
        across=across,
        answers=[each for each in answers if each["systems"] > 1],
        latest=_latest(source, kept),
        only_checked=list(only_checked.values()),
        entries=[row for table in everything.values() for row in table.rows],
        **listing.lists(source, current(source.scorings), source.spot_checks, RECENT),
    )
    return CachedPages(files)


def _latest(source: Source, kept: Cache) -> dict[str, list[Values]]:
    """By test set, the systems' cards. One with no trend and no gate only repeats the ranking."""
    groups: dict[str, dict[str, list[Scoring]]] = defaultdict(lambda: defaultdict(list))
    for each in source.scorings:
        groups[each.test_set][each.system].append(each)
    cards = {}
    for test_set, by_system in sorted(groups.items()):
        every = [
            _card(source, kept, by_system[name]) for name in source.systems if name in by_system
        ]
        telling = [each for each in every if each["line"] or each["is_gated"]]
        if len(every) == 1 or (telling and len(every) <= _IN_A_ROW):
            cards[test_set] = every
        elif telling:
            cards[test_set] = telling
    return cards


def _card(source: Source, kept: Cache, own: list[Scoring]) -> Values:
    """One system on one test set."""
    points = _shown(source, trend(own, own[0].system), RECENT)
    run = latest.summary(source, kept, points[-1].scoring)
    others = _other_failures(source, own, points[-1].scoring)
    line = _average(source, points, "micro") if len(points) > 1 else []
    return {
        "run": run,
        "others": others,
        "is_gated": bool(others or run["gate"] or run["standing"].lapse or run["shipment"]),
        "line": line,
        "trend": line and charts.trend("Error rate by version", line, is_small=True),
    }


def _shown(source: Source, points: Sequence[TrendPoint], most: int) -> list[TrendPoint]:
    return recent(points, most, source.baselines.in_use(points[-1].scoring))


def _other_failures(source: Source, own: Sequence[Scoring], leading: Scoring) -> list[Values]:
    """Another run of this version on this test set, if it is what holds the version back."""
    deciding = source.standings.of_version(leading)
    is_other = deciding.scoring != leading and deciding.scoring in own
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


def _lead(source: Source, kept: Cache, own: list[Scoring]) -> Values | None:
    """Choose the run that a system's page opens with, and add the gate's word on its version."""
    if not own:
        return None
    leading = trend(own, own[0].system)[-1].scoring
    ruling = source.standings.of_version(leading)
    # The run that decides whether the version may ship is the one whose figures are quoted.
    quoted = leading if ruling.scoring.scoring_id in source.overtaken else ruling.scoring
    return latest.summary(source, kept, quoted) | {"standing": ruling, "gate": ruling.outcome}


def _system(
    source: Source, system: str, own: list[Scoring], checks: list[SpotCheck], lead: Values | None
) -> CachedPages:
    main = trend(own, system)
    lines = [main] * bool(main)
    for test_set in sorted({each.test_set for each in own}):
        points = trend(own, system, test_set)
        is_new = {p.scoring.scoring_id for p in points} - {p.scoring.scoring_id for p in main}
        lines += [points] * bool(is_new and len(points) > 1)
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
        **listing.lists(source, current(own), checks),
    )
    badge = rendered(source.templates, "badge.svg", run=lead, check=checks and checks[-1])
    return CachedPages(files | {f"{address}/badge.svg": badge})


def _changes_test_set(points: Sequence[TrendPoint]) -> bool:
    return len({point.scoring.test_set for point in points}) > 1


def _trend(source: Source, points: Sequence[TrendPoint]) -> Values:
    scorings = [point.scoring for point in points]
    rates = listing.rates(source, scorings)
    lines = {}
    metric = _pooled_metric(source, points)["label"]
    if len(points) > 1:
        lines[f"All words pooled, {metric}"] = _average(source, points, "micro")
    if len(points) > 1 and len(rates["languages"]) > 1:
        lines[f"Language average, {metric}"] = _average(source, points, "macro")
        for tag, language in list(rates["languages"].items())[: charts.MOST_ROWS]:
            rows = [rates["grid"][each.scoring_id].get(tag, {}) for each in scorings]
            lines[language_label(language)] = _estimates(points, rows, language["primary_metric"])
    return rates | {
        "points": points,
        "test_sets": list(dict.fromkeys(each.test_set for each in scorings)),
        "charts": {title: charts.trend(title, line) for title, line in lines.items()},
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
            break_before=point.break_before,
            is_in_use=point.is_in_use,
            follows_gap=point.skipped_before > 0,
        )
        estimates.append(estimate)
    return estimates
