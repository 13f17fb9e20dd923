"""The manual's script that transcribes a folder, run with a stand-in recognizer."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

from readers.reader_support import column, pair, read_one, refusal, write

from typer_app.readers.error_text import failed_requests

MANUAL = (Path(__file__).parents[2] / "docs" / "input.md").read_text("utf-8")


def test_audio_leads_to_the_recipe_and_the_recipe_to_a_run(tmp_path, monkeypatch):
    for name, content in {"a.wav": b'red, "kite"', "b.WAV": b"\xff"}.items():
        write(tmp_path, f"recordings/{name}", content)
        write(tmp_path, f"references/{name[0]}.txt", "red kite")
    for audio in ("recordings", "recordings/a.wav"):
        heading = re.search('"(.+)"', refusal(read_one, tmp_path / audio).remedy)[1]
        script = re.search(rf"(?s)## {heading}\n.*?```python\n(.*?)```", MANUAL)[1]

    def recognize(samples, return_timestamps):
        return {"text": samples.decode()}

    librosa = SimpleNamespace(
        load=lambda path, sr: (path.read_bytes(), 2), tone=lambda *a, **k: b""
    )
    transformers = SimpleNamespace(pipeline=lambda task, model: recognize)
    monkeypatch.setitem(sys.modules, "librosa", librosa)
    monkeypatch.setitem(sys.modules, "transformers", transformers)
    monkeypatch.setattr(sys, "argv", ["transcribe.py", "recordings", "model", "out.csv"])
    monkeypatch.chdir(tmp_path)
    exec(script, {})

    run = pair(tmp_path / "out.csv", tmp_path / "references").source
    assert run.frame["id", "hypothesis", "duration"].row(0) == ("a", 'red, "kite"', 5.5)
    assert [latency is not None for latency in column(run, "latency")] == [True, False]
    assert list(failed_requests(run.frame["hypothesis"], run.frame["reference"])) == [False, True]
