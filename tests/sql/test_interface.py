"""The views as analysts meet them: documented, and open to older clients."""

import json
import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest

from typer_app import Workspace
from typer_app.demo import load_demo

DOCS = Path(__file__).parents[2] / "docs"
COOKBOOK = dict(
    re.findall(r"(?s)## ([^\n]+).*?```sql\n(.*?)```", (DOCS / "cookbook.md").read_text())
)
OLD_CLIENT = """
import duckdb, json, sys
assert duckdb.__version__.startswith("1.1.")
connection = duckdb.connect(sys.argv[1], read_only=True)
print(json.dumps([connection.execute(sql).fetchall() for sql in json.load(sys.stdin)], default=str))
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("demo"))
    load_demo(workspace.folder, lambda *_: None)
    (workspace.folder / "scorecard.toml").write_text(
        '[normalizers.tones]\nextends = "nko"\ndiacritics = "separate"'
    )
    workspace.rescore("boreal@7", normalizer="tones")
    return workspace


def test_every_view_and_column_has_a_comment_in_the_file(demo):
    rows = demo.sql(
        "select view_name, column_name, views.comment, columns.comment from duckdb_views() as views"
        " join duckdb_columns() as columns on view_oid = table_oid where not views.internal"
    ).rows()
    assert len(rows) > 400
    assert [row[:2] for row in rows if not all(row)] == []


def test_the_reference_is_current():
    generated = runpy.run_path(str(DOCS / "make_views.py"))["reference"]()
    assert (DOCS / "views.md").read_text("utf-8") == generated + "\n", "run docs/make_views.py"


def test_the_cookbook_answers_each_question(demo):
    assert len(COOKBOOK) >= 12
    assert [question for question, sql in COOKBOOK.items() if demo.sql(sql).is_empty()] == []


@pytest.mark.parametrize("rewritten", [False, True])
def test_duckdb_1_1_gives_the_same_rows(demo, rewritten):
    python = os.environ.get("OLD_DUCKDB_PYTHON")
    if not python and not os.environ.get("CI"):
        pytest.skip("set OLD_DUCKDB_PYTHON to a Python that has DuckDB 1.1")
    if rewritten:
        demo.forget("caller-001")
    views = demo.sql("select view_name from duckdb_views() where not internal")["view_name"]
    queries = [f"from {view} order by all limit 3000" for view in views]
    queries.append(list(COOKBOOK.values())[-1])
    path = demo.folder / "data" / "results.duckdb"
    done = subprocess.run(
        [python, "-c", OLD_CLIENT, path],
        input=json.dumps(queries + list(COOKBOOK.values())),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for query, old in zip(queries, json.loads(done.stdout), strict=False):
        new = json.loads(json.dumps(demo.sql(query).rows(), default=str))
        assert len(old) == len(new) > 0, query
        for old_row, new_row in zip(old, new, strict=True):
            assert old_row == [pytest.approx(v) if type(v) is float else v for v in new_row], query
