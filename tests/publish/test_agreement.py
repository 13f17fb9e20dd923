"""Over random histories, every verdict on the site is the one that its command gives."""

import random
import re
from xml.etree import ElementTree

import pytest
from publish.site_support import source_of, text_of
from rank.rank_support import plus, system
from support import add_all, settings

from typer_app import Workspace
from typer_app.wording import VERDICT_LABELS, percent

pytestmark = pytest.mark.slow

RULES = '[[gate.protect]]\nlanguage = "fr"\nmax_rate = 0.3\nmax_regression = 0.04\n'
VERSIONS = ["1.0", "1.1", "2.0-rc1", "2.0"]
ANSWERS = {"pass": "Yes", "fail": "No", "undecided": "Undecided"}
TAGS = {"pass": "Passes", "fail": "Fails", "undecided": "Undecided"}
BADGES = {"pass": "gate passed", "fail": "gate failed", "undecided": "gate undecided"}
CHANGES = {"better": "Better overall", "worse": "Worse overall", "within_noise": "No clear change"}


class History:
    """Commands run at random, with what `gate` answered on the current revision."""

    def __init__(self, folder, seed):
        self.workspace, self.rng = Workspace(folder), random.Random(seed)
        settings(self.workspace, RULES)
        self.versions, self.outcomes, self.shipped, self.revision = [], {}, None, 1

    def ingest(self, version):
        points = self.rng.choices([0, 1, 12, 30], [4, 2, 2, 1], k=2)
        errors = {
            tag: plus(more, self.rng.randrange(3))
            for tag, more in zip(("fr", "bm"), points, strict=True)
        }
        run = system("atlas", errors, version)
        add_all(self.workspace, run)
        self.versions.append(version)

    def gate(self, version):
        self.outcomes[version] = self.workspace.gate(f"atlas@{version}").outcome

    def ship(self, version):
        self.workspace.ship(f"atlas@{version}")
        self.shipped = version

    def revise(self):
        sheet = self.workspace.folder / "sheet.csv"
        words = " ".join(f"v{at}x" for at in range(self.rng.choice([5, 100])))
        sheet.write_text(f"id,corrected\nu{self.revision},{words}")
        self.revision = self.workspace.revise(sheet, test_set="calls").revision
        self.outcomes.clear()

    def compared(self, baseline, version):
        return self.workspace.compare(f"atlas@{baseline}", f"atlas@{version}").overall


def outcome_in(text, opening, words):
    said = re.search(f"{opening}({'|'.join(words.values())})\\b", text)
    return said and next(outcome for outcome in words if words[outcome] == said[1])


def check(history, just_gated):
    """Build on the last build's cache. A decision may lapse, unless it has only just been made."""
    site, revision = history.workspace.build().path, history.revision
    entries = list(ElementTree.parse(site / "feed.xml").iterfind("{*}entry"))
    feed = {entry.findtext("{*}title"): entry.findtext("{*}summary") for entry in entries}
    assert len(entries) == len(feed) == len(history.versions)
    latest = max(history.versions, key=VERSIONS.index)
    home, system_page = text_of(site, ""), text_of(site, "systems/atlas")
    for version in history.versions:
        page = f"systems/atlas/{version}"
        dated = [f"{page}/2026-03-01_calls", *(f"{page}/2026-03-01_calls_r{n}" for n in (2, 3))]
        for old in dated[: revision - 1]:
            assert "May it ship? Outdated" in text_of(site, old)
        texts = [text_of(site, page), text_of(site, dated[revision - 1])]
        (summary,) = (feed[title] for title in feed if title.startswith(f"atlas {version} "))
        said = {outcome_in(text, r"May it ship\? ", ANSWERS) for text in texts}
        said.add(outcome_in(summary, "Release gate: ", {name: name for name in ANSWERS}))
        if version == latest:
            said |= {outcome_in(text, "Release gate ", TAGS) for text in (home, system_page)}
            badge = (site / "systems/atlas/badge.svg").read_text("utf-8")
            said.add(outcome_in(badge, re.escape(f"atlas {latest}: "), BADGES))
        (outcome,) = said
        assert outcome == history.outcomes.get(version) or (not outcome and version != just_gated)
        for text in texts:
            if against := re.search(r"against \S+ for atlas (\d[\w.-]*\w)", text):
                overall = history.compared(against[1], version)
                assert f"What changed? {CHANGES[overall.verdict]}" in text
                assert f"{percent(overall.candidate)}, against {percent(overall.baseline)}" in text
            else:
                assert "First version" in text
    if history.shipped not in (None, latest):
        overall = history.compared(history.shipped, latest)
        sentence = (
            f"Against {history.shipped}, the version in use: "
            f"{VERDICT_LABELS[overall.verdict].capitalize()} "
            f"from {percent(overall.baseline)} to {percent(overall.candidate)}."
        )
        assert sentence in home
        assert sentence in system_page
    if "gate passed" in source_of(site, "systems/atlas") + badge:
        assert history.workspace.gate(f"atlas@{latest}").outcome == "pass"


@pytest.mark.parametrize("seed", range(2))
def test_every_verdict_on_the_site_agrees_with_its_command(tmp_path, seed):
    history = History(tmp_path, seed)
    rng = history.rng
    for version in [VERSIONS[0], *rng.sample(VERSIONS[1:], 3)]:
        history.ingest(version)
        history.gate(version)
        if rng.random() < 0.3:
            history.ship(version)
    check(history, None if history.shipped == version else version)
    steps = [history.revise, lambda: history.ship(rng.choice(VERSIONS[:-1]))]
    for step in rng.sample(steps, 2):
        step()
        gated = rng.choice([None, *VERSIONS, VERSIONS[-1]])
        if gated:
            history.gate(gated)
        check(history, gated)
