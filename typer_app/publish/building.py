"""A build from start to finish: write the pages, run MkDocs aside, swap the result in."""

import datetime
import shutil
from pathlib import Path

import markdown
from filelock import FileLock
from markupsafe import Markup

from typer_app.errors import ScorecardError
from typer_app.publish import GENERATED, Built, content, engine, swap
from typer_app.publish.cache import Cache
from typer_app.publish.page import TEMPLATES, environment
from typer_app.publish.source import Source
from typer_app.settings import Settings
from typer_app.store import Store, catalog
from typer_app.verdicts.spot_checks import spot_checks

CUSTOM = "site-custom"


def build(folder: Path, store: Store, settings: Settings, today: datetime.date) -> Built:
    work, config = folder / GENERATED, folder / "mkdocs.yml"
    with engine.warnings() as remarks:
        look = engine.read_settings(config, work / "docs", remarks)
        site = folder / str(look["site_dir"])
        if folder.resolve().is_relative_to(site.resolve()) or site.resolve().is_relative_to(
            work.resolve()
        ):
            raise ScorecardError(
                "site_dir must name a folder of its own", "Use `site`.", path=config
            )
        work.mkdir(exist_ok=True)
        with FileLock(work / "lock"), swap.replacing(site.resolve()) as output:
            (work / ".gitignore").write_text("*\n")
            source = _source(folder, store, settings)
            notes = _notes(folder / CUSTOM / "notes", source, remarks)
            cache = Cache(work / "cache", source, folder / CUSTOM / "templates")
            name = str(look["site_name"]), look.get("site_url") and str(look["site_url"])
            quoted, pages = set[tuple[int, ...]](), 0
            draft = _start_draft(work / "draft")
            for part in content.parts(source, cache, notes, name, today):
                quoted.update(map(tuple, part.quoted))
                pages += sum(path.endswith(".md") for path in part.files)
                _write(draft, part.files)
            cache.drop_unused()
            if (folder / CUSTOM / "files").is_dir():
                shutil.copytree(folder / CUSTOM / "files", draft, dirs_exist_ok=True)
            # Plain mkdocs must never find half the pages.
            shutil.rmtree(work / "docs", ignore_errors=True)
            draft.rename(work / "docs")
            if not config.exists():
                config.write_text(engine.STARTER, "utf-8")
            engine.run(config, look, work / "docs", output)
    return Built(site, pages, len(quoted), remarks)


def _source(folder: Path, store: Store, settings: Settings) -> Source:
    outcomes = store.rows("select run_id, outcome from gate_decisions order by decision_id")
    return Source(
        store,
        settings,
        environment(folder / CUSTOM / "templates"),
        catalog.scorings(store),
        spot_checks(store),
        {row["run_id"]: row["outcome"] for row in outcomes},
    )


def _notes(folder: Path, source: Source, remarks: list[str]) -> dict[str, Markup]:
    """The publisher's own Markdown, from files named system@version.md."""
    known = {f"{each.system}@{each.version}" for each in (*source.scorings, *source.spot_checks)}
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


def _start_draft(draft: Path) -> Path:
    shutil.rmtree(draft, ignore_errors=True)
    assets = draft / "assets" / "scorecard"
    assets.mkdir(parents=True)
    for file in (TEMPLATES / "assets").iterdir():
        shutil.copyfile(file, assets / file.name)
    return draft


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
