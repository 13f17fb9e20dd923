"""The briefs that the site offers. Each reuses the figures of the page that links to it."""

from collections.abc import Callable

from typer_app.publish.brief_page import as_html
from typer_app.publish.context import Source
from typer_app.publish.page import Page
from typer_app.report.brief import Brief
from typer_app.report.brief_of_ranking import of_ranking
from typer_app.report.brief_of_version import of_version
from typer_app.report.ranking import Ranking
from typer_app.report.scorecard import Scorecard
from typer_app.store.catalog import Scoring
from typer_app.verdicts.compare import Comparison


def add_for_test_set(page: Page, source: Source, ranking: Ranking) -> None:
    _add(page, source, of_ranking(source.store, ranking))


def add_for_version(
    page: Page, source: Source, card: Scorecard, against: Callable[[Scoring], Comparison]
) -> None:
    """Add the version's brief. `against` compares it with a baseline."""

    def change() -> Comparison | None:
        baseline = source.baselines.of(card.scoring)
        return against(baseline) if baseline else None

    ruling, breakdowns = (
        source.gate_statuses.of_version(card.scoring),
        source.settings.site.breakdowns,
    )
    _add(page, source, of_version(source.store, ruling, change, lambda: card, breakdowns))


def _add(page: Page, source: Source, brief: Brief) -> None:
    page.files[f"{page.address}/brief.html"] = as_html(brief, source.locale)
