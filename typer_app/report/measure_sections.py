"""The sections that show one measure each, in the order of the scorecard."""

from collections.abc import Callable

from typer_app.report.attribution import attribution_section
from typer_app.report.code_switching import switch_section
from typer_app.report.formatting import formatting_section
from typer_app.report.section import Section, present
from typer_app.store import Store
from typer_app.store.catalog import Scoring

# Each gives None where the scoring lacks its measure. None of them quotes a transcript.
_SECTIONS: tuple[Callable[[Store, Scoring], Section | None], ...] = (
    attribution_section,
    formatting_section,
    switch_section,
)


def measure_sections(store: Store, scoring: Scoring) -> list[Section]:
    """List the sections of the measures that this scoring has."""
    return present(section(store, scoring) for section in _SECTIONS)
