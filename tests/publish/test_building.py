"""Builds are whole, repeatable and the user's to restyle."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from publish.site_support import CARD, VERSION, files_of, ingest, source_of, text_of, utterances

from typer_app.errors import ScorecardError
from typer_app.publish import discard_generated, mkdocs_config, scorecard_pages

pytestmark = pytest.mark.slow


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
    ingest(workspace, utterances(10), "3.0", "2026-04-01")
    workspace.build()
    assert files_of(site / CARD) == before
    assert "Against atlas 1.0" in version_before
    assert "Against atlas 1.0" in text_of(site, VERSION)  # the baseline that the gate judged by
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
def test_a_failed_build_says_why_and_leaves_the_old_site(small_built, name, text, cause):
    before = files_of(small_built.folder / "site")
    write(small_built, name, text)
    with pytest.raises(ScorecardError, match=cause):
        small_built.build()
    assert files_of(small_built.folder / "site") == before
    assert list(small_built.folder.glob(".site*")) == []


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


def test_dotfiles_survive_even_a_build_killed_between_its_renames(small_built):
    site = small_built.folder / "site"
    write(small_built, "site/.git/HEAD", "ref")
    write(small_built, "site/stale.html", "old")
    site.rename(small_built.folder / ".site.scorecard-old")
    small_built.build()
    assert (site / ".git/HEAD").read_text() == "ref"
    assert not (site / "stale.html").exists()


def test_a_linked_site_folder_stays_a_link(small_built, tmp_path):
    shutil.rmtree(small_built.folder / "site")
    (tmp_path / "www").mkdir()
    (small_built.folder / "site").symlink_to(tmp_path / "www")
    assert small_built.build().path.is_symlink()
    assert (tmp_path / "www/index.html").is_file()


def test_name_logo_colours_notes_and_templates_are_the_users(small):
    own_look = "site_name: Our voices\nsite_url: https://example.org/asr\nsite_dir: public\n"
    own_look += "theme: {logo: logo.svg, palette: {primary: teal}}\nextra_css: [own.css]"
    write(small, "mkdocs.yml", own_look)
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
    expected = ["docs_dir", "font: false", "atlas@9.md", "own.css, which is not in site-custom/"]
    assert all(words in note for words, note in zip(expected, result.notes, strict=True))


def test_an_override_that_no_page_uses_is_named_even_when_the_pages_are_cached(small):
    overrides = {
        "card/facts.html": '{% include "signed.html" %}',
        "signed.html": "Signed by the speech team.",
        "sections/causes.html": "",
        "card/gate.html": "No page has this template.",
        "spot_check.html": "This store has no spot check.",
    }
    for name, text in overrides.items():
        write(small, f"site-custom/templates/{name}", text)
    for built in (small.build(), small.build()):
        assert "Signed by the speech team." in text_of(built.path, "systems/atlas/1.0")
        named = [name for name in overrides if any(f"/{name} " in note for note in built.notes)]
        assert named == ["card/gate.html", "spot_check.html"]


def test_a_page_that_something_else_wrote_to_is_made_again(small_built):
    first = files_of(small_built.folder / "site")
    write(small_built, "site/systems/atlas/1.0/index.html", "Defaced.")
    assert files_of(small_built.build().path) == first


def test_a_damaged_cache_is_made_again(small_built):
    first = files_of(small_built.folder / "site")
    for file in small_built.folder.glob(".scorecard/cache/*/1"):
        file.unlink()
    write(small_built, ".scorecard/built.json", "{")
    assert files_of(small_built.build().path) == first


def test_a_site_that_site_dir_left_behind_is_named_until_it_is_deleted(small_built):
    for name in ("public", "www"):
        write(
            small_built,
            "mkdocs.yml",
            mkdocs_config.STARTER.replace("site_dir: site", f"site_dir: {name}"),
        )
        notes = small_built.build().notes
    for name, note in zip(("site", "public"), notes, strict=True):
        assert f"An earlier site is still in {small_built.folder / name}, " in note
        shutil.rmtree(small_built.folder / name)
    assert small_built.build().notes == []


def test_plain_mkdocs_deploys_the_same_site_with_its_dotfiles(workspace, tmp_path):
    write(workspace, "site-custom/files/.nojekyll", "")
    for name in (".htaccess", ".well-known/security.txt"):
        write(workspace, f"site-custom/files/{name}", "Require valid-user")
    ours = files_of(workspace.build().path)
    assert ours[".htaccess"] == ours[".well-known/security.txt"] == b"Require valid-user"
    remote = tmp_path / "remote.git"
    for command in (
        ["git", "init", "--bare", remote],
        ["git", "init"],
        ["git", "config", "user.name", "test"],
        ["git", "config", "user.email", "test@example.org"],
        ["git", "remote", "add", "origin", remote],
        ["git", "commit", "--allow-empty", "--message", "Start"],
        [sys.executable, "-m", "mkdocs", "gh-deploy", "--no-history", "--strict", "--quiet"],
        ["git", "clone", "--branch", "gh-pages", remote, tmp_path / "pages"],
    ):
        subprocess.run(command, cwd=workspace.folder, check=True, capture_output=True)
    shutil.rmtree(tmp_path / "pages/.git")
    assert files_of(tmp_path / "pages") == ours
    (workspace.folder / "site-custom/files/.htaccess").unlink()
    assert workspace.build().notes == []
    assert not (workspace.folder / "site/.htaccess").exists()


def test_the_checkout_has_the_starter_settings():
    assert (Path(__file__).parents[2] / "mkdocs.yml").read_text("utf-8") == mkdocs_config.STARTER
