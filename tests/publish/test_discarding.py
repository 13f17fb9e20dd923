import shutil

import pytest
from publish.site_support import files_of, words_in

from typer_app.publish import discard_generated

pytestmark = pytest.mark.slow

WORDS = ["zorblat", "spkid00", "clipid03"]


def test_every_site_is_cleared_and_what_others_put_there_stays(small_built):
    folder = small_built.folder
    config = folder / "mkdocs.yml"
    config.write_text(config.read_text().replace("site_dir: site", "site_dir: public"))
    small_built.build()
    small_built._build(small_built._settings(), "examples", is_preview=True)
    shutil.copytree(folder / "public", folder / ".public.scorecard-old")  # a build was killed
    theirs = [folder / name for name in ("site/CNAME", "site/systems/atlas/a.txt", "public/.git/x")]
    theirs.append(folder / "elsewhere/index.html")
    for file in theirs:
        file.parent.mkdir(exist_ok=True)
        file.write_text("not built")
    (folder / "site/systems/link").symlink_to(folder / "elsewhere")

    assert discard_generated(folder) == [folder / "site", folder / "public"]
    for name in ("site", "public", ".scorecard", ".public.scorecard-old"):
        assert words_in(folder / name, WORDS) == set()
    assert {file.read_text() for file in theirs} == {"not built"}
    built = small_built.build()
    assert words_in(built.path, WORDS) == set(WORDS)
    assert not any("earlier site" in note for note in built.notes)


def test_a_site_is_found_without_its_history_and_a_strangers_is_left(small_built):
    folder = small_built.folder
    (folder / "site").rename(folder / "public")
    (folder / "mkdocs.yml").write_text("site_dir: public")
    shutil.rmtree(folder / ".scorecard")
    (folder / "site/systems").mkdir(parents=True)
    for name in ("index.html", "systems/index.html"):
        (folder / "site" / name).write_text("another site")
    discard_generated(folder)
    assert words_in(folder / "public", WORDS) == set()
    assert len(files_of(folder / "site")) == 2
