"""The manual's path from a plan to a French brief prints what it quotes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from typer_app import Workspace
from typer_app.locales import load_locale
from typer_app.report import transcribers

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]


def blocks(page, language):
    text = (CHECKOUT / "docs" / page).read_text("utf-8")
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def test_the_page_on_planning_quotes_the_default_plan(tmp_path):
    assert blocks("planning.md", "text") == [Workspace(tmp_path).plan(0.02).sentence + "\n"]


def test_a_contact_centre_gets_from_a_plan_to_a_french_brief(tmp_path):
    (tmp_path / "data").symlink_to(CHECKOUT / "data")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", "".join(blocks("contact-centre.md", "sh"))],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    quoted = [line for block in blocks("contact-centre.md", "text") for line in block.splitlines()]
    assert quoted and [line for line in quoted if line not in done.stdout] == []
    folder = tmp_path / "contact-centre"
    instructions = (folder / "consignes.txt").read_text("utf-8")
    assert instructions.startswith(transcribers.TITLE.in_locale(load_locale("fr")))
    assert 'lang="fr"' in (folder / "decision.html").read_text("utf-8")
