"""Load the bundled evaluations. data/demo/README.md says what they are."""

import datetime
import shutil
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.intake import evaluation, rescoring, spot_check
from typer_app.intake.ingest import ingest
from typer_app.intake.opening import database_of
from typer_app.intake.request import Request
from typer_app.readers.schema import Progress, ReadOptions
from typer_app.results.gate import run_gate
from typer_app.settings import FILE_NAME, Settings, load_settings
from typer_app.starter import write_new
from typer_app.store import Database, catalog, spot_checks
from typer_app.store.queries import spot_checks as spot_check_queries
from typer_app.store.spot_checks import NewSpotCheck
from typer_app.text.resolve import resolve_normalizer
from typer_app.verdicts.selection import Selector
from typer_app.verdicts.shipping import ship

DATA = Path(str(files("typer_app.demo_data")))
SIMULATED = "Simulated data: the calls, the recognizers and the transcribers are all fictional."
_SPOT_CHECK = NewSpotCheck("atlas", "3.0", datetime.date(2026, 9, 1), SIMULATED)


def load_demo(folder: Path, progress: Progress) -> None:
    """Load the demo. No step changes anything twice, so a second call finishes the first.

    It scores with the demo's settings, whatever the workspace's own file says.
    """
    database, settings = database_of(folder, progress), load_settings(DATA)
    requests = evaluation.requests(DATA / "evaluation.toml")
    with database.exclusive():
        _refuse_other_results(database, requests)
        write_new(folder / FILE_NAME, (DATA / FILE_NAME).read_text("utf-8"))
        if (clips := DATA / "synthetic" / "audio").is_dir():
            shutil.copytree(clips, folder / "demo-audio", dirs_exist_ok=True)
        ingest(database, requests, settings, DATA, progress)
        _follow_up(database, settings, progress)


def _refuse_other_results(database: Database, requests: Sequence[Request]) -> None:
    if not database.path.exists():
        return
    with database.reading() as store:
        scorings, checks = catalog.scorings(store), spot_check_queries.totals(store, None)
    # The notice alone does not tell: a user's run on a demo test set has it too.
    demo_runs = {(run.test_set, run.system, run.version, run.date) for run in requests}
    if any(row["notice"] != SIMULATED for row in checks) or not all(
        run.notice and (run.test_set, run.system, run.version, run.date) in demo_runs
        for run in scorings
    ):
        raise ScorecardError(
            "this store holds your own results, and the demo's must not mix with them",
            "Give the demo a folder of its own: scorecard -C demo demo",
            path=database.path,
        )


def _follow_up(database: Database, settings: Settings, progress: Progress) -> None:
    """Add what an evaluation file cannot: a spot check, a second scoring and releases."""
    sheet, transcripts = (DATA / "calls" / f"spot-check{part}.csv" for part in ("", "-transcripts"))
    normalizer = resolve_normalizer(settings.scoring.normalizer, settings.normalizers, DATA)
    items = spot_check.match_sheet(sheet, [transcripts], ReadOptions(), normalizer, None)
    with database.writing() as store:
        if not spot_check_queries.totals(store, None):
            spot_checks.save(store, _SPOT_CHECK, items, replace=False)
        rescoring.rescore(store, Selector("atlas@3.0"), "house-toneless", settings, DATA, progress)
    run_gate(database, Selector("atlas@2.0"), None, None, settings)
    ship(database, "atlas@2.0")
    run_gate(database, Selector("atlas@3.0"), None, None, settings)
