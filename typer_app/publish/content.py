"""Every generated file of a site."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

from markupsafe import Markup

from typer_app.publish import addresses, listing
from typer_app.publish.cache import Cache
from typer_app.publish.page import Page
from typer_app.publish.scorecard_pages import ScorecardPages
from typer_app.publish.source import Part, Source
from typer_app.report.spot_checks import SpotCheck
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.verdicts import baselines
from typer_app.verdicts.trends import trend

# One thread renders templates while the others wait for DuckDB and the chart renderer.
_THREADS = 3


def parts(source: Source, kept: Cache, notes: dict[str, Markup]) -> Iterator[Part]:
    """Each version's pages. `notes` are by system@version."""
    versions: dict[tuple[str, str], Scoring | None] = {
        (check.system, check.version): None for check in source.spot_checks
    }
    for system in source.systems:
        versions |= {(system, p.scoring.version): p.scoring for p in trend(source.scorings, system)}

    def of_version(name: tuple[str, str]) -> list[Part]:
        with closing(source.store.connection.cursor()) as cursor:
            cursor.execute("set enable_progress_bar = false")
            own = replace(source, store=Store(cursor))
            return list(_version(own, kept, name, versions[name], notes.get("@".join(name))))

    with ThreadPoolExecutor(_THREADS) as pool:
        try:
            for made in pool.map(of_version, versions):
                yield from made
        finally:
            pool.shutdown(cancel_futures=True)


def _version(
    source: Source, kept: Cache, name: tuple[str, str], leading: Scoring | None, note: Markup | None
) -> Iterator[Part]:
    # Other normalizers, the other language mode and earlier dates all show on a scorecard.
    own = [each for each in source.scorings if (each.system, each.version) == name]
    checks = [each for each in source.spot_checks if (each.system, each.version) == name]

    @cache
    def pages(at: int) -> ScorecardPages:
        return ScorecardPages(source, own[at])

    def dated(at: int) -> Part:
        return pages(at).dated()

    for at, scoring in enumerate(own):
        read = [baselines.dated_baseline(source.scorings, scoring), *own]
        part = kept.part(partial(dated, at), read, at, source.standings.of(scoring))
        source.summaries[scoring.scoring_id] = part.summary
        yield part
    more = {"note": note, **listing.lists(source, own, checks)}
    if leading is None:
        page = Page(addresses.of_version(*name), " ".join(name), is_searched=True)
        yield Part(page.render(source.templates, "unmeasured.html", **more))
    else:
        read, at = [leading, baselines.baseline(source.scorings, leading), *own], own.index(leading)
        besides = source.standings.of_version(leading), source.settings.weights, "version"
        yield kept.part(lambda: pages(at).version(**more), read, checks, note, *besides)
    yield from (_spot_check(source, check) for check in checks)


def _spot_check(source: Source, check: SpotCheck) -> Part:
    title = f"Spot check of {check.system} {check.version}, {check.date}"
    page = Page(addresses.of_spot_check(check), title, check.notice, is_searched=True)
    files = page.render(source.templates, "spot_check.html", site=source, check=check)
    misses = [] if source.is_private else check.miss_table.rows
    calls = {miss["call"] for miss in misses if miss["nearest"]}
    return Part(files, [(check.spot_check_id, number) for number in range(len(calls))])
