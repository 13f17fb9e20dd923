"""A marker word goes into every field that a user's files can fill. A default site shows none."""

import random
import string

import polars as pl
import pytest
from publish.site_support import files_of, ingest, words_in

from typer_app import Workspace

pytestmark = pytest.mark.slow


class Markers:
    def __init__(self, seed):
        self.random, self.fields = random.Random(seed), {}

    def __call__(self, field):
        word = "".join(self.random.choices(string.ascii_lowercase, k=11))
        self.fields[word] = field
        return word

    def pool(self, field, size):
        return [self(field) for _ in range(size)]

    def shown_in(self, folder):
        """Name the fields that a file of the folder gives away, in its text or in its name."""
        names = " ".join(files_of(folder))
        words = words_in(folder, self.fields) | {word for word in self.fields if word in names}
        return {self.fields[word] for word in words}


def references(marker):
    rng = marker.random
    speakers, recordings = marker.pool("speaker", 6), marker.pool("recording", 6)
    # With few values and with many, since nothing may depend on how many there are.
    attributes = {
        marker("attribute name"): marker.pool("attribute", size) for size in (1, 2, 3, 24)
    }
    rows = []
    for row in range(24):
        words = marker.pool("reference", rng.randint(4, 7))
        words.append(f"[{marker('element')}](name)")
        rows.append(
            {
                "id": f"{marker('folder')}/{marker('id')}.wav",
                "language": ["en", "fr", "ary+fr"][row % 3],
                "speaker": speakers[row // 4],
                "recording": recordings[row // 4],
                "audio": f"/{marker('audio')}/{marker('audio')}.wav",
                "duration": rng.choice([1, 3, 9]),
                "reference": " ".join(words),
                **{name: values[row % len(values)] for name, values in attributes.items()},
            }
        )
    return pl.DataFrame(rows)


def outputs(marker, frame, shared, error_rate):
    """Every system makes the errors in `shared`, so their references become suspects."""
    rng, heard = marker.random, []
    for reference, agreed in zip(frame["reference"], shared, strict=True):
        words = reference.replace("[", "").replace("](name)", "").split()
        wrong = [marker("hypothesis") if rng.random() < error_rate else word for word in words]
        heard.append(" ".join([agreed, words[1], *wrong[2:]]))
    heard[0] += f" Ã©{marker('warning')}Ã©"
    heard[1] += f" <{marker('tag')}>"
    heard[2] += f" {marker('loop')}" * 30
    own = marker.pool("attribute of a run", 2)
    return frame.with_columns(hypothesis=pl.Series(heard), engine=pl.Series(own * 12))


def planted(folder, marker):
    workspace, frame = Workspace(folder), references(marker)
    shared = marker.pool("shared error", frame.height)
    runs = [("atlas", "1", 0.1), ("atlas", "2", 0.7), ("boreal", "1", 0.3), ("cirrus", "1", 0.3)]
    for system, version, error_rate in runs:
        source = folder / f"{marker('file name')}.csv"
        outputs(marker, frame, shared, error_rate).write_csv(source)
        ingest(workspace, source, version, f"2026-01-0{version}", system)
    second = outputs(marker, frame, shared, 0.05).select("id", "hypothesis")
    workspace.agreement(second, test_set="calls", transcriber="second", date="2026-01-05")
    call, said, sheet = marker("call"), marker("spot check"), folder / "sheet.csv"
    sheet.write_text(f"call,type,element\n{call},name,{said} {marker('spot check')}\n")
    heard = pl.DataFrame({"id": [call], "hypothesis": [f"{said} {marker('spot check')}"]})
    workspace.spot_check(sheet, heard, system="atlas", version="2")
    rules = folder / "scorecard.toml"
    rules.write_text("[[gate.protect]]\nmax_regression = 0.01")
    workspace.gate("atlas@2")
    rules.unlink()
    return workspace


@pytest.mark.parametrize("seed", [1, 2])
def test_a_default_site_holds_no_marker(tmp_path, seed):
    marker = Markers(seed)
    workspace = planted(tmp_path, marker)
    assert marker.shown_in(workspace.build().path) == set()
    assert marker.shown_in(tmp_path / ".scorecard/docs") == set()
    if seed == 1:  # the same search finds them where they are allowed, and only those
        never = {"folder", "audio", "file name", "attribute", "attribute name"}
        never.add("attribute of a run")
        quoting = workspace.build(transcripts="all").path
        assert marker.shown_in(quoting) == set(marker.fields.values()) - never
