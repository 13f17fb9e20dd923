"""Systems with known errors, and the pages that rank them."""

import html
import re

from support import run_of, speakers

from typer_app.messages import ENGLISH
from typer_app.publish import ranking_pages
from typer_app.publish.context import Source
from typer_app.publish.templating import Overrides, environment
from typer_app.verdicts.entrants import entrants

BASE = [4, 6, 5, 7, 3, 5, 6, 4]  # errors of eight speakers in 100 words each: 5%


def plus(points, wobble=0):
    """`wobble` moves errors between speakers and leaves their sum as it is."""
    return [errors + points + wobble * (-1) ** at for at, errors in enumerate(BASE)]


def rows_of(errors_by_language):
    """None stands for an utterance that the system did not transcribe."""
    rows = []
    for language, errors in errors_by_language.items():
        made = speakers([count or 0 for count in errors], language=language)
        rows += [
            row | {"hypothesis": None} if count is None else row
            for row, count in zip(made, errors, strict=True)
        ]
    return [row | {"id": f"u{at}"} for at, row in enumerate(rows)]


def system(name, errors_by_language, version="1", *, every=None, **options):
    """The run that opens a test set must have every utterance. `every` adds columns."""
    rows = [row | (every or {}) for row in rows_of(errors_by_language) if row["hypothesis"]]
    return run_of(rows, version, system=name, **options)


def standings(contest):
    return {row.system: row.standing for row in contest.systems}


def ranking_markdown(workspace):
    """Each test set's page as Markdown, without the rest of a build."""
    with workspace._database.reading() as store:
        templates = environment(Overrides(workspace.folder / "none"), ENGLISH)
        templates.globals |= {"is_preview": False, "editions": []}
        source = Source.read(store, workspace._settings(), ENGLISH, templates)
        return {
            chosen.test_set: ranking_pages.ranking_part(source, chosen).files
            for chosen in entrants(source.scorings, source.settings.compare)
        }


def said(files):
    (page,) = (text for name, text in files.items() if name.endswith(".md"))
    page = re.sub(r"<svg.*?</svg>|<pre>.*?</pre>|</?(a|b|bdi|button)\b[^>]*>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())
