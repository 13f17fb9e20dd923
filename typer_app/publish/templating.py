"""The Jinja environment: where templates come from, and what they can call."""

import json
import re
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from traceback import extract_tb
from typing import NamedTuple

import jinja2

from typer_app import wording
from typer_app.errors import ScorecardError
from typer_app.languages import language_name
from typer_app.messages import Locale, Text, message, number, plural, sentences
from typer_app.publish import addresses, list_tables
from typer_app.publish.html_text import Element, HtmlWriter, PageLink, localized, plain, printable
from typer_app.report import (
    attention,
    comparison_sentences,
    gate_sentences,
    labels,
    ranking_labels,
    run_labels,
    trends,
)
from typer_app.report.cause_labels import CAUSE_LABELS
from typer_app.report.glossary import GLOSSARY
from typer_app.report.matching_rule import MATCHING_RULE
from typer_app.report.section import Tag, Term, has_content
from typer_app.report.text_warnings import on_text

TEMPLATES = Path(str(files("typer_app.templates") / "site"))


class ColumnHead(NamedTuple):
    """The head of a column in a table whose cells a template draws itself."""

    heading: str
    kind: str = "text"  # or "number", as in report.section.Column


class Overrides(jinja2.FileSystemLoader):
    """Loads the user's templates, and remembers which of them a page has asked for."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.folder = folder
        self.used: set[str] = set()

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source = super().get_source(environment, template)
        self.used.add(Path(template).as_posix())
        return source


def environment(overrides: Overrides, locale: Locale) -> jinja2.Environment:
    """Set up the templates. A user's hides ours of that name, and can extend it as default/NAME."""
    built_in = jinja2.FileSystemLoader(TEMPLATES / "pages")
    loaders = [overrides, built_in, jinja2.PrefixLoader({"default": built_in})]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        extensions=["jinja2.ext.do"],
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=HtmlWriter(locale).finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {
        "locale": locale,
        "message": message,
        "plural": plural,
        "number": number,
        "sentences": sentences,
        "slots": _slots,
        "Term": Term,
        "Tag": Tag,
        "Element": Element,
        "PageLink": PageLink,
        "ColumnHead": ColumnHead,
        "wording": wording,
        "addresses": addresses,
        "list_tables": list_tables,
        "row_labels": labels,
        "run_labels": run_labels,
        "ranking_labels": ranking_labels,
        "attention_label": attention.label,
        "cause_labels": CAUSE_LABELS,
        "comparison_sentences": comparison_sentences,
        "gate_sentences": gate_sentences,
        "trend_sentences": trends,
        "on_text": on_text,
        "glossary": GLOSSARY,
        "matching_rule": MATCHING_RULE,
    }
    templates.tests["filled"] = has_content
    templates.filters |= {
        "plain": partial(plain, locale=locale),
        "for_script": lambda words: json.dumps(localized(words, locale), ensure_ascii=False),
        "kind": lambda block: type(block).__name__,
        "type_of": labels.type_of,
        "percent": wording.percent,
        "signed": wording.signed,
        "html_language": _html_language,
        "thousands": _thousands,
        "sort_key": lambda value: "" if value is None else f"{round(value, 6) + 0:.12g}",
        "sentence": wording.capitalized,
    }
    return templates


def rendered(templates: jinja2.Environment, name: str, **values: object) -> str:
    """Render a template. A fault in one of the user's is reported with its file and line."""
    try:
        text = templates.get_template(name).render(values)
    except Exception as error:
        # Jinja puts each template's own lines into the traceback.
        frames = extract_tb(error.__traceback__)
        in_overrides = [frame for frame in frames if _is_users_template(Path(frame.filename))]
        if not in_overrides:
            raise
        remedy, last = "Fix the template, or remove it to use the built-in one.", in_overrides[-1]
        raise ScorecardError(str(error), remedy, path=last.filename, line=last.lineno) from None
    return re.sub(r"\n\s+", "\n", printable(text))


def _is_users_template(path: Path) -> bool:
    return path.suffix != ".py" and path.is_file() and not path.is_relative_to(TEMPLATES)


def _slots(*names: str) -> dict[str, str]:
    """Give values that leave a message's slots open, for a script to fill."""
    return {name: f"{{{name}}}" for name in names}


def _thousands(count: int | None) -> Text:
    return wording.NOTHING if count is None else number(count)


@cache
def _html_language(tag: str) -> str | None:
    """Give the `lang` that picks a screen reader's voice and the shapes of Chinese characters."""
    first = tag.split("+")[0]
    return first if first != "und" and language_name(first) != first else None
