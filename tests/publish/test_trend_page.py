"""A system's page says what changed, and gives each step's verdict."""

import re

import pytest
from publish.site_support import source_of, text_of
from rank.rank_support import BASE, plus, system
from support import add_all

from typer_app import Workspace

pytestmark = pytest.mark.slow


def test_each_step_has_its_verdict_and_the_sentence_names_the_regression(tmp_path):
    workspace = Workspace(tmp_path)
    add_all(
        workspace,
        system("atlas", {"fr": plus(35), "bm": plus(15)}, "1"),
        system("atlas", {"fr": plus(35, 2), "bm": plus(15, 2)}, "2"),
        system("atlas", {"fr": BASE, "bm": plus(25)}, "3"),
    )
    site = workspace.build().path
    text = text_of(site, "systems/atlas")
    for earlier in "21":
        assert (
            f"Version 3 is better than {earlier}: the word error rate fell from 30.0% to 17.5%. "
            "But it is worse in Bambara (20.0% to 30.0%)."
        ) in text
    source = source_of(site, "systems/atlas")
    rows = re.search("<tbody>(.*?)</tbody>", source, re.S)[1].split("</tr>")[:-1]
    # Overall, then Bambara and French.
    marks = [re.findall(r"sc-tag sc-(\w+)", row) for row in rows]
    assert marks == [["better", "worse", "better"], ["within_noise"], []]
    assert source.count("var(--sc-bad)") == 1
