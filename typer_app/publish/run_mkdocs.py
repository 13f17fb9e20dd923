"""Run MkDocs on the generated pages."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from jinja2 import BytecodeCache, Environment, FileSystemLoader, TemplateError
from jinja2.bccache import Bucket
from mkdocs.commands.build import build
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.pages import Page

from typer_app.errors import ScorecardError
from typer_app.publish.mkdocs_config import REMEDY, Config
from typer_app.publish.page import OPENING, UNSEARCHED


class _CompiledTemplates(BytecodeCache):
    """Keeps compiled templates for the next build. Compiling is a third of a small one."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


COMPILED_TEMPLATES = _CompiledTemplates()


class _ThemeLoader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """List all but .icons, whose 14,000 files MkDocs would list only to leave them out."""
        return sorted(
            {
                file.relative_to(folder).as_posix()
                for folder in map(Path, self.searchpath)
                for top in folder.glob("[!.]*")
                for file in (top, *top.rglob("*"))
                if file.is_file()
            }
        )


def _quickened(get_env: Callable[[], Environment], folders: list[str]) -> Environment:
    templates = get_env()
    templates.loader, templates.bytecode_cache = _ThemeLoader(folders), COMPILED_TEMPLATES
    return templates


class _AlreadyHtml(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Takes the generated pages past the Markdown parser, and their details past search.

    Parsing would take most of the build, only to find that there is nothing to convert.
    """

    def __init__(self) -> None:
        self._html: str | None = None

    def on_page_markdown(self, markdown: str, /, **_: Any) -> str:
        self._html = markdown.rstrip() if markdown.startswith(OPENING) else None
        return "" if self._html else markdown

    def on_page_content(self, html: str, /, **_: Any) -> str:
        return self._html or html

    @event_priority(100)
    def _before_search(self, context: object, /, *, page: Page, **_: Any) -> None:
        self._html = page.content if (page.content or "").startswith(OPENING) else None
        if self._html:
            page.content = UNSEARCHED.sub("", self._html)

    @event_priority(-100)
    def _after_search(self, context: object, /, *, page: Page, **_: Any) -> None:
        page.content = self._html or page.content

    on_page_context = CombinedEvent(_before_search, _after_search)


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(f"MkDocs: {record.getMessage()}")


@contextmanager
def warnings() -> Iterator[list[str]]:
    """Collect the warnings that MkDocs logs meanwhile."""
    handler, logger = _Warnings(), logging.getLogger("mkdocs")
    logger.addHandler(handler)
    try:
        yield handler.messages
    finally:
        logger.removeHandler(handler)


def run(path: Path, settings: Config) -> None:
    """Build the site with these settings, which were read from the mkdocs.yml at `path`."""
    config = MkDocsConfig(config_file_path=str(path.absolute()))
    config.load_dict(settings)
    try:
        errors, config_warnings = config.validate()
        if errors:
            raise ScorecardError(f"{errors[0][0]}: {errors[0][1]}", REMEDY, path=path)
        for name, warning in config_warnings:
            logging.getLogger("mkdocs").warning("%s: %s", name, warning)
        theme = config.theme
        theme.get_env = partial(_quickened, theme.get_env, theme.dirs)  # type: ignore[method-assign]
        config.plugins["scorecard/html"] = _AlreadyHtml()
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    except (MkDocsException, TemplateError) as error:
        raise ScorecardError(
            f"the site cannot be built with it: {error}", REMEDY, path=path
        ) from None
