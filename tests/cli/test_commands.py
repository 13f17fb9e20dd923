import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from support import COMMAND, add_all, ingest_arguments, run_of, scorecard, settings, speakers, table

from typer_app import Workspace

pytestmark = pytest.mark.slow

HOSTILE = "\x1b[31m[bold]<b>a|b</b> [x](http://e) \u202e"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    errors = {"1": [10, 12, 11, 9], "2": [30, 33, 29, 31]}
    add_all(workspace, *(run_of(speakers(errors[v], accent=HOSTILE), v) for v in errors))
    return workspace


@pytest.fixture
def run(stored, monkeypatch, capsys, command_line):
    def run(*arguments, folder=stored.folder):
        monkeypatch.setattr(sys, "argv", ["scorecard", "-C", str(folder), *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            command_line()
        return stop.value.code, *capsys.readouterr()

    return run


def test_ingest_in_an_empty_folder_prints_the_scorecard_and_the_next_command(tmp_path):
    table(speakers([10, 20, 30], language="Bambara")).rename({"hypothesis": "pred_text"}).write_csv(
        tmp_path / "run.csv"
    )
    done = scorecard(tmp_path, *ingest_arguments("run.csv"))
    assert done.returncode == 0
    for part in ("hypothesis = pred_text", "about 20 errors per 100 words", "Bambara", "20.0%"):
        assert part in done.stdout
    assert "Next: scorecard build" in done.stderr


def test_bad_input_is_a_message_and_status_2(tmp_path):
    (tmp_path / "run.csv").write_text("id,reference,hypothesis\na,x,x\na,y,y\n")
    done = scorecard(tmp_path, *ingest_arguments("run.csv"))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: run.csv, line 3")


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"duckdb", "polars", "pydantic", "altair", "numpy", "mkdocs"}


@pytest.mark.parametrize("command", [["sql", "from range(200000)", "--csv"], ["show", "asr@1"]])
def test_a_closed_pipe_is_no_error(stored, command):
    query = ["-C", stored.folder, *command]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *query], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.parametrize("command", [["list"], ["list", "--json"], ["show", "asr@1"]])
def test_output_to_a_full_disk_is_a_clear_error(stored, command):
    with Path("/dev/full").open("w") as full:
        query = [*COMMAND, "-C", stored.folder, *command]
        result = subprocess.run(query, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert result.stderr == "Error: The output cannot be written: No space left on device.\n"
    assert result.returncode == 2


def test_any_script_prints_in_an_ascii_locale(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "ߒߞߏ | ɛ" in scorecard(tmp_path, "normalize", "ߒߞߏ, Ɛ!", env=environment).stdout


def test_compare_json_has_the_documented_shape(run):
    status, printed, _ = run("compare", "asr@1", "asr@2", "--json")
    result = json.loads(printed)
    assert (status, result["comparable"], result["reasons"]) == (0, True, [])
    for row in (result["overall"], *result["languages"]):
        assert row["low"] < row["difference"] == pytest.approx(0.2025)
        assert (row["floor"], row["verdict"]) == (None, "worse")


@pytest.mark.parametrize(
    ("rule", "status"),
    [("", 2), ("max_rate = 0.9", 0), ("max_rate = 0.2", 1), ("min_speakers = 9", 3)],
)
def test_the_gates_exit_status(stored, run, rule, status):
    settings(stored, rule and f"[[gate.protect]]\n{rule}")
    assert run("gate", "asr@2", "--markdown")[0] == status


@pytest.mark.parametrize("command", [["list"], ["show", "asr@2"], ["compare", "asr@1", "asr@2"]])
def test_reports_agree_in_every_form(run, command):
    assert "30.8%" in run(*command)[1]
    assert "| 30.8%" in run(*command, "--markdown")[1]
    assert "0.3075" in json.dumps(json.loads(run(*command, "--json")[1]))
    assert run(*command, "--json", "--markdown")[0] == 2


def test_users_text_stays_text(run):
    from markdown import markdown

    printed = run("show", "asr@1", "--by", "accent")[1]
    assert r"\x1b[31m[bold]<b>a|b</b> [x](http://e) \u202e" in printed
    html = markdown(run("show", "asr@1", "--by", "accent", "--markdown")[1], extensions=["tables"])
    assert "a|b" in html
    assert not any(live in html for live in ("<b>", "<a ", "\x1b"))


def test_sql_writes_every_format(run, tmp_path):
    query = (
        "select '=1+1' as text, -2 as number, [1] as list, sum(errors) as errors from run_scores"
    )
    assert run("sql", query, "--csv")[1] == "text,number,list,errors\n'=1+1,-2,[1],165\n"
    expected = [{"text": "=1+1", "number": -2, "list": [1], "errors": 165}]
    assert json.loads(run("sql", query, "--json")[1]) == expected
    assert run("sql", query, "-o", tmp_path / "out.parquet")[0] == 0
    assert pl.read_parquet(tmp_path / "out.parquet").to_dicts() == expected
    assert run("sql", "select 1 as a, interval 2 day as a", "--csv")[1] == "a,a_1\n1,2 days\n"
    # Where the list separator is a semicolon, a spreadsheet starts a cell after each one.
    cells = (
        """select unnest(['a;=1', 'well-known', null]) as "@b", 'x' as "^c.*$", sum(1) as "^d$" """
    )
    assert run("sql", cells, "--csv")[1] == "'@b,^c.*$,^d$\na;'=1,x,1\nwell-known,x,1\n,x,1\n"
    pivot = "pivot (select version, errors from run_scores) on version using sum(errors)"
    assert run("sql", pivot, "--csv")[1] == "1,2\n42,123\n"


@pytest.mark.parametrize(
    "query",
    [
        "drop view run_scores",
        "select 1; delete from base.counts",
        "copy (select 1) to '{out}'",
        "copy (pivot (select 1 as a, 2 as b) on a using sum(b)) to '{out}'",
        "attach '{out}' as other (read_write)",
        "select nothing",
        "",
    ],
)
def test_sql_only_reads(run, tmp_path, query):
    status, _, message = run("sql", query.format(out=tmp_path / "out"))
    assert (status, message[:6]) == (2, "Error:")
    assert not list(tmp_path.iterdir())


def test_init_keeps_what_is_there(workspace):
    settings(workspace, "# mine")
    assert {path.name for path in workspace.init()} == {"mkdocs.yml", ".gitignore"}
    assert (workspace.folder / "scorecard.toml").read_text() == "# mine"


@pytest.fixture
def in_a_copy(stored, run, tmp_path, monkeypatch):
    shutil.copytree(stored.folder / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    return lambda command: run(*command.split(), folder=".")


def test_agreement_prints_the_floor_and_can_be_removed(in_a_copy):
    table(speakers([2, 4])).select("id", said="hypothesis").write_csv("second.csv")
    command = "agreement second.csv --test-set calls --transcriber B --column hypothesis=said"
    status, printed, _ = in_a_copy(command)
    assert (status, "2 of the test set's 4 utterances" in printed) == (0, True)
    assert "3.0%" in printed
    assert "Removed B on calls" in in_a_copy("remove --transcriber B")[1]
    assert json.loads(in_a_copy("list --json")[1])["transcribers"] == []


def test_a_spot_check_goes_from_its_template_to_its_removal(in_a_copy):
    Path("calls.csv").write_text("id,hypothesis\nc1,this is amina about order 12\n")
    assert in_a_copy("spot-check --template heard.csv calls.csv")[0] == 0
    assert "c1" in Path("heard.csv").read_text("utf-8-sig")
    Path("heard.csv").write_text("call,type,element\nc1,name,Amina\nc1,number,13\n")
    assert in_a_copy("spot-check heard.csv calls.csv --system asr")[0] == 2
    status, printed, _ = in_a_copy("spot-check heard.csv calls.csv --system asr --version 2")
    assert (status, "1 of 2 decisive elements" in printed) == (0, True)
    assert "Removed the spot check of asr@2" in in_a_copy("remove asr@2 --spot-check")[1]
    listing = json.loads(in_a_copy("list --json")[1])
    assert (len(listing["runs"]), listing["spot_checks"]) == (2, [])


def test_a_spot_check_may_be_the_first_thing_in_a_store(tmp_path):
    (tmp_path / "calls.csv").write_text("id,hypothesis\nc1,this is amina\n")
    (tmp_path / "heard.csv").write_text("call,type,element\nc1,name,Amina\n")
    done = scorecard(tmp_path, "spot-check", "heard.csv", "calls.csv", "--system=a", "--version=1")
    assert "1 of 1 decisive element" in done.stdout


def test_remove_takes_one_named_run(in_a_copy):
    assert [in_a_copy(command)[0] for command in ("remove", "remove asr@9")] == [2, 2]
    status, printed, advice = in_a_copy("remove asr@1 --date 2026-03-01")
    assert (status, printed[:23]) == (0, "Removed asr@1 on calls,")
    assert "Next: scorecard build" in advice
    assert [run["version"] for run in json.loads(in_a_copy("list --json")[1])["runs"]] == ["2"]


def test_apply_prints_a_row_for_each_run(in_a_copy):
    for system in ("atlas", "boreal"):
        table(speakers([1, 2, 3])).write_csv(f"{system}.csv")
    Path("all.toml").write_text('[[test_sets.calls.runs]]\nfiles = "{system}.csv"\nversion = "7"')
    planned = json.loads(in_a_copy("apply all.toml --dry-run --json")[1])
    assert [(run["system"], run["missing"]) for run in planned["runs"]] == [
        ("atlas", 1),
        ("boreal", 1),
    ]
    _, printed, advice = in_a_copy("apply all.toml")
    assert "boreal@7" in printed and "2 runs: 2 stored." in printed
    assert "Next: scorecard rank --test-set calls" in advice
    assert "Nothing changed" in in_a_copy("apply all.toml")[1]


def test_a_file_named_like_an_interruption_is_only_missing(run):
    status, _, message = run(*ingest_arguments("interruptions.csv"))
    assert (status, message[:24]) == (2, "Error: interruptions.csv")
