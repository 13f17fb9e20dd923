"""Run MkDocs on the generated pages, sparing it the work that would change nothing."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping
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
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from typer_app.errors import ScorecardError
from typer_app.publish.draft import link_or_copy, with_folder
from typer_app.publish.earlier_builds import stamp
from typer_app.publish.mkdocs_config import REMEDY, Config
from typer_app.publish.page import OPENING, UNSEARCHED

_SEARCH_INDEX = "search/search_index.json"
_KNOWN_PLUGINS = {"material/search", "material/offline"}


class _CompiledTemplates(BytecodeCache):
    """Compiling is a third of a small build, and a process such as `serve` builds many times."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


COMPILED_TEMPLATES = _CompiledTemplates()


class _ThemeLoader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Without .icons, whose 14,000 files MkDocs would list only to leave them out."""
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
    made = get_env()
    made.loader, made.bytecode_cache = _ThemeLoader(folders), COMPILED_TEMPLATES
    return made


class _AlreadyHtml(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Parsing would take most of the build, only to find that a generated page needs no
    converting and that search is to skip most of it."""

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


class _Unchanged(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Links in the last site's unchanged files, which a dirty build of MkDocs then skips."""

    def __init__(self, keys: Mapping[str, str | None], site: Path, stamps: dict[str, str]) -> None:
        self._keys, self._site = keys, site
        self._before = (
            stamps if stamps.get(_SEARCH_INDEX) == stamp("", site / _SEARCH_INDEX) else {}
        )
        self._files, self._kept = Files([]), set[str]()
        self.stamps: dict[str, str] = {}

    def on_nav(self, nav: Navigation, /, *, files: Files, **_: Any) -> None:
        self._files = files
        titled = {page.file.src_uri for page in nav.pages}  # the menu reads their titles
        for file in files:
            key, old = self._keys.get(file.src_uri), f"{self._site}/{file.dest_uri}"
            before = self._before.get(file.dest_uri)
            if key and before and file.src_uri not in titled and before == stamp(key, old):
                link_or_copy(old, with_folder(file.abs_dest_path))
                if file.is_modified():  # MkDocs would write through the link
                    Path(file.abs_dest_path).unlink()
                else:
                    self._kept.add(file.url)

    @event_priority(-50)  # after the search plugin, and before the offline one copies its index
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        index = Path(config.site_dir, _SEARCH_INDEX)
        if self._kept and index.exists():
            self._add_kept_pages(index)
        keyed = [(file.dest_uri, self._keys.get(file.src_uri)) for file in self._files]
        for name, key in [*keyed, (_SEARCH_INDEX, "")]:
            if key is not None and (made := stamp(key, f"{config.site_dir}/{name}")):
                self.stamps[name] = made

    def _add_kept_pages(self, index: Path) -> None:
        def page_of(entry: dict[str, str]) -> str:
            return entry["location"].partition("#")[0]

        old, new = (json.loads(each.read_bytes()) for each in (self._site / _SEARCH_INDEX, index))
        order = {file.url: at for at, file in enumerate(self._files.documentation_pages())}
        new["docs"] += [entry for entry in old["docs"] if page_of(entry) in self._kept]
        new["docs"].sort(key=lambda entry: order.get(page_of(entry), -1))
        index.write_text(json.dumps(new, separators=(",", ":")), "utf-8")


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(f"MkDocs: {record.getMessage()}")


def _is_news(record: logging.LogRecord) -> bool:
    return not record.getMessage().startswith("A 'dirty' build")


@contextmanager
def warnings() -> Iterator[list[str]]:
    handler, logger = _Warnings(), logging.getLogger("mkdocs")
    building = logging.getLogger(build.__module__)
    logger.addHandler(handler)
    building.addFilter(_is_news)
    try:
        yield handler.messages
    finally:
        logger.removeHandler(handler)
        building.removeFilter(_is_news)


def run(
    path: Path,
    settings: Config,
    keys: Mapping[str, str | None],
    last_site: Path,
    last_stamps: dict[str, str],
) -> dict[str, str]:
    """`keys` tell which sources are unchanged. Returns the stamps of the files that were built."""
    config = MkDocsConfig(config_file_path=str(path.absolute()))
    config.load_dict(settings)
    try:
        errors, cautions = config.validate()
        if errors:
            raise ScorecardError(f"{errors[0][0]}: {errors[0][1]}", REMEDY, path=path)
        for name, caution in cautions:
            logging.getLogger("mkdocs").warning("%s: %s", name, caution)
        # Other people's code, or a menu of every page, could change a page whose source did not.
        is_plain = config.plugins.keys() <= _KNOWN_PLUGINS and not config.theme.custom_dir
        may_reuse = is_plain and bool(config.nav)
        unchanged = _Unchanged(keys, last_site, last_stamps if may_reuse else {})
        theme = config.theme
        theme.get_env = partial(_quickened, theme.get_env, theme.dirs)  # type: ignore[method-assign]
        config.plugins["scorecard/html"] = _AlreadyHtml()
        config.plugins["scorecard/unchanged"] = unchanged
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config, dirty=may_reuse)
        finally:
            config.plugins.on_shutdown()
    except (MkDocsException, TemplateError) as error:
        raise ScorecardError(
            f"the site cannot be built with it: {error}", REMEDY, path=path
        ) from None
    return unchanged.stamps if may_reuse else {}
