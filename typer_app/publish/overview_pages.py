"""The pages that span scorecards: home, the archive, each system's trend, the feed and badges."""

import datetime
import uuid
from collections.abc import Sequence

from typer_app.publish import addresses, charts, listing
from typer_app.publish.charts import Estimate
from typer_app.publish.page import Page, language_label, rendered
from typer_app.publish.source import Part, Source
from typer_app.store import Row
from typer_app.verdicts.trends import TrendPoint, trend

RECENT = 12
_IN_FEED = 50
_IN_TREND = 30


def site_wide(source: Source, name: str, url: str | None, today: datetime.date) -> Part:
    everything = listing.lists(source, source.scorings, source.spot_checks)
    files = Page(addresses.HOME, "Overview", is_searched=True).render(
        source.templates,
        "home.html",
        today=today,
        latest=[_latest(source, system) for system in source.systems],
        all_runs=everything["runs"].rows,
        all_checks=everything["spot_checks"].rows,
        **listing.lists(source, source.scorings, source.spot_checks, RECENT),
    )
    files |= Page(addresses.ARCHIVE, "Archive").render(
        source.templates, "archive.html", **everything
    )
    guide = Page(addresses.GUIDE, "How to read a scorecard", is_searched=True)
    files |= guide.render(source.templates, "guide.html")
    entries = [row for table in everything.values() for row in table.rows]
    entries.sort(key=lambda row: row["date"], reverse=True)
    base = url.rstrip("/") + "/" if url else ""
    files["feed.xml"] = rendered(
        source.templates,
        "feed.xml",
        entries=entries[:_IN_FEED],
        site_name=name,
        base=base,
        updated=entries[0]["date"] if entries else today,
        urn=lambda address: uuid.uuid5(uuid.NAMESPACE_URL, base + address).urn,
    )
    return Part(files)


def _latest(source: Source, system: str) -> Row:
    points = trend(source.scorings, system)[-RECENT:]
    line = _average(source, points, "micro") if len(points) > 1 else []
    return {
        "system": system,
        "run": listing.version_row(source, points[-1].scoring) if points else None,
        "check": next((each for each in source.spot_checks[::-1] if each.system == system), None),
        "line": line,
        "trend": line and charts.trend("Error rate by version", line, is_small=True),
    }


def system_part(source: Source, system: str) -> Part:
    own = [each for each in source.scorings if each.system == system]
    checks = [each for each in source.spot_checks if each.system == system]
    main = trend(own, system)
    lines = [main] * bool(main)
    for test_set in sorted({each.test_set for each in own}):
        points = trend(own, system, test_set)
        is_new = {p.scoring.scoring_id for p in points} - {p.scoring.scoring_id for p in main}
        lines += [points] * bool(is_new and len(points) > 1)
    latest = listing.version_row(source, main[-1].scoring) if main else None
    address = addresses.of_system(system)
    files = Page(address, system, is_searched=True).render(
        source.templates,
        "system.html",
        latest=latest,
        trends=[
            _trend(source, points[-_IN_TREND:]) | {"versions": len(points)} for points in lines
        ],
        **listing.lists(source, own, checks),
    )
    badge = rendered(source.templates, "badge.svg", run=latest, check=checks and checks[-1])
    return Part(files | {f"{address}/badge.svg": badge})


def _trend(source: Source, points: Sequence[TrendPoint]) -> Row:
    scorings = [point.scoring for point in points]
    rates = listing.rates(source, scorings)
    lines = {}
    if len(points) > 1:
        lines["All words pooled"] = _average(source, points, "micro")
    if len(points) > 1 and len(rates["languages"]) > 1:
        lines["Language average"] = _average(source, points, "macro")
        for tag, language in list(rates["languages"].items())[: charts.MOST_ROWS]:
            rows = [rates["grid"][each.scoring_id].get(tag, {}) for each in scorings]
            lines[language_label(language)] = _estimates(points, rows, language["primary_metric"])
    return rates | {
        "points": points,
        "test_sets": list(dict.fromkeys(each.test_set for each in scorings)),
        "charts": {title: charts.trend(title, line) for title, line in lines.items()},
    }


def _average(source: Source, points: Sequence[TrendPoint], kind: str) -> list[Estimate]:
    totals = [source.summaries[point.scoring.scoring_id]["total"] for point in points]
    return _estimates(points, totals, f"{kind}_{totals[-1]['primary_metric'] or 'wer'}")


def _estimates(points: Sequence[TrendPoint], rows: Sequence[Row], column: str) -> list[Estimate]:
    return [
        Estimate(
            point.scoring.version,
            row.get(column),
            row.get(f"{column}_low"),
            row.get(f"{column}_high"),
            floor=row.get("floor") if row.get("primary_metric") == column else None,
            break_before=point.break_before,
        )
        for point, row in zip(points, rows, strict=True)
    ]
