"""Every generated file of a site."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from typer_app.publish import addresses, queries, rival_pages
from typer_app.publish.cache import Cache
from typer_app.publish.overview_pages import Overview
from typer_app.publish.page import Page
from typer_app.publish.scorecard_pages import Version, scorecard_part, version_part
from typer_app.publish.source import Part, Source
from typer_app.store.catalog import Scoring
from typer_app.verdicts.spot_checks import SpotCheck


def parts(
    source: Source,
    cache: Cache,
    notes: dict[str, Markup],
    site: tuple[str, str | None],
    today: datetime.date,
) -> Iterator[Part]:
    """`notes` are by system@version; `site` is its name and its address on the web."""
    summaries = {}
    for scoring in source.scorings:
        read = [scoring, source.dated_baseline(scoring), *_same_version(source, scoring)]
        part = cache.part(partial(scorecard_part, source, scoring), read, "dated")
        summaries[scoring.scoring_id] = part.summary
        yield part
    overview = Overview(source, summaries)
    yield from _versions(overview, cache, notes)
    for test_set in sorted({each.test_set for each in source.scorings}):
        entrants = rival_pages.entrants(source, test_set)
        yield cache.part(partial(rival_pages.rivals_part, overview, entrants), entrants, "rivals")
    for name in overview.systems:
        own = [each for each in source.scorings if each.system == name]
        checks = [row for row in overview.spot_checks if row["system"] == name]
        yield cache.part(partial(_system, overview, name), own, checks, "system")
    for check in source.spot_checks:
        yield _spot_check(source, check)
    guide = Page(addresses.GUIDE, "How to read a scorecard", is_searched=True)
    yield Part(guide.render(source.templates, "guide.html"))
    yield Part(overview.home(today) | overview.archive() | overview.feed(*site, today))


def _system(overview: Overview, name: str) -> Part:
    return Part(overview.system(name))


def _same_version(source: Source, scoring: Scoring) -> list[Scoring]:
    """Other normalizers, the other language mode and earlier dates all show on a scorecard."""
    return [each for each in source.scorings if each.run == scoring.run]


def _versions(overview: Overview, cache: Cache, notes: dict[str, Markup]) -> Iterator[Part]:
    source = overview.source
    leading: dict[tuple[str, str], Scoring | None] = {
        (name, point.scoring.version): point.scoring
        for name, points in overview.systems.items()
        for point in points
    }
    for row in overview.spot_checks:
        leading.setdefault((row["system"], row["version"]), None)
    for (system, version), scoring in leading.items():
        runs, checks = (
            [row for row in rows if (row["system"], row["version"]) == (system, version)]
            for rows in (overview.runs, overview.spot_checks)
        )
        note = notes.get(f"{system}@{version}")
        if scoring is None:
            address = addresses.of_version(system, version)
            page = Page(address, f"{system} {version}", is_searched=True)
            table = queries.SPOT_CHECKS.holding(checks, checks=[r["spot_check_id"] for r in checks])
            yield Part(
                page.render(source.templates, "unmeasured.html", spot_checks=table, note=note)
            )
            continue
        own = Version(source.baseline(scoring), runs, checks, note)
        read = [scoring, own.baseline, *_same_version(source, scoring)]
        yield cache.part(partial(version_part, source, scoring, own), read, checks, note, "version")


def _spot_check(source: Source, check: SpotCheck) -> Part:
    misses = [] if source.is_private else check.misses[: queries.SPOT_MISSES.limit]
    if source.is_private:
        check = replace(check, misses=[], calls_to_measure=[])
    title = f"Spot check of {check.system} {check.version}, {check.date}"
    files = Page(addresses.of_spot_check(check), title, check.notice).render(
        source.templates,
        "spot_check.html",
        site=source,
        check=check,
        types=queries.SPOT_TYPES.holding(check.types, check=check.spot_check_id),
        misses=queries.SPOT_MISSES.holding(misses, check=check.spot_check_id),
    )
    calls = {miss["call"] for miss in misses if miss["nearest"]}
    return Part(files, [(check.spot_check_id, number) for number in range(len(calls))])
