"""The tutorial prints what it quotes, and the links of the manual hold."""

import os
import re
import subprocess
import sys
from pathlib import Path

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
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]
    broken = []
    for page in pages:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    readme = pages[0].read_text("utf-8")
    assert [page.name for page in pages[1:] if f"docs/{page.name}" not in readme] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
