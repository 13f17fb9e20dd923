"""Without --full, the commands give the answer and what speaks against it."""

import json

import pytest
from support import add_all, run_of, speakers
from typer.testing import CliRunner

from typer_app import Workspace
from typer_app.cli.app import app

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Run a command on two versions. The second is better in English and worse in Bambara."""
    workspace = Workspace(tmp_path_factory.mktemp("short"))
    runs = []
    for version, english, bambara in [("1", 40, 10), ("2", 10, 20)]:
        rows = speakers([english + at % 3 for at in range(12)], accent="north")
        runs.append(run_of(rows, version, test_set="english"))
        rows += speakers([bambara + at % 2 for at in range(12)], language="bm", accent="south")
        runs.append(run_of(rows, version))
    add_all(workspace, *runs)

    def printed(command):
        result = CliRunner().invoke(app, ["-C", str(workspace.folder), *command.split()])
        assert result.exit_code == 0, result.output
        return result.stdout

    return printed


@pytest.mark.parametrize(
    ("command", "answer", "detail"),
    [
        ("show asr@2", "Bambara needs most attention", "Causes of the errors"),
        ("compare asr@1 asr@2", "But it is worse in Bambara", "The change by cause"),
        ("rank asr@1 asr@2", "asr 1 is better in Bambara", "By language"),
    ],
)
def test_full_adds_the_detail_and_markdown_always_has_it(run, command, answer, detail):
    short, full, markdown = (
        run(f"{command} --test-set calls {option}") for option in ("", "--full", "--markdown")
    )
    assert answer in short and detail not in short and "--full adds" in short
    for whole in (full, markdown):
        assert answer in whole and detail in whole and "--full" not in whole


def test_json_is_whole(run):
    assert json.loads(run("compare asr@1 asr@2 --test-set calls --json"))["changed"]


@pytest.mark.parametrize("command", ["show asr@2", "compare asr@1 asr@2"])
def test_a_breakdown_that_was_asked_for_is_shown(run, command):
    rows = run(f"{command} --test-set calls --by accent").splitlines()
    assert {"north", "south"} <= {row.split()[0] for row in rows if row}


@pytest.mark.parametrize("command", ["show asr@2", "compare asr@1 asr@2"])
def test_one_language_is_one_row(run, command):
    table = run(f"{command} --test-set english").split("─\n")[1].split("\n\n")[0]
    (row,) = table.splitlines()
    assert row.startswith("English") and "11.0%" in row
