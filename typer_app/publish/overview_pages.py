"""The pages that span scorecards: home, the archive, the rankings and each system's trend."""

import datetime
from collections.abc import Iterator
from functools import partial

from typer_app.messages import message
from typer_app.publish import addresses, home_page, listing, ranking_pages, system_pages
from typer_app.publish.cache import Cache
from typer_app.publish.context import CachedPages, Source
from typer_app.publish.page import Page
from typer_app.verdicts.entrants import entrants


def parts(source: Source, cache: Cache, today: datetime.date) -> Iterator[CachedPages]:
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
        yield system_pages.part(source, cache, system)
    everything = listing.lists(source, source.scorings, source.spot_checks)
    yield home_page.part(source, cache, answers, across["sentence"], everything, today)
    archive = Page(addresses.ARCHIVE, message("Archive"))
    yield CachedPages(archive.render(source, "archive.html", **everything))
    guide = Page(addresses.GUIDE, message("How to read a scorecard"), is_searched=True)
    yield CachedPages(guide.render(source, "guide.html"))
