"""Builds are whole, repeatable and the user's to restyle."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from publish.site_support import CARD, VERSION, files_of, ingest, source_of, text_of, utterances

from typer_app.errors import ScorecardError
from typer_app.publish import discard_generated, look, scorecard_pages


def write(workspace, name, text):
    path = workspace.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def test_the_same_store_gives_the_same_bytes_with_or_without_the_cache(workspace, monkeypatch):
    first = files_of(workspace.folder / "site")
    discard_generated(workspace.folder)
    assert files_of(workspace.build().path) == first
    monkeypatch.delattr(scorecard_pages, "scorecard")  # so that only the cache can serve
    assert files_of(workspace.build().path) == first


def test_the_cache_never_keeps_a_page_that_should_change(small):
    frame = utterances(3).head(12)
    write(small, "scorecard.toml", "[[gate.protect]]\nmax_rate = 0.01")
    ingest(small, frame, "3.0", "2026-03-01")
    small.build()
    changes = [
        lambda: small.gate("atlas@3.0"),
        lambda: small.agreement(
            frame.select("id", "hypothesis"), test_set="calls", transcriber="b"
        ),
        lambda: ingest(small, utterances(4).head(12), "2.0", "2026-02-01"),
        lambda: ingest(small, utterances(5).head(12), "1.0", "2026-01-01", replace=True),
    ]
    for change in changes:
        change()
        cached = files_of(small.build().path)
        discard_generated(small.folder)
        assert files_of(small.build().path) == cached


def test_a_dated_scorecard_outlasts_later_ingests_and_rescoring(workspace):
    site = workspace.folder / "site"
    before, version_before = files_of(site / CARD), text_of(site, VERSION)
    ingest(workspace, utterances(8), "1.5", "2026-01-15")
    ingest(workspace, utterances(9), "1.0", "2026-03-01")
    ingest(workspace, utterances(10).head(20), "3.0", "2026-04-01", revise=True)
    workspace.build()
    assert files_of(site / CARD) == before
    assert "Against atlas 1.0" in version_before
    assert "Against atlas 1.5" in text_of(site, VERSION)
    workspace.rescore("atlas@2.0", normalizer="none", primary=True, language_mode="forced")
    workspace.build()
    for name in ("languages.csv", "change.csv"):
        assert (site / CARD / name).read_bytes() == before[name]
    assert "main scorecard uses none" in text_of(site, CARD)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mkdocs.yml", "site_name: [", "mkdocs.yml"),
        ("mkdocs.yml", "- a list", "name: value"),
        ("mkdocs.yml", "plugins: [no-such-plugin]", "no-such-plugin"),
        ("mkdocs.yml", "theme: readthedocs", "material"),
        ("mkdocs.yml", "site_dir: .", "folder of its own"),
        ("mkdocs.yml", "site_dir: data", "did not build"),
        ("site-custom/templates/home.html", "\n{% if %}", "home.html, line 2"),
        ("site-custom/templates/home.html", "\n\n{{ nothing.at_all }}", "home.html, line 3"),
    ],
)
def test_a_failed_build_says_why_and_leaves_the_old_site(workspace, name, text, cause):
    before = files_of(workspace.folder / "site")
    write(workspace, name, text)
    with pytest.raises(ScorecardError, match=cause):
        workspace.build()
    assert files_of(workspace.folder / "site") == before
    assert list(workspace.folder.glob(".site*")) == []


def test_a_folder_that_someone_else_made_is_never_erased(small):
    write(small, "site/index.html", "my own page")
    with pytest.raises(ScorecardError, match="did not build"):
        small.build()
    assert files_of(small.folder / "site") == {"index.html": b"my own page"}


def test_another_sites_settings_are_refused(small):
    write(small, "mkdocs.yml", "site_name: Manual")
    write(small, "docs/index.md", "# Manual")
    with pytest.raises(ScorecardError, match="another site"):
        small.build()


def test_dotfiles_survive_even_a_build_killed_between_its_renames(workspace):
    site = workspace.folder / "site"
    write(workspace, "site/.git/HEAD", "ref")
    write(workspace, "site/stale.html", "old")
    site.rename(workspace.folder / ".site.scorecard-old")
    workspace.build()
    assert (site / ".git/HEAD").read_text() == "ref"
    assert not (site / "stale.html").exists()


def test_a_linked_site_folder_stays_a_link(workspace, tmp_path):
    shutil.rmtree(workspace.folder / "site")
    (tmp_path / "www").mkdir()
    (workspace.folder / "site").symlink_to(tmp_path / "www")
    assert workspace.build().path.is_symlink()
    assert (tmp_path / "www/index.html").is_file()


def test_name_logo_colours_notes_and_templates_are_the_users(small):
    look = "site_name: Our voices\nsite_url: https://example.org/asr\nsite_dir: public\n"
    look += "theme: {logo: logo.svg, palette: {primary: teal}}\nextra_css: [own.css]"
    write(small, "mkdocs.yml", look)
    write(small, "site-custom/files/logo.svg", "<svg/>")
    write(small, "site-custom/notes/atlas@1.0.md", "Trained on **more** calls.")
    write(small, "site-custom/notes/atlas@9.md", "Misnamed.")
    own = '{% extends "default/version.html" %}{% block runs %}Ask the speech team.{% endblock %}'
    write(small, "site-custom/templates/version.html", own)
    result = small.build()
    source = source_of(small.folder / "public", "systems/atlas/1.0")
    for expected in (
        "Our voices", '../logo.svg"', 'data-md-color-primary="teal"', "own.css", "site.css",
        "<strong>more</strong>", "Ask the speech team.",
    ):  # fmt: skip
        assert expected in source
    assert "fonts.g" not in source
    assert 'href="https://example.org/asr/systems/' in (result.path / "feed.xml").read_text()
    assert ["docs_dir" in result.notes[0], "atlas@9.md" in result.notes[1]] == [True, True]


def test_plain_mkdocs_builds_the_same_pages(workspace):
    site = workspace.folder / "site"
    before = {address: text_of(site, address) for address in ("", VERSION, f"{CARD}/nqo")}
    names = files_of(site).keys()
    shutil.rmtree(site)
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"]
    subprocess.run(command, cwd=workspace.folder, check=True)
    assert files_of(site).keys() == names
    assert {address: text_of(site, address) for address in before} == before
    assert workspace.build().notes == []


def test_the_checkout_has_the_starter_settings():
    assert (Path(__file__).parents[2] / "mkdocs.yml").read_text("utf-8") == look.STARTER
