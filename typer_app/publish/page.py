"""One page: a Jinja template rendered into a Markdown file that holds a single block of HTML."""

import json
import posixpath
import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from traceback import extract_tb

import jinja2
from markupsafe import Markup, escape

from typer_app import wording
from typer_app.errors import ScorecardError
from typer_app.languages import language_name
from typer_app.measures.elements.judging import MATCHING_RULE
from typer_app.publish import addresses
from typer_app.report.section import has_content
from typer_app.spreadsheet import as_csv
from typer_app.store.query import QueryResult
from typer_app.wording import language_label

TEMPLATES = Path(str(files("typer_app.templates") / "site"))
OPENING = '<div class="sc">'
UNSEARCHED = re.compile("<sc-detail data-search-exclude>.*?</sc-detail>", re.DOTALL)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# An override left open would turn round the rest of the sentence.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _DIRECTION_CONTROLS.sub("", _CONTROLS.sub("\ufffd", text))


@cache
def glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads((TEMPLATES / "glossary.toml").read_text("utf-8"))


def environment(overrides: Path) -> jinja2.Environment:
    """A user's template hides ours of the same name, and can extend it as default/NAME."""
    ours = jinja2.FileSystemLoader(TEMPLATES / "pages")
    loaders = [jinja2.FileSystemLoader(overrides), ours, jinja2.PrefixLoader({"default": ours})]
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_finalized,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals |= {"wording": wording, "addresses": addresses, "glossary": glossary()}
    made.globals["matching_rule"] = MATCHING_RULE
    made.tests["filled"] = has_content
    made.filters |= {
        "kind": lambda block: type(block).__name__,
        "percent": wording.percent,
        "signed": wording.signed,
        "counted": wording.counted,
        "language_name": language_name,
        "language_label": language_label,
        "html_language": _html_language,
        "numeric": "#{}".format,  # a table heading over numbers
        "thousands": lambda number: wording.NOTHING if number is None else f"{number:,}",
        "sort_key": lambda number: "" if number is None else f"{round(number, 6) + 0:.12g}",
        "sentence": wording.capitalized,
    }
    return made


def _html_language(tag: str) -> str | None:
    """It picks the voice that reads a line aloud, and the shapes of Chinese characters."""
    first = tag.split("+")[0]
    return first if first != "und" and language_name(first) != first else None


def _finalized(value: object) -> object:
    """No text may start a line, where a Markdown extension could take it for its own syntax."""
    if not isinstance(value, str) or isinstance(value, Markup) or value.isprintable():
        return value
    return Markup(str(escape(printable(value))).replace("\n", "&#10;").replace("\r", "&#13;"))


@dataclass
class Page:
    """What a template knows as `page`."""

    address: str
    title: str
    notice: str | None = None
    is_searched: bool = False
    files: dict[str, str] = field(default_factory=dict)  # by their paths in the site
    terms: set[str] = field(default_factory=set)  # those of the glossary that it uses

    def href(self, address: str, file: str = "index.html") -> str:
        """Relative and naming the file, so that it works from a folder and under a sub-path."""
        return posixpath.relpath(posixpath.join("/", address, file), f"/{self.address}")

    def download(self, result: QueryResult, suffix: str = "") -> str:
        """A row's own notice, else the page's, goes with it wherever the file is sent."""
        notices = [row.get("notice", self.notice) for row in result.rows]
        fields = dict.fromkeys(result.fields + ["notice"] * any(notices))
        rows = (row | {"notice": own} for row, own in zip(result.rows, notices, strict=True))
        name = f"{result.name}{suffix and '-' + addresses.slug(suffix)}.csv"
        cells = ([row[field] for field in fields] for row in rows)
        self.files[posixpath.join(self.address, name)] = as_csv(list(fields), cells)
        return name

    def explain(self, term: str) -> str:
        self.terms.add(term)
        return f"term-{term}"

    def render(self, templates: jinja2.Environment, name: str, **values: object) -> dict[str, str]:
        """The page and its downloads."""
        # The theme writes the title unescaped, so every mark in it is a character reference.
        title = re.sub(r"[^\w .,()-]", lambda mark: f"&#{ord(mark[0])};", printable(self.title))
        front = [f"title: {json.dumps(title, ensure_ascii=False)}", "hide: [navigation, toc]"]
        front += ["search: {exclude: true}"] * (not self.is_searched)
        body = UNSEARCHED.sub(_hide_headings, rendered(templates, name, page=self, **values))
        text = "\n".join(["---", *front, "---", OPENING, body, "</div>", ""])
        return self.files | {posixpath.join(self.address, "index.md"): text}


def _hide_headings(detail: re.Match[str]) -> str:
    """Search would list each heading that has an id, even inside a block that it skips."""
    return re.sub(r"<(h\d) id=", r"<\1 data-search-exclude id=", detail[0])


def rendered(templates: jinja2.Environment, name: str, **values: object) -> str:
    try:
        text = templates.get_template(name).render(values)
    except Exception as error:
        # Jinja puts each template's own lines into the traceback.
        places = [(each.filename, each.lineno) for each in extract_tb(error.__traceback__)]
        own = [place for place in places if _is_users_template(Path(place[0]))]
        if not own:
            raise
        remedy = "Fix the template, or remove it to use the built-in one."
        raise ScorecardError(str(error), remedy, path=own[-1][0], line=own[-1][1]) from None
    return re.sub(r"\n\s+", "\n", printable(text))


def _is_users_template(path: Path) -> bool:
    return path.suffix != ".py" and path.is_file() and not path.is_relative_to(TEMPLATES)
