"""What every page is made from, and what making one yields."""

from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

import jinja2

from typer_app.messages import Locale
from typer_app.publish import addresses, site_search
from typer_app.publish.masking import Mask, MaskedStore
from typer_app.publish.remembering import RememberingStore
from typer_app.publish.tally import Tally
from typer_app.report.spot_checks import SpotCheck, spot_checks
from typer_app.settings import Settings
from typer_app.store import Store, catalog, decisions
from typer_app.store.catalog import Scoring
from typer_app.text.warning_record import TextWarning
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.overtaken import Overtaken, overtaken

Values = dict[str, Any]  # for a template, or to be cached as JSON


@dataclass
class CachedPages:
    """A share of the site that is made, and cached, as a whole."""

    files: dict[str, str] = field(default_factory=dict)
    quoted: list[tuple[int, int]] = field(default_factory=list)  # runs and positions
    summary: Values = field(default_factory=dict)  # what the overview pages show of a scoring
    tally: Tally = field(default_factory=dict)  # of the files, which the cache does not give back


@dataclass(frozen=True)
class Source:
    """What every page is made from. A template knows it as `site`."""

    store: Store
    mask: Mask  # which every row of the store has been through
    settings: Settings
    locale: Locale  # the language of the pages
    templates: jinja2.Environment
    scorings: list[Scoring]
    spot_checks: list[SpotCheck]
    gate_statuses: GateStatuses
    places: dict[int, str]  # each scoring's address
    overtaken: dict[int, Overtaken]  # the scorings whose test set has been revised since
    boosts: dict[str, float]  # the weight of an address in search
    summaries: dict[int, Values] = field(default_factory=dict)  # filled as scorecards are made

    @classmethod
    def read(
        cls, store: Store, settings: Settings, locale: Locale, templates: jinja2.Environment
    ) -> Self:
        # A site that quotes nothing is spared the search through every transcript.
        mask = Mask() if settings.site.transcripts == "none" else Mask.of(store)
        has_more_locales = len(settings.site.locales) > 1
        store = RememberingStore(store, mask) if has_more_locales else MaskedStore(store, mask)
        scorings = [_with_masked_warnings(scoring, mask) for scoring in catalog.scorings(store)]
        gate_statuses = GateStatuses(store, scorings)
        places = addresses.of_scorings(scorings)
        checks = spot_checks(store)
        revised = overtaken(scorings, decisions.latest_revisions(store))
        return cls(
            store,
            mask,
            settings,
            locale,
            templates,
            scorings,
            checks,
            gate_statuses,
            places,
            revised,
            site_search.boosts(scorings, places),
        )

    @property
    def baselines(self) -> Baselines:
        return Baselines(self.scorings, self.gate_statuses)

    @property
    def is_private(self) -> bool:
        return self.settings.site.transcripts == "none"

    @property
    def systems(self) -> list[str]:
        names = {scoring.system for scoring in self.scorings}
        names |= {check.system for check in self.spot_checks}
        return sorted(names, key=lambda name: (name.casefold(), name))


def _with_masked_warnings(scoring: Scoring, mask: Mask) -> Scoring:
    """Mask the examples of the warnings, which are stored as JSON and not as columns."""
    warnings = [cast(TextWarning, mask.apply(dict(warning))) for warning in scoring.text_warnings]
    return replace(scoring, text_warnings=warnings)
