"""The home page: may it ship, which is best, which is fastest, and the latest versions."""

import datetime
from collections import defaultdict

from typer_app.messages import message
from typer_app.publish import addresses, charts, latest, listing, system_pages
from typer_app.publish.cache import Cache
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.report import chart_labels
from typer_app.store.catalog import Scoring
from typer_app.store.query import QueryResult
from typer_app.verdicts.overtaken import current
from typer_app.verdicts.trends import trend

RECENT = 12
_IN_A_ROW = 3
_LOUDEST_FIRST = ("fail", "undecided", None, "pass")  # None is a decision that has lapsed


def part(
    source: Source,
    cache: Cache,
    answers: list[Values],
    across: str | None,
    everything: dict[str, QueryResult],
    today: datetime.date,
) -> CachedPages:
    """Make the home page. `answers` are the summaries of the test sets' pages."""
    measured = {scoring.system for scoring in source.scorings}
    only_checked = {
        check.system: check for check in source.spot_checks if check.system not in measured
    }
    files = Page(addresses.HOME, message("Overview"), is_searched=True).render(
        source,
        "home.html",
        today=today,
        across=across,
        releases=_releases(source),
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
    points = system_pages.shown(source, trend(scorings, scorings[0].system), RECENT)
    run = latest.summary(source, cache, points[-1].scoring)
    others = _other_failures(source, points[-1].scoring)
    line = system_pages.average(source, points, "micro") if len(points) > 1 else []
    return {
        "run": run,
        "others": others,
        "is_gated": bool(others or run["gate"] or run["standing"].lapse_code or run["shipment"]),
        "line": line,
        "trend": line
        and charts.trend(chart_labels.RATES_BY_VERSION, line, source.locale, is_small=True),
    }


def _releases(source: Source) -> list[Values]:
    """Give the gate's word on each system's latest version, the worst first."""
    releases: list[Values] = []
    for system in source.systems:
        if points := trend(source.scorings, system):
            status = source.gate_statuses.of_version(points[-1].scoring)
            releases.append(
                {
                    "status": status,
                    "is_judged": bool(status.outcome or status.lapse_code),
                    "shipment": source.gate_statuses.in_use(system),
                }
            )
    return sorted(releases, key=lambda release: _LOUDEST_FIRST.index(release["status"].outcome))


def _other_failures(source: Source, leading: Scoring) -> list[Values]:
    """Give another run of this version, if that holds the version back."""
    deciding = source.gate_statuses.of_version(leading)
    is_other = deciding.scoring != leading
    return [listing.run_row(source, deciding.scoring)] if is_other and deciding.culprit else []
