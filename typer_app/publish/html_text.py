"""Write messages as HTML in the reader's locale, with their terms, links and tags in place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup, escape

from typer_app.messages import Locale, Noun, Text, UsersText
from typer_app.publish import addresses
from typer_app.report.glossary import GLOSSARY
from typer_app.report.section import Link, Tag, Term
from typer_app.wording import capitalized

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# An override left open would turn round the rest of the sentence.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Element:
    """Words inside an HTML element. A message can supply them, as in `{feed:Atom feed}`."""

    name: str
    text: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class PageLink:
    """Words that lead to an address on the site. `rest` is a query, an anchor or both."""

    address: str
    text: str = ""
    rest: str = ""

    def __str__(self) -> str:
        return self.text


MarkedUp = Term | Link | Tag | Element | PageLink
_WORDS = Text | MarkedUp


def printable(text: str) -> str:
    """Remove the characters that could break a page or turn its text round."""
    return _DIRECTION_CONTROLS.sub("", _CONTROLS.sub("\ufffd", text))


def plain(words: object, locale: Locale) -> str:
    """Give the words without markup, for a place that holds none, such as an attribute."""
    if isinstance(words, Text):
        return words.in_locale(locale)
    return plain(words.text, locale) if isinstance(words, MarkedUp) else str(words)


def localized(value: Any, locale: Locale) -> Any:
    """Replace each message in nested lists and dicts with its plain words, as JSON needs."""
    if isinstance(value, dict):
        return {key: localized(item, locale) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [localized(item, locale) for item in value]
    return plain(value, locale) if isinstance(value, _WORDS) else value


@dataclass(frozen=True)
class HtmlWriter:
    """Writes whatever a template prints. Terms and links need the template's `page`."""

    locale: Locale

    @jinja2.pass_context
    def finalize(self, context: Context, value: object) -> object:
        if isinstance(value, _WORDS):
            is_html = (context.name or "").endswith(".html")  # the feed and badges hold no HTML
            return Markup(self._html(value if is_html else plain(value, self.locale), context))
        if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
            return Markup(_escaped(value))
        return value

    def _html(self, words: object, context: Context, is_opening: bool = True) -> str:
        if isinstance(words, Text):
            pieces = enumerate(words.pieces(self.locale))
            return "".join(
                [self._html(piece, context, is_opening and not at) for at, piece in pieces]
            )
        if isinstance(words, Noun):
            return _escaped(words.written(is_opening=is_opening))
        if isinstance(words, str):
            return words if isinstance(words, Markup) else _escaped(words)
        if isinstance(words, UsersText):
            return f"<bdi>{_escaped(words.text)}</bdi>"
        if isinstance(words, MarkedUp):
            return self._element(_as_element(words, context), context, is_opening)
        return _escaped(str(words))

    def _element(self, element: Element, context: Context, is_opening: bool) -> str:
        attributes = "".join(
            f' {name}="{_escaped(plain(value, self.locale))}"'
            for name, value in element.attributes.items()
        )
        inside = self._html(element.text, context, is_opening)
        # A link that is worded by a message keeps the page's direction, even if a name opens it.
        if element.name == "a" and not self._is_worded(element.text):
            inside = f"<bdi>{inside}</bdi>"
        return f"<{element.name}{attributes}>{inside}</{element.name}>"

    def _is_worded(self, words: str) -> bool:
        return self.locale.direction == "rtl" and isinstance(words, Text)


def _as_element(words: MarkedUp, context: Context) -> Element:
    if isinstance(words, Element):
        return words
    if isinstance(words, Tag):
        return Element("span", capitalized(words.text), {"class": f"sc-tag sc-{words.kind}"})
    page = context["page"]
    if isinstance(words, Term):
        button = {"type": "button", "class": "sc-term", "popovertarget": page.explain(words.key)}
        return Element("button", words.text, button | {"title": GLOSSARY[words.key].text})
    if isinstance(words, PageLink):
        return Element("a", words.text, {"href": page.href(words.address) + words.rest})
    address = context["site"].places[words.scoring_id]
    if words.language:
        address = addresses.of_language(address, words.language)
    anchor = f"#{words.anchor}" if words.anchor else ""
    return Element("a", words.text, {"href": page.href(address) + anchor})


def _escaped(text: str) -> str:
    """Escape text so that none starts a line, where a Markdown extension could act on it."""
    if text.isprintable():
        return str(escape(text))
    return str(escape(printable(text))).replace("\n", "&#10;").replace("\r", "&#13;")
