"""Write the fixture of a new store format. Never write an existing format's again.

python tests/store/make_format_fixture.py
"""

import gzip
import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb

sys.path.append(str(Path(__file__).parents[1]))
from support import add, everything, random_rows, settings, table

from typer_app import Workspace
from typer_app.store import schema

SETTINGS = """[site]
transcripts = "examples"

[scoring]
normalizer = "house"

[normalizers.house]
extends = "standard"
languages = { ary = "darija", bm = "bambara" }

[normalizers.tones]
extends = "standard"
diacritics = "separate"

[elements.terms]
product = ["mun"]

[[gate.protect]]
language = "bm"
max_rate = 0.30
max_regression = 0.01
min_speakers = 3

[[gate.protect]]
slice = { accent = "north" }
min_intact = 0.5
"""


def fill(workspace: Workspace) -> None:
    settings(workspace, SETTINGS)
    runs = [random_rows(0, 24, seed) for seed in range(4)]
    add(workspace, runs[0], "1", notice="Simulated data.", conditions={"seed": "1"})
    add(workspace, runs[1], "2")
    add(
        workspace,
        [row | {"detected_language": "fr"} for row in runs[2]],
        "2",
        language_mode="detected",
    )
    workspace.agreement(table(runs[3][:12]), test_set="calls", transcriber="B", date="2026-03-02")
    workspace.rescore("asr@1", normalizer="tones")
    workspace.gate("asr@2", language_mode="forced")
    sheet = workspace.folder / "heard.csv"
    sheet.write_text("call,type,element\nu0,name,Amina\nu0,number,12\n")
    calls = table([{"hypothesis": "amina wants 120"}])
    workspace.spot_check(sheet, calls, system="asr", version="2", date="2026-03-03")
    with closing(duckdb.connect(workspace.folder / "data" / "results.duckdb")) as connection:
        connection.execute("create table costs as select '1' as version, 40 as euros")
        connection.execute("create view priced as from costs join scorings using (version)")


if __name__ == "__main__":
    folder = Path(__file__).parent / "formats" / str(schema.current_format())
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(scratch)
        fill(workspace)
        store = (workspace.folder / "data" / "results.duckdb").read_bytes()
        views = {
            name: {column: [row[column] for row in rows] for column in rows[0]}
            for name, rows in everything(workspace).items()
        }
    (folder / "results.duckdb.gz").write_bytes(gzip.compress(store, mtime=0))
    (folder / "scorecard.toml").write_text(SETTINGS, "utf-8")
    expected = json.dumps(views, default=str).encode()
    (folder / "expected.json.gz").write_bytes(gzip.compress(expected, mtime=0))
