import csv
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
DEMO = EXAMPLES.parent / "data" / "demo"


def run(script, *arguments):
    subprocess.run([sys.executable, EXAMPLES / script, *arguments], check=True)


def read_toml(path):
    return tomllib.loads(path.read_text("utf-8"))


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("script", "name"), [("make_demo.py", "calls"), ("make_two_scripts.py", "two-scripts")]
)
def test_the_generator_writes_the_committed_files_byte_for_byte(tmp_path, script, name):
    run(script, tmp_path)
    written, committed = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in (tmp_path, DEMO / name)
    )
    assert written.keys() == committed.keys()
    assert [name for name in written if written[name] != committed[name]] == []


def test_the_demos_settings_list_the_terms_that_its_callers_say():
    languages = read_toml(EXAMPLES / "demo_sentences.toml").values()
    listed = read_toml(DEMO / "scorecard.toml")["elements"]["terms"]
    for kind in ("product", "place"):
        assert set(listed[kind]) == {term for each in languages for term in each.get(kind, ())}


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_speaking_the_sentences_gives_the_committed_references(tmp_path):
    run("speak_sentences.py", tmp_path / "audio", tmp_path / "references.csv")
    spoken = read_rows(tmp_path / "references.csv")
    committed = read_rows(DEMO / "synthetic" / "references.csv")
    # Durations depend on espeak-ng's version.
    assert [row | {"duration": ""} for row in spoken] == [
        row | {"duration": ""} for row in committed
    ]
    assert all(float(row["duration"]) > 0.3 for row in spoken)
    assert {path.stem for path in (tmp_path / "audio").iterdir()} == {row["id"] for row in spoken}
