"""What every page is made from, and what making one yields."""

from dataclasses import dataclass, field
from typing import Any, Self

import jinja2

from typer_app.publish import addresses
from typer_app.report.spot_checks import SpotCheck, spot_checks
from typer_app.settings import Settings
from typer_app.store import Store, catalog
from typer_app.store.catalog import Scoring
from typer_app.verdicts.standing import Standings

Values = dict[str, Any]  # for a template, or to be cached as JSON


@dataclass
class Part:
    """A share of the site that is made, and cached, as a whole."""

    files: dict[str, str] = field(default_factory=dict)
    quoted: list[tuple[int, int]] = field(default_factory=list)  # runs and positions
    summary: Values = field(default_factory=dict)  # what the overview pages show of a scoring


@dataclass(frozen=True)
class Source:
    store: Store
    settings: Settings
    templates: jinja2.Environment
    scorings: list[Scoring]
    spot_checks: list[SpotCheck]
    standings: Standings
    places: dict[int, str]  # each scoring's address
    summaries: dict[int, Values] = field(default_factory=dict)  # filled as scorecards are made

    @classmethod
    def read(cls, store: Store, settings: Settings, templates: jinja2.Environment) -> Self:
        scorings = catalog.scorings(store)
        standings = Standings(store, scorings)
        places = addresses.of_scorings(scorings)
        return cls(store, settings, templates, scorings, spot_checks(store), standings, places)

    @property
    def is_private(self) -> bool:
        return self.settings.site.transcripts == "none"

    @property
    def systems(self) -> list[str]:
        names = {each.system for each in self.scorings} | {c.system for c in self.spot_checks}
        return sorted(names, key=lambda name: (name.casefold(), name))
