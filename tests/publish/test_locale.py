"""A page's words are messages, which templates print in the reader's locale."""

import gettext
import re
from types import SimpleNamespace

import jinja2
from babel.messages.extract import extract_from_file

from typer_app.messages import ENGLISH, Locale, message
from typer_app.publish.html_text import Element, PageLink
from typer_app.publish.page import Page
from typer_app.publish.templating import TEMPLATES, Overrides, environment
from typer_app.report.section import Link, Tag, Term


def printed(words, tmp_path, locale=ENGLISH, template="page.html", source="{{ words }}"):
    templates = environment(Overrides(tmp_path), locale)
    templates.loader = jinja2.DictLoader({template: source})
    page, site = Page("guide", ""), SimpleNamespace(places={7: "card"})
    return templates.get_template(template).render(words=words, page=page, site=site)


def test_slots_become_html_in_the_order_of_the_translation(tmp_path):
    class Reversed(gettext.NullTranslations):
        def gettext(self, english):
            return "{tag} < {link}, {name} {bold:gras}"

    words = message(
        "{bold:bold} {name} {link} {tag}",
        bold=Element("b"),
        name="<i>{link}\n",
        link=Link("a&b", 7, "fr", "top"),
        tag=Tag("worse", "worse"),
    )
    assert printed(words, tmp_path, Locale("fr", Reversed())) == (
        '<span class="sc-tag sc-worse">Worse</span> &lt; '
        '<a href="../card/fr/index.html#top"><bdi>a&amp;b</bdi></a>, '
        "<bdi>&lt;i&gt;{link}&#10;</bdi> <b>gras</b>"
    )


def test_attributes_and_the_feed_get_the_words_alone(tmp_path):
    words = message("{noise:Noise} in {name}", noise=Term("noise"), name=PageLink("", '"x"'))
    assert 'popovertarget="term-noise"' in printed(words, tmp_path)
    assert printed(words, tmp_path, source="{{ words | plain }}") == "Noise in &#34;x&#34;"
    assert printed(words, tmp_path, template="feed.xml") == "Noise in &#34;x&#34;"


def test_babel_extracts_every_message_of_the_templates():
    keywords, options = {"message": (1,), "plural": (1, 2)}, {"extensions": "jinja2.ext.do"}
    for file in (TEMPLATES / "pages").rglob("*.*"):
        extracted = extract_from_file("jinja2.ext:babel_extract", file, keywords, options=options)
        assert len(extracted) == len(re.findall(r"\b(?:message|plural)\(", file.read_text())), file


def test_no_template_has_words_outside_a_message():
    for file in (TEMPLATES / "pages").rglob("*.*"):
        tokens = jinja2.Environment().lex(file.read_text("utf-8"))
        fixed = "".join(text for _, kind, text in tokens if kind == "data")
        fixed = re.sub(r"<(script|style)>.*?</\1>", "", fixed, flags=re.DOTALL)
        spoken = re.findall(r'(?:title|alt|label|placeholder)="([^"]*)"', fixed)
        shown = re.sub(r"<[^>]*>|T00:00:00Z|data-words", "", fixed)
        assert not re.search("[A-Za-z]", shown + "".join(spoken)), file


def test_no_style_has_words_or_a_side_that_arabic_cannot_mirror():
    for file in (TEMPLATES / "styles").glob("*.css"):
        styles = file.read_text("utf-8")
        assert not re.findall(r'content: *"[^"]*[A-Za-z]{2}', styles), file
        assert not re.findall(
            r"(?:margin|padding|border)-(?:left|right)|float: (?:left|right)", styles
        ), file
