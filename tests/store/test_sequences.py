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

from typer_app import ScorecardError, Workspace
from typer_app.publish.addresses import of_scorings, of_version
from typer_app.store import catalog

pytestmark = pytest.mark.slow

LIMIT = 0.3
WORDS = {f"speaker{at}": words for at, words in enumerate([40, 40, 50, 50, 60, 60])}
COMMANDS = [
    *("ingest", "replace", "rescore", "gate", "revise", "gate", "gate"),
    *("remove", "forget", "forget", "build"),
]


@dataclass
class Run:
    errors: dict[str, int]
    shouts: bool  # in capitals, so that every word is wrong under `none`
    normalizers: list[str] = field(default_factory=lambda: ["standard"])
    primary: str = "standard"
    earlier: dict[int, tuple] = field(default_factory=dict)  # by revision: normalizers and primary


class Model:
    """Each command changes the workspace and the model, and returns the version it is about."""

    def __init__(self, workspace, seed):
        self.workspace, self.random = workspace, random.Random(seed)
        self.runs, self.speakers, self.versions = {}, list(WORDS), 0
        self.answers = []
        # For each revision, the speakers whose reference has gained a word that no run has.
        self.corrected = {1: []}
        # Its speakers are other people with the same labels, and nothing may touch it.
        others = [utterance(9, 1, speaker=label) for label in WORDS]
        add_all(workspace, run_of(others, "0", system="bystander", test_set="other"))

    @property
    def revision(self):
        return max(self.corrected)

    def row(self, speaker, errors=0):
        row = utterance(WORDS[speaker], errors, id=f"of-{speaker}", speaker=speaker, language="en")
        row["reference"] += "".join(" more" for s in self.corrected[self.revision] if s == speaker)
        return row | {"recording": f"call-{speaker}", "customer": f"Mx {speaker}"}

    def rate(self, version, normalizer, revision):
        run, words = self.runs[version], sum(WORDS[speaker] for speaker in self.speakers)
        if run.shouts and normalizer == "none":
            return 1
        added = sum(speaker in self.speakers for speaker in self.corrected[revision])
        return (sum(run.errors[speaker] for speaker in self.speakers) + added) / (words + added)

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
        rows = [self.row(speaker, run.errors[speaker]) for speaker in WORDS]
        for row in rows if run.shouts else ():
            row["hypothesis"] = row["hypothesis"].upper()
        add_all(self.workspace, run_of(rows, version, normalizer=run.primary, **options))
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
        is_good = self.rate(version, self.runs[version].primary, self.revision) <= LIMIT
        assert self.workspace.gate(f"asr@{version}").outcome == ("pass" if is_good else "fail")
        return version

    def remove(self):
        version = self.any_version()
        if len(self.runs) > 1:
            self.workspace.remove(f"asr@{version}")
            del self.runs[version]
        return version

    def revise(self):
        speaker, sheet = self.random.choice(self.speakers), self.workspace.folder / "sheet.csv"
        for run in self.runs.values():
            run.earlier[self.revision] = [*run.normalizers], run.primary
        self.corrected[self.revision + 1] = [*self.corrected[self.revision], speaker]
        sheet.write_text(f"id,corrected\nof-{speaker},{self.row(speaker)['reference']}\n")
        assert self.workspace.revise(sheet, test_set="calls").revision == self.revision

    def forget(self):
        speaker = self.speakers.pop(self.random.randrange(len(self.speakers)))
        with pytest.raises(ScorecardError, match="several test sets"):
            self.workspace.forget(speaker)
        whom = [
            {"speaker": speaker.upper(), "test_set": "calls"},
            {"recording": f"call-{speaker}"},
            {"where": f"customer=mx {speaker}", "everywhere": True},
        ]
        assert self.workspace.forget(**self.random.choice(whom)).utterances == 1
        stored = (self.workspace.folder / "data" / "results.duckdb").read_bytes()
        assert f"call-{speaker}".encode() not in stored

    def build(self):
        site = self.workspace.build().path
        with self.workspace._database.reading() as store:
            scorings = catalog.scorings(store)
        addresses = of_scorings(scorings)
        scorings = [scoring for scoring in scorings if scoring.system == "asr"]
        pages = [(addresses[scoring.scoring_id], scoring) for scoring in scorings]
        pages += [
            (of_version("asr", scoring.version), scoring)
            for scoring in scorings
            if scoring.is_primary and scoring.revision == self.revision
        ]
        for address, scoring in pages:
            page = (site / address / "index.html").read_text("utf-8")
            rate = self.rate(scoring.version, scoring.normalizer, scoring.revision)
            answer = re.search(r'May it ship\?.*?class="sc-answer">([^<]+)', page, re.S)[1]
            assert f"{rate:.1%}" in page
            if scoring.revision < self.revision:
                assert answer == "Outdated", address
            else:
                assert answer in ("Not checked", "Yes" if rate <= LIMIT else "No"), address
            self.answers.append(answer)

    def check_figures(self):
        query = """
            select scores.version, revision, scores.normalizer, scores.is_primary, micro_wer
            from run_scores as scores inner join scorings using (scoring_id)
            where scores.system = 'asr'
        """
        assert sorted(self.workspace.sql(query).rows()) == [
            (version, at, name, name == primary, pytest.approx(self.rate(version, name, at)))
            for version, run in sorted(self.runs.items())
            for at, (names, primary) in sorted(
                (run.earlier | {self.revision: (run.normalizers, run.primary)}).items()
            )
            for name in sorted(names)
        ]


def rows_by_copy(workspace):
    """Give each run's rows on each revision. A row whose run is gone is a KeyError."""
    tables = base_tables(workspace)
    ids = {(row["test_set_id"], row["position"]): row["id"] for row in tables["utterances"]}
    of_run = {run["run_id"]: (run["version"], run["test_set_id"]) for run in tables["runs"]}
    of_scoring = {row["scoring_id"]: of_run[row["run_id"]] for row in tables["scorings"]}
    copies = {copy: [] for copy in of_run.values()}
    for name, rows in tables.items():
        for row in rows:
            if row.get("run_id") or row.get("scoring_id"):
                copy = of_run[row["run_id"]] if row.get("run_id") else of_scoring[row["scoring_id"]]
                utterance_id = ids[copy[1], row["position"]] if "position" in row else None
                copies[copy].append((name, utterance_id, row))
    return copies


def without(rows, speakers):
    gone = {f"of-{speaker}" for speaker in speakers}
    # Forgetting blanks the examples in a scoring's warnings.
    return [(name, row | {"warnings": None}) for name, id_, row in rows if id_ not in gone]


def files_of(site):
    return {file.relative_to(site): file.read_bytes() for file in site.rglob("*") if file.is_file()}


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("SEQUENCES", "1"))))
def test_any_sequence_of_commands_leaves_a_true_store_and_site(workspace, tmp_path_factory, seed):
    settings(workspace, f"[[gate.protect]]\nmax_rate = {LIMIT}")
    model, before = Model(workspace, seed), {}
    middle = model.random.sample(COMMANDS, len(COMMANDS)) + model.random.choices(COMMANDS[:5], k=3)
    for command in ["ingest", "ingest", *middle, "gate", "build"]:
        speakers = set(model.speakers)
        touched = getattr(model, command)()
        after = rows_by_copy(workspace)
        forgotten = speakers - set(model.speakers)
        for copy in (copy for copy in before if copy[0] != touched):
            assert without(after[copy], ()) == without(before[copy], forgotten), command
        model.check_figures()
        before = after
    assert {"Yes", "No"} & set(model.answers)

    fresh = Workspace(tmp_path_factory.mktemp("fresh"))
    shutil.copytree(workspace.folder / "data", fresh.folder / "data")
    shutil.copy(workspace.folder / "scorecard.toml", fresh.folder)
    assert files_of(fresh.build().path) == files_of(workspace.folder / "site")
