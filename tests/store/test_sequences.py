"""Random sequences of commands, checked against a model that is only arithmetic.

To run more of them: SEQUENCES=20 pytest tests/store/test_sequences.py
"""

import os
import random
import re
import shutil
from dataclasses import dataclass, field

import pytest
from support import add_all, base_tables, run_of, settings, utterance

from typer_app import Workspace
from typer_app.publish.addresses import of_scorings, of_version
from typer_app.store import catalog

LIMIT = 0.3
WORDS = {f"speaker{at}": words for at, words in enumerate([40, 40, 50, 50, 60, 60])}
COMMANDS = ["ingest", "replace", "rescore", "gate", "gate", "gate", "remove", "forget", "build"]


@dataclass
class Run:
    errors: dict[str, int]
    shouts: bool  # in capitals, so that every word is wrong under `none`
    normalizers: list[str] = field(default_factory=lambda: ["standard"])
    primary: str = "standard"


class Model:
    """Each command changes the workspace and the model, and returns the version it is about."""

    def __init__(self, workspace, seed):
        self.workspace, self.random = workspace, random.Random(seed)
        self.runs, self.speakers, self.versions = {}, list(WORDS), 0
        self.answers = []

    def rate(self, version, normalizer):
        run, words = self.runs[version], sum(WORDS[speaker] for speaker in self.speakers)
        if run.shouts and normalizer == "none":
            return 1
        return sum(run.errors[speaker] for speaker in self.speakers) / words

    def any_version(self):
        return self.random.choice(sorted(self.runs))

    def ingest(self):
        self.versions += 1
        return self._store(str(self.versions), Run({}, False))

    def replace(self):
        version = self.any_version()
        return self._store(version, self.runs[version], replace=True)

    def _store(self, version, run, **options):
        least = self.random.choice([1, 25])
        run.errors = {speaker: least + self.random.randrange(4) for speaker in WORDS}
        run.shouts = self.random.random() < 0.7
        rows = [utterance(WORDS[s], run.errors[s], speaker=s, language="en") for s in WORDS]
        for row in rows if run.shouts else ():
            row["hypothesis"] = row["hypothesis"].upper()
        add_all(self.workspace, run_of(rows, version, **options))
        self.runs[version] = run
        return version

    def rescore(self):
        version, is_primary = self.any_version(), self.random.random() < 0.7
        run = self.runs[version]
        normalizer = "none" if run.primary == "standard" else "standard"
        self.workspace.rescore(f"asr@{version}", normalizer=normalizer, primary=is_primary)
        run.normalizers += [normalizer] * (normalizer not in run.normalizers)
        run.primary = normalizer if is_primary else run.primary
        return version

    def gate(self):
        version = self.any_version()
        is_good = self.rate(version, self.runs[version].primary) <= LIMIT
        assert self.workspace.gate(f"asr@{version}").outcome == ("pass" if is_good else "fail")
        return version

    def remove(self):
        version = self.any_version()
        if len(self.runs) > 1:
            self.workspace.remove(f"asr@{version}")
            del self.runs[version]
        return version

    def forget(self):
        if len(self.speakers) > 4:
            self.workspace.forget(self.speakers.pop(self.random.randrange(len(self.speakers))))

    def build(self):
        site = self.workspace.build().path
        with self.workspace._database.reading() as store:
            scorings = catalog.scorings(store)
        addresses = of_scorings(scorings)
        pages = [(addresses[each.scoring_id], each) for each in scorings]
        pages += [(of_version("asr", each.version), each) for each in scorings if each.is_primary]
        for address, scoring in pages:
            page = (site / address / "index.html").read_text("utf-8")
            rate = self.rate(scoring.version, scoring.normalizer)
            answer = re.search(r'May it ship\?.*?class="sc-answer">([^<]+)', page, re.S)[1]
            assert f"{rate:.1%}" in page
            assert answer in ("Not checked", "Yes" if rate <= LIMIT else "No"), address
            self.answers.append(answer)

    def check_figures(self):
        query = "select version, normalizer, is_primary, micro_wer from run_scores"
        assert sorted(self.workspace.sql(query).rows()) == [
            (version, name, name == run.primary, pytest.approx(self.rate(version, name)))
            for version, run in sorted(self.runs.items())
            for name in sorted(run.normalizers)
        ]


def rows_by_version(workspace):
    """Every row that belongs to a run. One whose run is gone is a KeyError."""
    tables = base_tables(workspace)
    of_run = {run["run_id"]: run["version"] for run in tables["runs"]}
    of_scoring = {each["scoring_id"]: of_run[each["run_id"]] for each in tables["scorings"]}
    found = {version: [] for version in of_run.values()}
    for name, rows in tables.items():
        for row in rows:
            if row.get("run_id"):
                found[of_run[row["run_id"]]].append((name, row))
            elif row.get("scoring_id"):
                found[of_scoring[row["scoring_id"]]].append((name, row))
    return found


def without(rows, speakers):
    gone = {list(WORDS).index(speaker) for speaker in speakers}
    # Forgetting blanks the examples in a scoring's warnings.
    return [
        (name, row | {"warnings": None}) for name, row in rows if row.get("position") not in gone
    ]


def files_of(site):
    return {file.relative_to(site): file.read_bytes() for file in site.rglob("*") if file.is_file()}


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("SEQUENCES", "1"))))
def test_any_sequence_of_commands_leaves_a_true_store_and_site(workspace, tmp_path_factory, seed):
    settings(workspace, f"[[gate.protect]]\nmax_rate = {LIMIT}")
    model, before = Model(workspace, seed), {}
    middle = model.random.sample(COMMANDS, len(COMMANDS)) + model.random.choices(COMMANDS[:4], k=3)
    for command in ["ingest", "ingest", *middle, "gate", "build"]:
        speakers = set(model.speakers)
        touched = getattr(model, command)()
        after = rows_by_version(workspace)
        forgotten = speakers - set(model.speakers)
        for version in before.keys() - {touched}:
            assert without(after[version], ()) == without(before[version], forgotten), command
        model.check_figures()
        before = after
    assert {"Yes", "No"} & set(model.answers)

    fresh = Workspace(tmp_path_factory.mktemp("fresh"))
    shutil.copytree(workspace.folder / "data", fresh.folder / "data")
    shutil.copy(workspace.folder / "scorecard.toml", fresh.folder)
    assert files_of(fresh.build().path) == files_of(workspace.folder / "site")
