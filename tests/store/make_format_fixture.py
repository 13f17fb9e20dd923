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
formatting = true

[weights]
bm = 0.7
en = 0.3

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


def add_meetings(workspace: Workspace) -> None:
    """Audio, times, speakers on both sides, further references, latency and a forgotten person."""
    said = ["Good morning, Amina.", "Order 12 is late.", "Is it?", "I am sorry."]
    segments = [
        {"recording": "m1", "audio": "m1.wav", "speaker": "ab"[at % 2], "language": "en"}
        | {"duration": 2}
        | {"start": 2 * at, "end": 2 * at + 2, "reference": [text, text.replace("12", "twelve")]}
        for at, text in enumerate(said)
    ]
    references = table([*segments, segments[0] | {"recording": "m2", "speaker": "gone"}])
    heard = [
        {
            "session_id": "m1",
            "speaker": speaker,
            "words": words,
            "start_time": at,
            "end_time": at + 4,
        }
        for speaker, words, at in (
            ("0", "Good morning Amina. Order twelve is late.", 0),
            ("1", "Is it? I am sorry, sir.", 4),
        )
    ]
    (seglst := workspace.folder / "heard.seglst.json").write_text(json.dumps(heard))
    add(workspace, seglst, "1", test_set="meetings", reference=references)
    timed = [{"hypothesis": text.lower(), "latency": 0.5} for text in said]
    add(workspace, timed, "2", test_set="meetings")
    workspace.forget("gone", test_set="meetings")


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
    workspace.ship("asr@2")
    sheet = workspace.folder / "heard.csv"
    sheet.write_text("call,type,element\nu0,name,Amina\nu0,number,12\n")
    calls = table([{"hypothesis": "amina wants 120"}])
    workspace.spot_check(sheet, calls, system="asr", version="2", date="2026-03-03")
    add_meetings(workspace)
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
            if rows
        }
    (folder / "results.duckdb.gz").write_bytes(gzip.compress(store, mtime=0))
    (folder / "scorecard.toml").write_text(SETTINGS, "utf-8")
    expected = json.dumps(views, default=str).encode()
    (folder / "expected.json.gz").write_bytes(gzip.compress(expected, mtime=0))
