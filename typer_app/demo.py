"""Load the bundled evaluations. data/demo/README.md says what they are."""

from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.intake.request import Request, as_date
from typer_app.intake.tables import Progress
from typer_app.settings import FILE_NAME, Settings, load_settings
from typer_app.store import catalog
from typer_app.workspace import Workspace

SIMULATED = "Simulated data: the calls, the recognizers and the transcribers are all fictional."
TEST_SETS = {
    "calls": {
        "description": "The callers' side of simulated calls to a shop's customer service.",
        "transcribed_by": "No one: a script assembled the references from model-written sentences.",
        "instructions": "Verbatim, with numbers in digits and decisive elements marked.",
        "notice": SIMULATED,
    },
}


@dataclass(frozen=True)
class _Run:
    file: str  # in the folder that is named after its test set
    name: str
    date: str
    language_mode: str = "forced"
    custom_vocabulary: str | None = None


RUNS = (
    _Run("calls/atlas-1.0.csv", "atlas@1.0", "2026-01-12"),
    _Run("calls/atlas-1.0-again.csv", "atlas@1.0", "2026-03-09"),
    _Run("calls/atlas-2.0.csv", "atlas@2.0", "2026-05-18"),
    _Run("calls/boreal-7.csv", "boreal@7", "2026-09-07"),
    _Run("calls/atlas-3.0.csv", "atlas@3.0", "2026-09-14"),
    _Run("calls/atlas-3.0-detected.csv", "atlas@3.0", "2026-09-14", "detected"),
    _Run("calls/atlas-3.0-vocabulary.csv", "atlas@3.0", "2026-09-14", "forced", "catalogue"),
)
CONDITIONS = {"calls": {"audio": "8 kHz telephone (simulated)"}}


def load_demo(folder: Path, progress: Progress) -> None:
    """Each step changes nothing if it was done before, so an interrupted load can be resumed."""
    with as_file(files("typer_app.demo_data") / FILE_NAME) as settings_file:
        _Demo(folder, settings_file.parent, progress).load()


class _Demo(Workspace):
    """A workspace that scores with the demo's settings, whatever its own file says."""

    def __init__(self, folder: Path, data: Path, progress: Progress) -> None:
        super().__init__(folder)
        self._data = data
        self._report = progress

    def _settings(self) -> Settings:
        return load_settings(self._data)

    def load(self) -> None:
        with self._database.exclusive():
            self._refuse_real_results()
            self._write_new(FILE_NAME, (self._data / FILE_NAME).read_text("utf-8"))
            for done, run in enumerate(RUNS):
                self._report("Loading the demo", done, len(RUNS) + 1)
                self._take(self._request(run))
            self._follow_up()

    def _refuse_real_results(self) -> None:
        if not self._database.path.exists():
            return
        with self._database.reading() as store:
            notices = {each.notice for each in catalog.scorings(store)}
            notices |= {row["notice"] for row in catalog.spot_check_totals(store)}
        if notices - {about["notice"] for about in TEST_SETS.values()}:
            raise ScorecardError(
                "this store holds your own results, and the demo's must not mix with them",
                "Give the demo a folder of its own: scorecard -C demo demo",
                path=self._database.path,
            )

    def _request(self, run: _Run) -> Request:
        path = self._data / run.file
        system, version = run.name.split("@")
        return Request(
            sources=[path],
            reference=[path.with_name("references.csv")],
            system=system,
            version=version,
            test_set=path.parent.name,
            date=as_date(run.date),
            language_mode=run.language_mode,
            custom_vocabulary=run.custom_vocabulary,
            conditions=CONDITIONS[path.parent.name],
            about_test_set=TEST_SETS[path.parent.name],
        )

    def _follow_up(self) -> None:
        calls = self._data / "calls"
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
        self.rescore("atlas@3.0", normalizer="house-toneless", language_mode="forced")
        self.gate("atlas@2.0")
        self.gate("atlas@3.0", language_mode="forced")
