"""The views as analysts meet them: documented, and open to older clients."""

import json
import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest
from support import add_all, run_of, speakers

from typer_app import Workspace
from typer_app.demo import load_demo
from typer_app.store import schema
from typer_app.store.catalog import Transcriber
from typer_app.store.connection import as_records

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
COOKBOOK = dict(
    re.findall(r"(?s)## ([^\n]+).*?```sql\n(.*?)```", (DOCS / "cookbook.md").read_text())
)
OLD_CLIENT = """
import duckdb, json, sys
assert duckdb.__version__.startswith("1.1.")
connection = duckdb.connect(sys.argv[1], read_only=True)
connection.execute("set enable_progress_bar = false")
results = []
for sql in json.load(sys.stdin):
    # As the cookbook advises for macros, which it would otherwise plan for minutes.
    is_view = "(" not in sql
    disabled = "" if is_view else "filter_pushdown,compressed_materialization"
    connection.execute(f"set disabled_optimizers = '{disabled}'")
    results.append(connection.execute(sql).fetchall())
print(json.dumps(results, default=str))
"""
MIX = """'{"fr": 0.6, "bm": 0.4}'"""
GROUPS = "['channel', 'channel × duration'], [2, 5]"
MACROS = [
    "paired_differences({old}, {new})",
    "differences_as_written({old}, {new})",
    "paired_element_differences({old}, {new})",
    f"paired_group_differences({{old}}, {{new}}, {GROUPS})",
    "paired_attribution_difference({meetings[0]}, {meetings[1]})",
    "cause_differences({old}, {new})",
    f"group_scores({{new}}, {GROUPS})",
    f"group_gaps({{new}}, {GROUPS})",
    "group_scores({timed[0]}, ['snr'], [2])",
    "weighted_scores([{old}, {new}], {mix})",
    "weighted_languages([{old}, {new}], {mix})",
    "ranking([{old}, {new}], {mix})",
    "language_ranking([{old}, {new}])",
    "head_to_head([{old}, {new}], {mix})",
    "ranking_across([{old}, {new}], {mix})",
    "trade_offs({timed}, null)",
    "gate_figures({new}, 'bm', 'channel', 'mobile', [2, 5])",
    "gate_regressions({old}, {new}, null, 'duration', '2-5 s', [2, 5])",
]


def meeting(path, names):
    turns = zip(names, ["Good morning, Bo.", "Is it raining?"], strict=True)
    segments = [
        {"session_id": call, "speaker": name, "words": text, "start_time": at, "end_time": at + 1}
        for at, (name, text) in enumerate(turns)
        for call in "abc"
    ]
    path.write_text(json.dumps(segments))
    return path


def what_the_demo_lacks(folder):
    """Speakers on both sides, latencies, a number to cut, three systems that agree, hesitations."""
    said = {"test_set": "meetings", "reference": meeting(folder / "said.json", "xy")}
    for names in ("12", "11"):
        yield run_of(meeting(folder / f"{names}.json", names), names, **said)
    rows = speakers([1] * 10, words=8, duration=4.0, latency=0.5)
    rows = [row | {"snr": str(at)} for at, row in enumerate(rows)]
    for system in ("one", "two", "three"):
        yield run_of(rows, system=system, test_set="timed")
    yield run_of([{"reference": "um okay", "hypothesis": "ok"}], test_set="tidy", language="en")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("demo"))
    load_demo(workspace.folder, lambda *_: None)
    (workspace.folder / "scorecard.toml").write_text(
        '[normalizers.tones]\nextends = "nko"\ndiacritics = "separate"\n'
        "[scoring]\nformatting = true"
    )
    workspace.rescore("boreal@7", normalizer="tones")
    add_all(workspace, *what_the_demo_lacks(workspace.folder))
    return workspace


def test_every_view_and_column_has_a_comment_in_the_file(demo):
    rows = demo.sql(
        "select view_name, column_name, views.comment, columns.comment from duckdb_views() as views"
        " join duckdb_columns() as columns on view_oid = table_oid"
        " where not views.internal and views.schema_name = 'main'"
    ).rows()
    assert len(rows) > 400
    assert [row[:2] for row in rows if not all(row)] == []
    steps = demo.sql("select comment from duckdb_views() where schema_name = 'steps'")["comment"]
    assert len(steps) > 10 and all(steps)


def test_the_reference_is_current():
    generated = runpy.run_path(str(DOCS / "make_views.py"))["reference"]()
    assert (DOCS / "views.md").read_text("utf-8") == generated + "\n", "run docs/make_views.py"


def test_the_cookbook_answers_each_question(demo):
    assert len(COOKBOOK) >= 12
    assert [question for question, sql in COOKBOOK.items() if demo.sql(sql).is_empty()] == []


def test_every_documented_macro_is_tried_with_the_older_client(demo):
    names = demo.sql(
        "select function_name from duckdb_functions()"
        " where not internal and not starts_with(function_name, '_')"
    )["function_name"]
    assert set(names) == {call.split("(")[0] for call in MACROS} | {"speaker_intervals"}


def macro_queries(demo):
    def ids(condition):
        sql = f"select scoring_id from scorings where is_primary and {condition} order by all"
        return demo.sql(sql)["scoring_id"].to_list()

    values = {"old": ids("version = '2.0'")[0], "new": ids("system = 'boreal'")[0], "mix": MIX}
    values |= {name: ids(f"test_set = '{name}'") for name in ("meetings", "timed")}
    return [f"from {call.format(**values)} order by all" for call in MACROS]


@pytest.mark.parametrize("rewritten", [False, True])
def test_duckdb_1_1_gives_the_same_rows(demo, rewritten):
    python = os.environ.get("OLD_DUCKDB_PYTHON")
    if not python and not os.environ.get("CI"):
        pytest.skip("set OLD_DUCKDB_PYTHON to a Python that has DuckDB 1.1")
    if rewritten:
        demo.forget("caller-001")
    queries = [f"from {view} order by all limit 3000" for view in schema.our_views()]
    # The older client must read the file that `forget` writes anew; the SQL is the same in it.
    advice = [] if rewritten else list(COOKBOOK.values())
    queries += [] if rewritten else [advice[-1], *macro_queries(demo)]
    path = demo.folder / "data" / "results.duckdb"
    done = subprocess.run(
        [python, "-c", OLD_CLIENT, path],
        input=json.dumps(queries + advice),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for query, old in zip(queries, json.loads(done.stdout), strict=False):
        new = json.loads(json.dumps(demo.sql(query).rows(), default=str))
        assert len(old) == len(new) > 0, query
        for old_row, new_row in zip(old, new, strict=True):
            assert old_row == [pytest.approx(v) if type(v) is float else v for v in new_row], query


def test_a_record_is_refused_a_query_that_lacks_one_of_its_keys():
    row = {"run_id": 1, "transcriber": "second", "test_set": "calls", "revision": 1}
    with pytest.raises(TypeError, match="no date for Transcriber"):
        as_records(Transcriber, [row])
    whole = [row | {"date": None, "more": 1}]
    assert as_records(Transcriber, whole) == whole


def test_the_gate_macros_give_the_figures_of_the_views(demo):
    old, new = (
        demo.sql(f"select scoring_id from scorings where is_primary and {run}").item()
        for run in ("version = '2.0'", "system = 'boreal'")
    )
    figures = demo.sql(
        f"select figure, [value, low, high] from gate_figures({new}, 'bm', null, null, [2])"
        " where element_type is null"
    )
    figures = dict(figures.rows())
    in_bambara = f"where scoring_id = {new} and language = 'bm'"
    for figure, view in (("wer", "language_scores"), ("runaway_share", "runaway_scores")):
        columns = f"{figure}, {figure}_low, {figure}_high"
        expected = demo.sql(f"select {columns} from {view} {in_bambara}")
        assert figures[figure] == pytest.approx(expected.row(0))
    compared = demo.sql(
        "select difference, low, high"
        f" from paired_group_differences({old}, {new}, ['channel'], [2])"
        " where value = 'mobile'"
    )
    gated = demo.sql(
        "select difference, low, high"
        f" from gate_regressions({old}, {new}, null, 'channel', 'Mobile', [2])"
        " where not only_transcribed"
    )
    assert gated.row(0) == pytest.approx(compared.row(0))
