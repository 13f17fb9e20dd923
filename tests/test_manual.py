"""The tutorial prints what it quotes, and the links of the manual hold."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]


def blocks(language):
    text = (CHECKOUT / "docs" / "tutorial.md").read_text("utf-8")
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def test_the_tutorial_leads_from_a_folder_to_a_site(tmp_path):
    (tmp_path / "data").symlink_to(CHECKOUT / "data")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = "".join(f'{block}echo "status $?"\n' for block in blocks("sh"))
    done = subprocess.run(
        ["sh", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert re.findall(r"(?m)^status (\d+)", done.stdout) == list("0000010"), done.stderr
    quoted = [line for block in blocks("text") for line in block.splitlines()]
    assert len(quoted) == 5
    assert [line for line in quoted if line not in done.stdout] == []
    assert (tmp_path / "first-comparison/site/test-sets/calls/index.html").is_file()


def test_every_link_in_the_manual_leads_somewhere():
    pages = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *CHECKOUT.glob("docs/*.md")]
    broken = []
    for page in pages:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    readme = pages[0].read_text("utf-8")
    assert [page.name for page in pages[2:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("page", ["commands", "results"])
def test_a_generated_page_is_up_to_date(page):
    generated = runpy.run_path(str(CHECKOUT / "docs" / f"make_{page}.py"))["reference"]()
    written = (CHECKOUT / "docs" / f"{page}.md").read_text("utf-8")
    assert written == generated + "\n", "run make docs"


def test_every_public_key_says_what_it_means():
    records = runpy.run_path(str(CHECKOUT / "docs" / "make_results.py"))["public_records"]()
    unexplained = [
        f"{record.__name__}.{key}"
        for record, fields in records.items()
        for key, (meaning, _) in fields.items()
        if not meaning
    ]
    assert unexplained == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
