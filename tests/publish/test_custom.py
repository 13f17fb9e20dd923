"""The publisher's notes, files and colours work, or the build says why not."""

import re

import pytest
from publish.site_support import source_of, words_in

from typer_app.publish import mkdocs_config
from typer_app.publish.draft import Draft
from typer_app.publish.notes import Notes

pytestmark = pytest.mark.slow

PAGES = {"atlas@1.0": "systems/atlas/1.0", "lab/big@2": "systems/lab-big/2"}


def noted(folder, text, *others):
    """The first link of a note on atlas 1.0, the files that are published, and the warnings."""
    for name in ("notes/atlas@1.0.md", *others):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    notes, draft = Notes(folder, PAGES), Draft(folder / "draft")
    own = [name.removeprefix("files/") for name in others if name.startswith("files/")]
    for name in ("archive/index.md", *(f"{page}/index.md" for page in PAGES.values()), *own):
        draft.write(name, "")
    notes.attach(draft)
    link = re.search(r'(?:src|href)="(.*?)"', notes.html["atlas@1.0"])
    return link and link[1], list(draft.files), list(notes.warnings(draft))


@pytest.mark.parametrize(
    ("text", "file", "link"),
    [
        ("![](my%20plot.png)", "notes/my plot.png", "../../../assets/notes/my%20plot.png"),
        ("<img src='img/a.png'>", "notes/img/a.png", "../../../assets/notes/img/a.png"),
        ("![](plot.png)", "files/plot.png", "../../../plot.png"),
        ("![](../files/plot.png)", "files/plot.png", "../../../plot.png"),
        ("![](../../../plot.png)", "files/plot.png", "../../../plot.png"),
        ("[a](/about.md#us)", "files/about.md", "../../../about.html#us"),
        ("[a](lab/big@2.md)", "notes/lab/big@2.md", None),
        ("[a](archive/)", None, "../../../archive/index.html"),
        ("[a](/systems/lab-big/2)", None, "../../lab-big/2/index.html"),
        ("[a](#gate)", None, "#gate"),
        ("[a](https://example.org/a.md)", None, "https://example.org/a.md"),
    ],
)
def test_a_notes_links_lead_where_they_did_from_its_file(tmp_path, text, file, link):
    found, _, warnings = noted(tmp_path, text, *filter(None, [file]))
    assert found == (link or "../../lab-big/2/index.html")
    assert [each for each in warnings if "atlas@1.0.md" in each] == []


@pytest.mark.parametrize(
    ("text", "file", "warning"),
    [
        ("![](gone.png)", None, "links to gone.png, which is not on the site"),
        ("![](../secret.png)", "secret.png", "links to ../secret.png, which is not on the site"),
        ("![](https://example.org/a.png)", None, "makes its page contact example.org"),
        ("", "notes/atlas-1.0.md", "Did you mean atlas@1.0.md?"),
        ("", "notes/atlas@1.0.txt", "Did you mean atlas@1.0.md?"),
    ],
)
def test_a_note_that_cannot_work_gets_a_warning(tmp_path, text, file, warning):
    _, published, (said,) = noted(tmp_path, text, *filter(None, [file]))
    assert warning in said
    assert not any(name.startswith("assets/") for name in published)


@pytest.mark.parametrize(
    ("theme", "warning"),
    [
        ("{logo: logo.png}", "theme.logo in mkdocs.yml names logo.png, which is not in"),
        ("{logo: 'https://example.org/a.png'}", "makes every page contact example.org"),
        ("{palette: {primary: navy}}", "The primary colour in mkdocs.yml is navy"),
        ("\n  palette:\n    primary: #0b5fff", "is empty, so it has no effect"),
        ("{logo: here.svg, palette: [{primary: deep orange, accent: '#fc0'}]}", None),
    ],
)
def test_a_look_that_cannot_work_gets_a_warning(tmp_path, theme, warning):
    (tmp_path / "mkdocs.yml").write_text(f"theme: {theme}")
    notes = []
    read = mkdocs_config.read_config(
        tmp_path / "mkdocs.yml", tmp_path / "pages", notes, has_dotfiles=True
    )
    ours = {"here.svg", "assets/scorecard/site.css", "assets/scorecard/site.js"}
    assert [warning in each for each in mkdocs_config.warnings(read, ours)] == [True] * bool(
        warning
    )
    assert "leave out your dotfiles" in notes[1]


def test_an_exact_colour_is_used_and_its_links_stay_readable(small_built, visit):
    from axe_playwright_python.sync_playwright import Axe

    folder = small_built.folder
    brand = re.sub(r"primary: \w+", 'primary: "#FFD500"', mkdocs_config.STARTER)
    (folder / "mkdocs.yml").write_text(brand)
    (folder / "site-custom/notes").mkdir(parents=True)
    (folder / "site-custom/notes/atlas@1.0.md").write_text("![A plot](plot.svg)")
    plot = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    (folder / "site-custom/notes/plot.svg").write_text(plot)
    result = small_built.build()
    assert result.notes == []
    assert "#FFD500" in source_of(result.path, "")
    for scheme in ("light", "dark"):
        page = visit(result.path, "systems/atlas/1.0", color_scheme=scheme, reduced_motion="reduce")
        header = page.locator(".md-header").evaluate(
            "each => getComputedStyle(each).backgroundColor"
        )
        assert header == "rgb(255, 213, 0)"
        assert page.get_by_alt_text("A plot").evaluate("each => each.naturalWidth") == 7
        assert Axe().run(page, options={"runOnly": ["color-contrast"]}).violations_count == 0


def test_a_private_build_names_the_breakdowns_that_it_withheld(small):
    (small.folder / "scorecard.toml").write_text('[site]\ntranscripts = "none"')
    (note,) = small.build().notes
    assert note.endswith('\nbreakdowns = ["channel", "client", "prompt"]')


def test_a_font_in_the_theme_is_not_loaded_from_google(small):
    (small.folder / "mkdocs.yml").write_text("theme:\n  name: material\n  font:\n    text: Lato\n")
    built = small.build()
    assert not words_in(built.path, ["fonts.googleapis", "fonts.gstatic"])
    assert any("theme.font" in note for note in built.notes)
