"""A build from start to finish: write the pages, run MkDocs aside, swap the result in."""

import datetime
import posixpath
import shutil
from collections.abc import Iterator
from pathlib import Path

import markdown
from filelock import FileLock
from markupsafe import Markup

from typer_app.errors import ScorecardError
from typer_app.publish import GENERATED, Built, content, engine, overview_pages, swap
from typer_app.publish.cache import Cache
from typer_app.publish.page import TEMPLATES, environment
from typer_app.publish.source import Part, Source
from typer_app.settings import Settings
from typer_app.store import Row, Store

CUSTOM = "site-custom"


def build(folder: Path, store: Store, settings: Settings, today: datetime.date) -> Built:
    work, config = folder / GENERATED, folder / "mkdocs.yml"
    with engine.warnings() as remarks:
        look = engine.read_settings(config, work / "docs", remarks)
        site = folder / str(look["site_dir"])
        real_site, real_work = site.resolve(), work.resolve()
        if real_work.is_relative_to(real_site) or real_site.is_relative_to(real_work):
            raise ScorecardError("site_dir must be a folder of its own", "Use `site`.", path=config)
        work.mkdir(exist_ok=True)
        with FileLock(work / "lock"), swap.replacing(real_site) as output:
            (work / ".gitignore").write_text("*\n")
            source = Source.read(store, settings, environment(folder / CUSTOM / "templates"))
            pages, transcripts = _write_docs(folder, _parts(folder, source, look, today, remarks))
            if not config.exists():
                config.write_text(engine.STARTER, "utf-8")
            engine.run(config, look, work / "docs", output)
    return Built(site, pages, transcripts, remarks)


def _parts(
    folder: Path, source: Source, look: Row, today: datetime.date, remarks: list[str]
) -> Iterator[Part]:
    cache = Cache(folder / GENERATED / "cache", source, folder / CUSTOM / "templates")
    yield from content.parts(source, cache, _notes(folder / CUSTOM / "notes", source, remarks))
    cache.drop_unused()
    url = look.get("site_url") and str(look["site_url"])
    yield overview_pages.site_wide(source, str(look["site_name"]), url, today)


def _notes(folder: Path, source: Source, remarks: list[str]) -> dict[str, Markup]:
    """The publisher's own Markdown, from files named system@version.md."""
    known = {each.run for each in source.scorings}
    known |= {f"{check.system}@{check.version}" for check in source.spot_checks}
    notes = {}
    for file in sorted(folder.rglob("*.md")):
        run = file.relative_to(folder).as_posix().removesuffix(".md")
        if run not in known:
            remarks.append(f"The note {file} names no stored system@version, and was left out.")
            continue
        try:
            text = file.read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise ScorecardError("it is not UTF-8", "Save it as UTF-8.", path=file) from None
        html = markdown.markdown(text, extensions=["tables", "fenced_code"])
        notes[run] = Markup(html.replace("\n", "&#10;"))
    return notes


def _write_docs(folder: Path, parts: Iterator[Part]) -> tuple[int, int]:
    """Returns the number of pages and of quoted transcripts."""
    draft, docs = folder / GENERATED / "draft", folder / GENERATED / "docs"
    shutil.rmtree(draft, ignore_errors=True)
    _copy(TEMPLATES / "assets", draft / "assets" / "scorecard")
    for kind, name in (("styles", "site.css"), ("scripts", "site.js")):
        texts = (
            file.read_bytes() for file in sorted((TEMPLATES / kind).iterdir(), key=_base_first)
        )
        (draft / "assets" / "scorecard" / name).write_bytes(b"\n".join(texts))
    pages, quoted = 0, set[tuple[int, ...]]()
    for part in parts:
        quoted.update(map(tuple, part.quoted))
        pages += sum(name.endswith(".md") for name in part.files)
        for parent in {posixpath.dirname(name) for name in part.files}:
            (draft / parent).mkdir(parents=True, exist_ok=True)
        for name, text in part.files.items():
            (draft / name).write_bytes(text.encode())
    _copy(folder / CUSTOM / "files", draft)
    # Plain mkdocs must never find half the pages.
    shutil.rmtree(docs, ignore_errors=True)
    draft.rename(docs)
    return pages, len(quoted)


def _base_first(file: Path) -> tuple[bool, str]:
    return file.stem != "base", file.name


def _copy(source: Path, target: Path) -> None:
    """Without permissions: an installed package may be read-only."""
    for file in filter(Path.is_file, source.rglob("*")):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
