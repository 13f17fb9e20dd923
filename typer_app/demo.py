"""Load the bundled evaluations. data/demo/README.md says what they are."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.intake.request import Request, as_date
from typer_app.intake.scoring import Progress
from typer_app.settings import FILE_NAME, Settings, load_settings
from typer_app.starter import write_new
from typer_app.store import catalog
from typer_app.workspace import Workspace

DATA = Path(str(files("typer_app.demo_data")))
SIMULATED = "Simulated data: the calls, the recognizers and the transcribers are all fictional."
TEST_SETS = {
    "calls": {
        "description": "The callers' side of simulated calls to a shop's customer service.",
        "transcribed_by": "No one: a script assembled the references from model-written sentences.",
        "instructions": "Verbatim, with numbers in digits and decisive elements marked.",
        "notice": SIMULATED,
    },
    "synthetic": {
        "description": "Everyday sentences and short replies, read by twelve espeak-ng voices.",
        "transcribed_by": "No one: the references are the model-written sentences that were read.",
        "notice": "Synthetic speech, real recognizers: Whisper transcribed espeak-ng voices. "
        "These rates do not say how it does on people.",
    },
}
CONDITIONS = {
    "calls": {"audio": "simulated telephone"},
    "synthetic": {"audio": "espeak-ng 1.51", "decoding": "greedy", "transformers": "5.27.1"},
}


@dataclass(frozen=True)
class _Run:
    test_set: str  # also the folder of its files
    file: str
    name: str
    date: str
    language_mode: str = "forced"
    custom_vocabulary: str | None = None


RUNS = (
    _Run("calls", "atlas-1.0.csv", "atlas@1.0", "2026-01-12"),
    _Run("calls", "atlas-1.0-again.csv", "atlas@1.0", "2026-03-09"),
    _Run("calls", "atlas-2.0.csv", "atlas@2.0", "2026-05-18"),
    _Run("calls", "boreal-7.csv", "boreal@7", "2026-09-07"),
    # Dated before its forced twin, so that atlas@3.0 alone names the forced run.
    _Run("calls", "atlas-3.0-detected.csv", "atlas@3.0", "2026-09-11", "detected"),
    _Run("calls", "atlas-3.0.csv", "atlas@3.0", "2026-09-14"),
    _Run("calls", "atlas-3.0-vocabulary.csv", "atlas@3.0", "2026-09-14", "forced", "catalogue"),
    _Run("synthetic", "whisper-tiny-forced.jsonl", "whisper@tiny", "2026-12-26"),
    _Run("synthetic", "whisper-tiny-detected.jsonl", "whisper@tiny", "2026-12-26", "detected"),
    _Run("synthetic", "whisper-base-forced.jsonl", "whisper@base", "2026-12-26"),
    _Run("synthetic", "whisper-base-detected.jsonl", "whisper@base", "2026-12-26", "detected"),
)


def load_demo(folder: Path, progress: Progress) -> None:
    """No step changes anything when repeated, so a second call finishes an interrupted one."""
    _Demo(folder).load(progress)


class _Demo(Workspace):
    """A workspace that scores with the demo's settings, whatever its own file says."""

    def _settings(self) -> Settings:
        return load_settings(DATA)

    def load(self, progress: Progress) -> None:
        with self._database.exclusive():
            self._refuse_other_results()
            write_new(self.folder / FILE_NAME, (DATA / FILE_NAME).read_text("utf-8"))
            for done, run in enumerate(RUNS):
                progress("Loading the demo", done, len(RUNS) + 1)
                self._take(_request(run))
            progress("Loading the demo", len(RUNS), len(RUNS) + 1)
            self._follow_up()

    def _refuse_other_results(self) -> None:
        if not self._database.path.exists():
            return
        with self._database.reading() as store:
            scorings, spot_checks = catalog.scorings(store), catalog.spot_check_totals(store)
        # The notice alone does not tell: a user's run on a demo test set has it too.
        ours = {(run.test_set, run.name, run.date) for run in RUNS}
        if any(row["notice"] != SIMULATED for row in spot_checks) or not all(
            each.notice and (each.test_set, each.run, str(each.date)) in ours for each in scorings
        ):
            raise ScorecardError(
                "this store holds your own results, and the demo's must not mix with them",
                "Give the demo a folder of its own: scorecard -C demo demo",
                path=self._database.path,
            )

    def _follow_up(self) -> None:
        calls = DATA / "calls"
        self.agreement(
            calls / "second-transcriber.csv",
            test_set="calls",
            transcriber="simulated transcriber",
            date="2026-01-19",
        )
        self.spot_check(
            calls / "spot-check.csv",
            calls / "spot-check-transcripts.csv",
            system="atlas",
            version="3.0",
            date="2026-09-01",
            notice=SIMULATED,
        )
        self.rescore("atlas@3.0", normalizer="house-toneless")
        self.gate("atlas@2.0")
        self.gate("atlas@3.0")


def _request(run: _Run) -> Request:
    system, version = run.name.split("@")
    return Request(
        sources=[DATA / run.test_set / run.file],
        reference=[DATA / run.test_set / "references.csv"],
        system=system,
        version=version,
        test_set=run.test_set,
        date=as_date(run.date),
        language_mode=run.language_mode,
        custom_vocabulary=run.custom_vocabulary,
        conditions=CONDITIONS[run.test_set],
        about_test_set=TEST_SETS[run.test_set],
    )
