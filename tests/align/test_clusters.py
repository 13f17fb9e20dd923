import uuid
from random import Random

import polars as pl
import pytest

from typer_app.measures.clusters import clusters_of

NAMES = ("anna", "bakary", "chadia", "demba")


def clusters(**columns):
    rows = pl.DataFrame(columns).with_row_index("position")
    defaults = {
        "id": pl.col("position").cast(str),
        "reference": pl.lit("a"),
        "language": pl.lit("en"),
    }
    rows = rows.with_columns(**{k: v for k, v in defaults.items() if k not in columns})
    return clusters_of(rows).utterances


def spoken(pattern):
    """Twelve utterances of each of four people, who take turns."""
    return [
        pattern.format(name=NAMES[at % 4], who=at % 4, nth=at // 4, row=at, chapter=at // 16)
        for at in range(48)
    ]


@pytest.mark.parametrize(
    ("column", "pattern"),
    [
        ("id", "127{who}-12810{chapter}-{nth:04}"),
        ("id", "dev-clean_{name}_{nth}"),
        ("id", "BAC009S076{who}W{nth:04}"),
        ("id", "{name}{nth}"),
        ("id", "{row:04}_{name}"),
        ("id", "ߞߊ߬{who}_{nth}"),
        ("audio", "wav/{name}/{nth}.wav"),
        ("audio", "C:\\my data\\v1.2\\{name}\\{nth}.WAV"),
        ("audio", "/mnt/a/b/c/d/e/f/g/h/i/j/k/l/m/n/{name}_{nth}.flac"),
        ("audio", "{name}.mp3"),
        ("recording", "{name}-{nth}"),  # as in Lhotse, where each sentence is a recording
    ],
)
def test_ids_and_paths_show_their_groups(column, pattern):
    result = clusters(**{column: spoken(pattern)})
    assert set(result["cluster_kind"]) == {"group"}
    assert result["cluster"].to_list() == ["0", "1", "2", "3"] * 12


@pytest.mark.parametrize(
    "ids",
    [
        spoken("{row}"),
        spoken("utt_{row:04}"),
        spoken("common_voice_bm_{row}.mp3"),
        [f"{name}_{nth}" for name in NAMES[:2] for nth in range(24)],
        [str(uuid.UUID(int=Random(at).getrandbits(128))) for at in range(500)],
        [f"{Random(at).getrandbits(32):08x}" for at in range(500)],
    ],
)
def test_other_ids_show_none(ids):
    assert set(clusters(id=ids)["cluster_kind"]) == {"utterance"}


def test_a_language_in_the_ids_is_no_group():
    result = clusters(id=spoken("{name}_{nth}"), language=spoken("{name}"))
    assert set(result["cluster_kind"]) == {"utterance"}


def test_each_row_takes_the_best_that_it_has():
    result = clusters(
        id=[f"{name}_{nth}" for name in NAMES for nth in range(3)],
        speaker=["Ann", "N/A", *[None] * 10],
        recording=["call", "call", "call", *[None] * 9],
    )
    assert result["cluster_kind"].to_list() == ["speaker", *["recording"] * 2, *["group"] * 9]


def test_whole_calls_stay_recordings_though_each_is_one_row():
    result = clusters(recording=spoken("{name}-{nth}"), reference=["word " * 200] * 48)
    assert set(result["cluster_kind"]) == {"recording"}
