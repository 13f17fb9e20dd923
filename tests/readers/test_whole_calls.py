"""The walk of docs/calls.md: vendors' responses and a transcriber's sheet, to a comparison."""

import json
import re
import shlex
from pathlib import Path

from readers.reader_support import write
from readers.test_vendors import RESPONSES
from typer.testing import CliRunner

from typer_app import Workspace
from typer_app.cli.app import app

PAGE = (Path(__file__).parents[2] / "docs/calls.md").read_text("utf-8")


def deepgram(*turns):
    words = [
        {"word": word, "start": start + at / 10, "end": start + at / 10 + 0.1, "speaker": speaker}
        for speaker, start, text in turns
        for at, word in enumerate(text.split())
    ]
    best = {"transcript": " ".join(word["word"] for word in words), "words": words}
    return json.dumps({"results": {"channels": [{"alternatives": [best]}]}})


def test_the_commands_of_the_page_give_each_speaker_their_errors(tmp_path, monkeypatch):
    write(tmp_path, "transcriber.csv", re.search(r"```csv\n(.*?)```", PAGE, re.S)[1])
    first = deepgram(
        (0, 0, "Good morning. How can I help?"), (0, 3, "Bonjour, ma carte est bloqué.")
    )
    write(tmp_path, "deepgram/call-1.json", first)
    write(tmp_path, "deepgram/call-2.wav.json", deepgram((0, 0, "I lost my car.")))
    write(tmp_path, "aws/call-2.json", json.dumps(RESPONSES["aws"]))
    monkeypatch.chdir(tmp_path)
    commands = re.findall(
        r"^scorecard (ingest .*)", PAGE.split("\n## ")[1].replace("\\\n", ""), re.M
    )
    assert len(commands) == 2
    for command in commands:
        CliRunner().invoke(app, [*shlex.split(command), "--json"], catch_exceptions=False)
    workspace = Workspace(tmp_path)
    speakers = "select speaker, errors, words from speaker_scores where system = '{}' order by all"
    assert workspace.sql(speakers.format("deepgram")).rows() == [
        ("awa", 0, 6),
        ("karim", 1, 5),
        ("lina", 1, 4),
    ]
    assert workspace.sql("select missing from run_scores where system = 'aws'").item() == 2
    # One voice for two people: Karim's five words are dropped for him and added for Awa.
    attribution = "select cp_errors from attribution_scores where system = 'deepgram'"
    assert workspace.sql(attribution).item() == 5 + 5 + 1
