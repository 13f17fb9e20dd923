"""What `brief` gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from typer_app.errors import ScorecardError
from typer_app.messages import Locale
from typer_app.publish.brief_page import as_html
from typer_app.publish.html_text import plain
from typer_app.report.brief import Brief, Kind, Lead


@dataclass(frozen=True)
class BriefResult:
    """A result on one page, for people who did not run the test."""

    path: Path | None
    """The file that was written, if one was named."""
    kind: Kind
    """`ranking`, `comparison`, `gate`, `scorecard` or `spot_check`."""
    leads_with: Lead
    """What the claim is about: `elements`, `error_rate` or `gate`."""
    verdict: str | None
    """The verdict on two systems or the gate's outcome, where the claim is one of those."""
    claim: str
    """The words that the page opens with, in its locale."""
    notice: str | None
    """The test set's notice."""
    locale: str
    """The tag of the page's language."""
    html: str = field(repr=False)

    @classmethod
    def of(cls, brief: Brief, locale: Locale, path: Path | None) -> Self:
        """Render the brief, and write it if there is a path."""
        html = as_html(brief, locale)
        if path:
            _write(path, html)
        return cls(
            path=path,
            kind=brief.kind,
            leads_with=brief.leads_with,
            verdict=brief.verdict,
            claim=plain(brief.claim, locale),
            notice=brief.notice,
            locale=locale.tag,
            html=html,
        )


def _write(path: Path, html: str) -> None:
    # This also keeps a slip of the hand from overwriting transcripts or the store.
    if path.suffix.lower() not in (".html", ".htm"):
        remedy = "End the name in .html. For a PDF, print that file from a browser."
        raise ScorecardError("A brief is an HTML file.", remedy, path=path)
    try:
        path.write_text(html, "utf-8")
    except OSError as error:
        cause = f"The brief cannot be written: {error.strerror}."
        raise ScorecardError(cause, "Name a file in a folder that exists.", path=path) from None
