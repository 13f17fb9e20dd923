"""The scripts of docs/ci.md, each run in an empty folder as on a machine of its own."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml
from support import speakers, table

from typer_app import Workspace

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[1] / "docs" / "ci.md").read_text("utf-8")
FIRST_TIME, *NAMED = re.findall(r"(?s)```sh\n(.*?)```", PAGE)
SCRIPTS = {script.split()[1]: script for script in NAMED}


def test_the_workflow_runs_every_script():
    (workflow,) = re.findall(r"(?s)```yaml\n(.*?)```", PAGE)
    steps = [step for job in yaml.safe_load(workflow)["jobs"].values() for step in job["steps"]]
    called = re.findall(r"sh -e (\S+)", " ".join(step.get("run", "") for step in steps))
    assert called == list(SCRIPTS)


def test_a_team_checks_measures_merges_and_ships(tmp_path):
    shared = tmp_path / "shared" / "data"
    shared.mkdir(parents=True)

    def job(script, errors=10, **variables):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        (folder / "scorecard.toml").write_text("[[gate.protect]]\nmax_regression = 0.03", "utf-8")
        for test_set, language in (("calls", "en"), ("radio", "fr")):
            table(speakers([errors] * 8, language=language)).write_csv(folder / f"{test_set}.csv")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["sh", "-ec", SCRIPTS.get(script, script)],
            cwd=folder,
            env=os.environ | {"PATH": path, "SHARED": str(shared)} | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert "Error" not in done.stderr, done.stderr
        return done.returncode

    assert job(FIRST_TIME, VERSION="1.0") == 0
    assert job("ci/check.sh", 20, NUMBER="17", TEST_SET="calls") == 1
    assert job("ci/measure.sh", 5, VERSION="2.0", TEST_SET="calls") == 0
    assert job("ci/measure.sh", 5, VERSION="2.0", TEST_SET="radio") == 0
    assert job("ci/decide.sh", VERSION="2.0") == 0
    assert job("ci/ship.sh", VERSION="2.0") == 0
    assert job("ci/check.sh", 10, NUMBER="18", TEST_SET="radio") == 1  # as good as 1.0 was
    listing = Workspace(shared.parent).list()
    assert sorted((run["version"], run["gate"], run["is_in_use"]) for run in listing.runs) == [
        *[("1.0", None, False)] * 2,
        *[("2.0", "pass", True)] * 2,
    ]
