"""A build from start to finish: write the pages, run MkDocs aside, swap the result in."""

import datetime
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import jinja2
from filelock import FileLock

from typer_app import wording
from typer_app.errors import ScorecardError
from typer_app.locales import load_locale
from typer_app.publish import (
    CLIPS,
    CUSTOM,
    EDITIONS,
    GENERATED,
    PREVIEW,
    Built,
    addresses,
    feed,
    mkdocs_config,
    output_folder,
    overview_pages,
    quotes,
    run_mkdocs,
    run_zensical,
    tally,
    version_pages,
)
from typer_app.publish.cache import Cache
from typer_app.publish.clips import Clips
from typer_app.publish.context import CachedPages, Source
from typer_app.publish.discarding import discard_preview
from typer_app.publish.draft import Draft, files_in, link_or_copy
from typer_app.publish.earlier_builds import OUR_MARK, History
from typer_app.publish.editions import Edition, editions_in
from typer_app.publish.notes import Notes
from typer_app.publish.templating import TEMPLATES, Overrides, environment, rendered
from typer_app.report.published_attributes import attributes_in
from typer_app.settings import Settings
from typer_app.store import Store
from typer_app.store.queries.groups import DURATION
from typer_app.store.queries.utterances import attribute_names

_CUSTOM_FOLDERS = ("files", "notes", "templates")


class Build:
    """One build of a workspace's site or preview. It adds its warnings to `notes`."""

    def __init__(
        self, folder: Path, settings: Settings, notes: list[str], *, is_preview: bool
    ) -> None:
        self._is_preview = is_preview
        self._folder, self._settings, self._notes = folder, settings, notes
        # A preview keeps its pages apart too, since `mkdocs gh-deploy` publishes those in docs.
        self._work = folder / (PREVIEW if is_preview else GENERATED)
        self._custom = folder / CUSTOM
        self._config_file = folder / "mkdocs.yml"
        self._custom_files = dict(files_in(self._custom / "files"))
        self._dotfiles = [name for name in self._custom_files if "/." in f"/{name}"]
        self._config = mkdocs_config.read_config(
            self._config_file, folder / GENERATED / "docs", notes, has_dotfiles=bool(self._dotfiles)
        )
        self._site = self._work / "site" if is_preview else folder / str(self._config["site_dir"])
        self._editions = editions_in([load_locale(tag, folder) for tag in settings.site.locales])
        self._clips = Clips(folder, settings.site, self._work / "clips")
        self._overrides = Overrides(self._custom / "templates")

    def run(self, store: Store, today: datetime.date) -> Built:
        """Write the pages, run MkDocs on them, and put the result in the old site's place."""
        site, work = self._site.resolve(), self._work.resolve()
        if not self._is_preview and (work.is_relative_to(site) or site.is_relative_to(work)):
            cause = "site_dir must be a folder of its own"
            raise ScorecardError(cause, "Use `site`.", path=self._config_file)
        self._check_folders_are_free()
        generated = self._folder / GENERATED
        generated.mkdir(exist_ok=True)
        with FileLock(generated / "lock"):
            (generated / ".gitignore").write_text("*\n")
            work.mkdir(exist_ok=True)
            if not self._is_preview and self._settings.site.sets_transcripts:
                discard_preview(self._folder)  # it may quote more than the setting now allows
            last = History.read(work)
            with output_folder.replacing(site, withdrawn=last.dotfiles) as output:
                built = self._write(store, today)
                if not self._config_file.exists():
                    self._config_file.write_text(mkdocs_config.STARTER, "utf-8")
                for edition in self._editions:
                    self._apply_theme(edition, output)
            others = [place for place in last.standing_sites(self._folder) if place != site]
            names = [os.path.relpath(place, self._folder.resolve()) for place in (*others, site)]
            History(names, self._dotfiles).write(work)
        if not self._is_preview:
            self._notes += [
                f"An earlier site is still in {other}, with the transcripts that it quoted. "
                "Builds no longer update it: delete it."
                for other in others
            ]
        return built

    def _write(self, store: Store, today: datetime.date) -> Built:
        """Write every edition's pages. They quote the same things, so the first is tallied."""
        first, *further = self._editions
        source = Source.read(store, self._settings, first.locale, self._templates(first))
        versions = [(scoring.system, scoring.version) for scoring in source.scorings]
        versions += [(check.system, check.version) for check in source.spot_checks]
        notes = Notes(
            self._custom, {"@".join(name): addresses.of_version(*name) for name in versions}
        )
        draft, parts = self._write_edition(first, source, notes, today)
        pages = sum(path.endswith(".md") for path in draft.files - self._custom_files.keys())
        for edition in further:
            templates = self._templates(edition)
            translated = replace(source, locale=edition.locale, templates=templates, summaries={})
            self._write_edition(edition, translated, notes, today)
        for folder in set(self._work.glob(f"{EDITIONS}/*")) - set(map(self._work_of, further)):
            shutil.rmtree(folder)  # it may quote what is now private
        self._notes += [*notes.warnings(draft), *mkdocs_config.warnings(self._config, draft.files)]
        self._notes += [*self._stray_files(), *self._clips.notes(), *_on_breakdowns(source)]
        self._notes += _on_unused(self._overrides)
        quoted = {tuple(transcript) for part in parts for transcript in part.quoted}
        counted = _tally(source, parts)
        return Built(
            self._site,
            pages * len(self._editions),
            len(quoted),
            self._notes,
            sum(path.startswith(CLIPS) for path in draft.files),
            self._clips.missing,
            fragments=len(counted["fragments"]),
            ids=len(counted["ids"]),
            speakers=len(counted["speakers"]),
            breakdowns=_published_attributes(source),
            withheld=_withheld(source),
            is_preview=self._is_preview,
        )

    def _write_edition(
        self, edition: Edition, source: Source, notes: Notes, today: datetime.date
    ) -> tuple[Draft, list[CachedPages]]:
        work, config = self._work_of(edition), edition.config(self._config)
        draft = Draft(work / "draft")
        cache = Cache(work / "cache", source, self._overrides, draft, self._clips)
        name, url = str(config["site_name"]), config.get("site_url")
        parts = list(version_pages.parts(source, cache, notes.html))
        parts += overview_pages.parts(source, cache, today)
        published_ids = feed.published_ids(self._site / edition.folder)
        parts.append(feed.part(source, name, url and str(url), today, published_ids))
        cache.drop_unused()
        for part in parts:
            for path, text in part.files.items():
                draft.write(path, text)
        home = urlsplit(str(url or "")).path.rstrip("/") + "/"
        not_found = rendered(source.templates, "not_found.html", site_name=name, home=home)
        draft.write("404.html", not_found)
        self._add_assets(draft)
        notes.attach(draft)
        self._clips.publish(draft)
        draft.replace(work / "docs")
        return draft, parts

    def _apply_theme(self, edition: Edition, output: Path) -> None:
        """Run the site's builder on an edition. For the first, that clears all of `output`."""
        docs, site = self._work_of(edition) / "docs", output / edition.folder
        folders = {"docs_dir": str(docs.absolute()), "site_dir": str(site)}
        config = edition.config(deepcopy(self._config)) | folders  # MkDocs uses up what it reads
        if self._settings.site.builder == "zensical":
            run_zensical.run(self._config_file, config, self._work / "zensical")
        else:
            run_mkdocs.run(self._config_file, config)
        if edition.folder and not self._is_preview:
            # Plain mkdocs commands, such as gh-deploy, copy the finished pages as they are.
            shutil.copytree(site, self._work / "docs" / edition.folder, copy_function=link_or_copy)

    def _templates(self, edition: Edition) -> jinja2.Environment:
        templates = environment(self._overrides, edition.locale)
        templates.bytecode_cache = run_mkdocs.COMPILED_TEMPLATES
        templates.globals |= {"clip_address": self._clips.address, **quotes.TEMPLATE_HELPERS}
        templates.globals |= {"edition": edition, "editions": self._editions}
        templates.globals["is_preview"] = self._is_preview
        return templates

    def _work_of(self, edition: Edition) -> Path:
        return self._work / EDITIONS / edition.folder if edition.folder else self._work

    def _check_folders_are_free(self) -> None:
        for edition in self._editions[1:]:
            if (taken := self._custom / "files" / edition.folder).exists():
                cause = f"the pages of the locale {edition.locale.tag} need this name on the site"
                raise ScorecardError(cause, "Rename it.", path=taken)

    def _add_assets(self, draft: Draft) -> None:
        for name, file in files_in(TEMPLATES / "assets"):
            draft.copy(f"assets/scorecard/{name}", file)
        draft.write(
            OUR_MARK, _joined(TEMPLATES / "styles") + mkdocs_config.brand_styles(self._config)
        )
        draft.write("assets/scorecard/site.js", _joined(TEMPLATES / "scripts"))
        for name, file in self._custom_files.items():
            draft.copy(name, file)

    def _stray_files(self) -> Iterator[str]:
        for entry in sorted(self._custom.glob("[!.]*")):
            if entry.name not in _CUSTOM_FOLDERS:
                yield f"{entry} was left out. Only files/, notes/ and templates/ are read there."


def build(
    folder: Path,
    store: Store,
    settings: Settings,
    today: datetime.date,
    *,
    is_preview: bool,
) -> Built:
    with run_mkdocs.warnings() as notes:
        built = Build(folder, settings, notes, is_preview=is_preview).run(store, today)
    return replace(built, notes=list(dict.fromkeys(notes)))  # each edition repeats the builder's


def _joined(folder: Path) -> str:
    ordered = sorted(folder.iterdir(), key=lambda file: (file.stem != "base", file.name))
    return "\n".join(file.read_text("utf-8") for file in ordered)


def _tally(source: Source, parts: Sequence[CachedPages]) -> tally.Tally:
    tallies = [part.tally or tally.of_files(part.files) for part in parts]
    if not source.is_private:  # the examples of warnings are in no table
        tallies += [tally.of_rows(scoring.text_warnings) for scoring in source.scorings]
    return tally.joined(tallies)


def _withheld(source: Source) -> list[str]:
    summaries = source.summaries.values()
    return sorted({name for summary in summaries for name in summary.get("withheld", ())})


def _published_attributes(source: Source) -> list[str]:
    listed = attributes_in(source.settings.site.breakdowns)
    return sorted(listed.intersection(attribute_names(source.store)))


def _on_unused(overrides: Overrides) -> Iterator[str]:
    for name, file in files_in(overrides.folder):
        if name not in overrides.used and not file.name.startswith("."):
            if (TEMPLATES / "pages" / name).is_file():
                yield f"{file} was not used, because this site has no page that needs it."
            else:
                yield (
                    f"{file} was not used: no page asks for a template of that name. Rename it "
                    f"after one in {TEMPLATES / 'pages'}, or remove it."
                )


def _on_breakdowns(source: Source) -> Iterator[str]:
    listed = source.settings.site.breakdowns
    if withheld := _withheld(source):
        line = f"breakdowns = {json.dumps([*listed, *withheld], ensure_ascii=False)}"
        yield (
            f"These attributes are not published: {wording.listed(withheld, len(withheld))}. "
            "To publish some, paste this line under [site] in scorecard.toml, and keep only those "
            f"that identify nobody:\n{line}"
        )
    if unknown := attributes_in(listed) - {DURATION, *attribute_names(source.store)}:
        yield f"No stored run has these of site.breakdowns: {wording.listed(sorted(unknown))}."
