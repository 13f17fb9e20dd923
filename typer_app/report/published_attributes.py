"""Which attributes a site breaks its figures down by."""

from collections.abc import Iterable
from dataclasses import dataclass

from typer_app.messages import plural
from typer_app.report.breakdowns import Breakdown
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Section
from typer_app.settings import Settings
from typer_app.store import Row, Store
from typer_app.store.queries import groups
from typer_app.store.queries.groups import CROSS, DURATION

FEWEST_SPEAKERS = 3  # behind a row, where transcripts are private


@dataclass(frozen=True)
class Breakdowns:
    """The breakdowns that a site may publish for one scoring."""

    shown: list[str]
    withheld: list[str]  # site.breakdowns does not list these
    fewest: int  # speakers that a row needs
    figures: Breakdown
    # The whole sample's groups. Numeric attributes are passed over: many are another tool's count
    # of these errors.
    named_groups: list[Row]

    def section(self, language: str | None = None) -> Section | None:
        """Give the section for a language's page or the whole sample's, with what it leaves out."""
        notes = []
        if self.withheld and not language:
            notes.append(
                plural(
                    "Kept private: {count} attribute.",
                    "Kept private: {count} attributes.",
                    len(self.withheld),
                )
            )
        if self.fewest > 1 and self.shown:
            notes.append(
                plural(
                    "Rows with fewer than {count} speaker are left out.",
                    "Rows with fewer than {count} speakers are left out.",
                    self.fewest,
                )
            )
        return self.figures.section(language, *notes)


def breakdowns(store: Store, card: Scorecard, settings: Settings) -> Breakdowns:
    """Break the figures down by duration and by what site.breakdowns lists, and by nothing else.

    No rule can tell a column of accents from one of names, so the publisher says which is which.
    """
    listed, edges = settings.site.breakdowns, settings.scoring.duration_buckets
    dimensions = groups.dimensions(store, card.scoring.scoring_id, edges)
    allowed = {DURATION, *attributes_in(listed)}
    withheld = [dimension.name for dimension in dimensions if dimension.name not in allowed]
    shown = [
        dimension for dimension in dimensions if dimension.name in allowed and dimension.groups > 1
    ]
    names = [dimension.name for dimension in shown]
    crossed = [name for name in listed if CROSS in name and attributes_in([name]) <= set(names)]
    fewest = FEWEST_SPEAKERS if settings.site.transcripts == "none" else 1
    figures = Breakdown.read(store, card, list(dict.fromkeys(names + crossed)), edges, fewest)
    named = [
        row
        for dimension in shown
        if not dimension.is_numeric
        for row in figures.rates_of(dimension.name)
    ]
    return Breakdowns(names, withheld, fewest, figures, named)


def attributes_in(listed: Iterable[str]) -> set[str]:
    """Return the attributes that site.breakdowns names, alone or crossed as "accent × channel"."""
    return {name for entry in listed for name in entry.split(CROSS)}
