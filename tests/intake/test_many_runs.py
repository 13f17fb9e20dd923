"""One command for many runs: long and wide tables, and evaluation files."""

import datetime

import polars as pl
import pytest
from support import base_tables, table

from typer_app import ScorecardError, Workspace
from typer_app.intake import evaluation, request
from typer_app.intake.file_patterns import matches

pytestmark = pytest.mark.slow

SAID = {"a": "one two three four", "b": "five six"}
HEARD = {
    "atlas": {"a": "one two three four", "b": "five sex"},
    "boreal": {"a": "one too", "b": "five six"},
}
ERRORS = "select system, version, errors from run_scores order by all"
LONG = table(
    {"id": key, "reference": SAID[key], "hypothesis": text, "model": system}
    | {"line": "mobile", "confidence": f"0.{len(system)}", "latency": str(len(system))}
    for system, heard in HEARD.items()
    for key, text in heard.items()
)
FILE = """
[test_sets.calls]
reference = "calls/references.csv"
language = "en"
notice = "Simulated."
conditions = { line = "mobile" }

[[test_sets.calls.runs]]
files = "calls/{system}-{version}.csv"
conditions = { beam = 5 }

[[test_sets.calls.transcribers]]
name = "B"
files = "calls/second-person.csv"
"""


def ingest_long(workspace, rows=LONG, **options):
    options = {"test_set": "calls", "date": "2026-03-01", "columns": {"system": "model"}} | options
    return workspace.ingest(rows, **options)


def write(path, role, texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame({"id": list(texts), role: list(texts.values())}).write_csv(path)


@pytest.fixture
def listed(tmp_path):
    write(tmp_path / "calls" / "references.csv", "reference", SAID)
    write(tmp_path / "calls" / "second-person.csv", "hypothesis", {"a": "one two three for"})
    for system, heard in HEARD.items():
        write(tmp_path / "calls" / f"{system}-1.10.csv", "hypothesis", heard)
    (tmp_path / "evaluation.toml").write_text(FILE)
    return tmp_path / "evaluation.toml"


def test_a_long_table_gives_a_run_for_each_system_and_the_same_again(workspace):
    result = ingest_long(workspace)
    assert workspace.sql(ERRORS).rows() == [
        ("atlas", "unversioned", 1),
        ("boreal", "unversioned", 3),
    ]
    assert [(run.system, run.status) for run in result.runs] == [(s, "stored") for s in HEARD]
    assert result.next_commands == ("rank --test-set calls", "build")
    stored = base_tables(workspace)
    assert {row["name"] for row in stored["attributes"] if row["run_id"] is None} == {"line"}
    assert [row["latency"] for row in stored["hypotheses"]] == [5, 5, 6, 6]
    assert not any("own values" in note for note in result.notes)
    assert ingest_long(workspace).status == "unchanged"

    changed = LONG.with_columns(
        pl.col("model").replace("atlas", "cirrus"), pl.col("hypothesis").replace("one too", "one")
    )
    with pytest.raises(ScorecardError, match="boreal@unversioned is already stored"):
        ingest_long(workspace, changed)
    assert base_tables(workspace) == stored


def test_a_wide_table_names_its_runs_after_its_columns(workspace):
    rows = table(
        {
            "id": key,
            "reference": said,
            "atlas@2": HEARD["atlas"][key],
            "boreal": HEARD["boreal"][key],
        }
        for key, said in SAID.items()
    )
    workspace.ingest(rows, test_set="calls", wide=["atlas@2", "boreal"])
    assert workspace.sql(ERRORS).rows() == [("atlas", "2", 1), ("boreal", "unversioned", 3)]
    assert base_tables(workspace)["attributes"] == []


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"system": "atlas"}, "Leave out --system"),
        (
            {"columns": {"system": "model", "version": "line"}, "version": "1"},
            "Leave out --version",
        ),
        ({"columns": {}}, "--column system=HEADER"),
        ({"columns": {}, "system": "atlas"}, "--version undisclosed"),
    ],
)
def test_a_run_is_named_once(workspace, options, remedy):
    with pytest.raises(ScorecardError, match=remedy):
        ingest_long(workspace, **options)


def test_apply_stores_what_is_listed_and_changes_nothing_on_another_day(listed, monkeypatch):
    workspace = Workspace(listed.parent / "workspace")
    write(listed.parent / "calls" / "misnamed.csv", "hypothesis", SAID)
    planned = workspace.apply(listed, dry_run=True)
    (stray,) = (note for note in planned.notes if note.startswith("Passed over"))
    assert stray.count(".csv") == 1 and "misnamed" in stray
    assert [run.would_be for run in planned.runs] == ["stored"] * 3
    assert not workspace.folder.exists()

    assert workspace.apply(listed).status == "stored"
    assert workspace.sql(ERRORS).rows() == [("atlas", "1.10", 1), ("boreal", "1.10", 3)]
    assert workspace.sql("select distinct conditions, notice from scorings").rows() == [
        ('{"beam": "5", "line": "mobile"}', "Simulated.")
    ]
    assert workspace.sql("select transcriber, errors from agreement_scores").rows() == [("B", 1)]

    store = workspace.folder / "data" / "results.duckdb"
    before, today = store.read_bytes(), datetime.date.today()
    monkeypatch.setattr(request.Request, "day", today + datetime.timedelta(days=40))
    assert workspace.apply(listed).status == "unchanged"

    write(listed.parent / "calls" / "atlas-2.csv", "hypothesis", SAID)
    write(listed.parent / "calls" / "boreal-1.10.csv", "hypothesis", SAID)
    with pytest.raises(ScorecardError, match=r"(?s)line 8: boreal@1.10 is already.*--replace"):
        workspace.apply(listed)
    assert store.read_bytes() == before
    runs = workspace.apply(listed, replace=True).runs
    assert [run.status for run in runs] == ["unchanged", "stored", "replaced", "unchanged"]
    assert runs[2].date == today


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{system}-", "{sytem}-", r"(?s)line 9: \{sytem\}.*\{system\}"),
        ("{system}-{version}.csv", "*.json", r"line 9: No file fits"),
        ("references.csv", "refs.csv", r"line 3: No file fits"),
        ("{system}-{version}", "atlas-{version}", r"(?s)line 8: The system is not named.*keys"),
        ("conditions = { beam = 5 }", "version = 1.10", r"line 10: .*text in quotes"),
        ("conditions = { beam = 5 }", 'version = "1"', r"version is both stated"),
        ("conditions = { beam = 5 }", 'date = "3/4/2026"', r"(?s)line \d+: .*year first"),
        ("references.csv", "{system}.csv", r"line 3: Only the files of runs"),
        ('"calls/references.csv"', '""', r"line 3: No file fits"),
        ("[[test_sets.calls.runs]]", "[test_sets.calls.runs]", r"line 8: .*double brackets"),
        ("notice", "notise", r'(?s)line 5: .*Did you mean "notice"'),
        ('name = "B"\n', "", r"line 12: .*name"),
    ],
)
def test_a_mistake_in_the_file_names_its_line(listed, old, new, message):
    listed.write_text(FILE.replace(old, new))
    with pytest.raises(ScorecardError, match=message):
        evaluation.requests(listed)


def test_a_run_that_is_listed_twice_is_refused(listed):
    listed.write_text(FILE + '[[test_sets.calls.runs]]\nfiles = "calls/{system}-{version}.csv"')
    with pytest.raises(ScorecardError, match=r"line 15: atlas@1.10 is given twice"):
        Workspace(listed.parent).apply(listed)


def test_a_pattern_groups_files_into_runs_in_the_order_of_their_versions(tmp_path):
    folder = tmp_path / "it's [1]"
    for name in ("big-asr/1.10/a", "big-asr/1.10/b", "big-asr/1.9/a", "big-asr/1.9/.hidden"):
        write(folder / f"{name}.json", "hypothesis", SAID)
    found = matches(folder, ["{system}/{version}/*.json"])
    assert [(names, [path.stem for path in paths]) for names, paths in found] == [
        ({"system": "big-asr", "version": "1.9"}, ["a"]),
        ({"system": "big-asr", "version": "1.10"}, ["a", "b"]),
    ]
