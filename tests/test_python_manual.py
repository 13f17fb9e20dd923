"""The Python in the README and the manual runs, and gives what they say."""

import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support import COMMAND

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]


def examples(page):
    return re.findall(r"(?s)```python\n(.*?)```", (CHECKOUT / page).read_text("utf-8"))


class Tokenizer:
    """Like Hugging Face's, it fails on an id that is no token."""

    pad_token_id = 0

    def batch_decode(self, rows, skip_special_tokens):
        words = dict(enumerate(["<pad>", "i", "ni", "ce", "sogoma"]))
        kept = ([words[token] for token in row if token or not skip_special_tokens] for row in rows)
        return list(map(" ".join, kept))


def test_compute_metrics_leaves_out_the_padding_of_both_sides():
    first, _, training, _ = examples("docs/python.md")
    names = {"tokenizer": Tokenizer()}
    exec(first + training, names)
    assert (names["result"].wer, names["result"].wer_as_written) == (1 / 11, 3 / 11)
    prediction = SimpleNamespace(
        label_ids=np.array([[1, 2, 3, -100], [1, 2, -100, -100]]),
        predictions=np.array([[1, 2, 4, 0, -100], [1, 2, 0, 0, -100]]),
    )
    # "ce" comes out as "sogoma", which takes six edits.
    assert names["compute_metrics"](prediction) == {"wer": 1 / 5, "cer": 6 / 11}


def test_the_other_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("".join(examples("README.md")), names)
    assert (names["result"].wer, names["result"].wer_as_written) == (1 / 11, 3 / 11)
    exec("".join(examples("docs/python.md")), names)
    assert names["stored"].scorecard.total["words"] == 6


def test_the_score_command_reads_two_files_and_stores_nothing(tmp_path):
    (tmp_path / "ref.txt").write_text("Send it to Bamako.\nThank you.\n")
    (tmp_path / "hyp.txt").write_text("send it to Monaco\nthank you very much\n")
    command = [*COMMAND, "score", "hyp.txt", "--reference", "ref.txt", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    result = json.loads(done.stdout)
    assert (result["wer"], result["substitutions"], result["insertions"]) == (3 / 6, 1, 2)
    assert [utterance["ops"] for utterance in result["worst"]] == ["CCII", "CCCS"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hyp.txt", "ref.txt"]
