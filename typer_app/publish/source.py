"""What every page is made from, and what making one yields."""

from dataclasses import dataclass, field
from typing import Self

import jinja2

from typer_app.publish import addresses
from typer_app.report.spot_checks import SpotCheck, spot_checks
from typer_app.settings import Settings
from typer_app.store import Row, Store, catalog
from typer_app.store.catalog import Scoring
from typer_app.verdicts import baselines
from typer_app.verdicts.gate import WORST_FIRST


@dataclass
class Part:
    """A share of the site that is made, and cached, as a whole."""

    files: dict[str, str] = field(default_factory=dict)
    quoted: list[tuple[int, int]] = field(default_factory=list)  # runs and positions
    summary: Row = field(default_factory=dict)  # what the overview pages show of a scoring


@dataclass(frozen=True)
class Source:
    store: Store
    settings: Settings
    templates: jinja2.Environment
    scorings: list[Scoring]
    spot_checks: list[SpotCheck]
    gates: dict[int, str]  # the last outcome, by run
    places: dict[int, str]  # each scoring's address
    summaries: dict[int, Row] = field(default_factory=dict)  # filled as scorecards are made

    @classmethod
    def read(cls, store: Store, settings: Settings, templates: jinja2.Environment) -> Self:
        scorings = catalog.scorings(store)
        outcomes = store.rows("select run_id, outcome from gate_decisions order by decision_id")
        gates = {row["run_id"]: row["outcome"] for row in outcomes}
        places = addresses.of_scorings(scorings)
        return cls(store, settings, templates, scorings, spot_checks(store), gates, places)

    @property
    def is_private(self) -> bool:
        return self.settings.site.transcripts == "none"

    @property
    def systems(self) -> list[str]:
        names = {each.system for each in self.scorings} | {c.system for c in self.spot_checks}
        return sorted(names, key=lambda name: (name.casefold(), name))

    def deciding(self, leading: Scoring) -> Scoring:
        """The run that says whether a version may ship. Of the last runs gated on each test set
        and in each language mode it is the worst, so that a pass cannot hide a failure."""
        last = {
            (each.test_set, each.language_mode): each
            for each in self.scorings
            if each.is_primary
            and each.run_id in self.gates
            and (each.run, each.custom_vocabulary) == (leading.run, leading.custom_vocabulary)
        }
        return min(
            last.values(),
            key=lambda each: (WORST_FIRST.index(self.gates[each.run_id]), each is not leading),
            default=leading,
        )

    def baseline(self, scoring: Scoring) -> Scoring | None:
        return baselines.baseline(self.scorings, scoring)

    def dated_baseline(self, scoring: Scoring) -> Scoring | None:
        return baselines.dated_baseline(self.scorings, scoring)
