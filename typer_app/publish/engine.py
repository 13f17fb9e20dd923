"""Run MkDocs on the generated pages, with the user's mkdocs.yml."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from mkdocs.commands.build import build
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin
from mkdocs.structure.pages import Page
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from typer_app.errors import ScorecardError
from typer_app.publish.page import OPENING

STARTER = (files("typer_app.templates") / "starter" / "mkdocs.yml").read_text("utf-8")
_MEND = "Mend it, or move it aside: the next build writes a new one."


class _AlreadyHtml(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Markdown would take most of the build to find that a generated page needs no converting."""

    def __init__(self) -> None:
        self._html: str | None = None

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        self._html = markdown if markdown.startswith(OPENING) else None
        return "" if self._html else markdown

    def on_page_content(self, html: str, /, **_: Any) -> str:
        return self._html or html


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(f"MkDocs: {record.getMessage()}")


@contextmanager
def warnings() -> Iterator[list[str]]:
    handler, logger = _Warnings(), logging.getLogger("mkdocs")
    logger.addHandler(handler)
    try:
        yield handler.messages
    finally:
        logger.removeHandler(handler)


def read_settings(path: Path, docs: Path, notes: list[str]) -> dict[str, Any]:
    """The user's settings over the starter's, with whatever the pages cannot do without."""
    starter = yaml_load(io.StringIO(STARTER))
    if not path.exists():
        return starter
    try:
        loader = get_yaml_loader(config=MkDocsConfig(config_file_path=str(path.absolute())))
        with path.open("rb") as file:
            own = yaml_load(file, loader)
    except (MkDocsException, TypeError) as error:
        raise ScorecardError(str(error), _MEND, path=path) from None
    if not isinstance(own, dict):
        raise ScorecardError("it does not hold settings of the form name: value", _MEND, path=path)
    named = (path.parent / str(own.get("docs_dir", "docs"))).resolve()
    if named != docs.resolve():
        if any(named.rglob("*.md")):
            raise ScorecardError(
                f"it belongs to another site, whose pages are in {named.name}/",
                "Keep scorecards in a folder of their own: scorecard -C FOLDER",
                path=path,
            )
        notes.append(
            f"Plain mkdocs commands need `docs_dir: {starter['docs_dir']}` in {path.name}."
        )
    if isinstance(own.get("theme"), str):
        own["theme"] = {"name": own["theme"]}
    if isinstance(own.get("theme"), dict) and own["theme"].get("name", "material") != "material":
        raise ScorecardError("the pages need the theme named material", _MEND, path=path)
    merged = starter | own
    for name in ("theme", "extra", "validation"):
        if isinstance(own.get(name), dict):
            merged[name] = starter[name] | own[name]
    for name in ("extra_css", "extra_javascript"):
        if isinstance(own.get(name), list):
            merged[name] = [each for each in starter[name] if each not in own[name]] + own[name]
    return merged


def run(path: Path, settings: dict[str, Any], docs: Path, output: Path) -> None:
    config = MkDocsConfig(config_file_path=str(path.absolute()))
    config.load_dict(settings | {"docs_dir": str(docs.absolute()), "site_dir": str(output)})
    try:
        errors, doubts = config.validate()
        if errors:
            raise ScorecardError(f"{errors[0][0]}: {errors[0][1]}", _MEND, path=path)
        for name, doubt in doubts:
            logging.getLogger("mkdocs").warning("%s: %s", name, doubt)
        config.plugins["scorecard"] = _AlreadyHtml()
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    except (MkDocsException, TemplateError) as error:
        raise ScorecardError(
            f"the site cannot be built with it: {error}", _MEND, path=path
        ) from None
