import random

import pytest

from typer_app.publish.labels import distinct


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["1.0", "2.0"], ["1.0", "2.0"]),
        (["whisper-large-v1", "whisper-large-v2"], ["…large-v1", "…large-v2"]),
        (["2026-01-05-nightly", "2026-01-12-nightly"], ["2026-01-0…", "2026-01-1…"]),
        (["conformer-small", "transducer-small"], ["conformer…", "transduce…"]),
    ],
)
def test_a_label_keeps_the_part_in_which_it_differs(names, expected):
    assert distinct(names, 10) == expected


def test_different_names_never_share_a_label():
    rng = random.Random(0)
    parts = ["whisper", "large", "v1", "v2", "turbo", "2026", "a" * 12, "ߞߊ"]
    for _ in range(500):
        made = {rng.choice("-_ ").join(rng.choices(parts, k=rng.randint(1, 5))) for _ in range(5)}
        labels = distinct(sorted(made), 10)
        assert len(set(labels)) == len(made)
        assert max(map(len, labels)) <= 10
