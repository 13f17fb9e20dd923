import os
import random
import re
import shutil
import subprocess

import pytest
from align.scoring_support import marked_up, normalizer, one, rows, words

from typer_app.align import lattice_search


@pytest.fixture
def sctk(tmp_path):
    """The operations that NIST's own program finds."""
    if not shutil.which("sctk") and not os.environ.get("CI"):
        pytest.skip("sctk is not installed")

    def operations(pairs, *flags):
        for side, name in enumerate(["ref", "hyp"]):
            lines = [f"{pair[side]} (s-{number})\n" for number, pair in enumerate(pairs)]
            (tmp_path / name).write_text("".join(lines))
        command = ["sctk", "sclite", "-r", "ref", "trn", "-h", "hyp", "trn", "-i", "rm", *flags]
        report = subprocess.check_output(
            [*command, "-o", "sgml", "stdout"], cwd=tmp_path, text=True
        )
        paths = re.findall(r"<PATH.*?\n(.*?)</PATH>", report, re.DOTALL)
        return ["".join(re.findall(r"(?:^|:)([CSDI]),", path)) for path in paths]

    return operations


def ours(pairs, **options):
    scored = rows(pairs, normalizer("sclite"), aligner="sclite", **options)
    return [row["ops"].replace("O", "C") for row in scored]


def test_cheapest_path_need_not_have_the_fewest_errors():
    assert one("a b c d e", "d e x y z", aligner="sclite")["ops"] == "DDDCCIII"
    assert one("a b c d e", "d e x y z")["ops"] == "SSSSS"


@pytest.mark.parametrize(("count", "most"), [(2000, 12), (30, 300)])
def test_plain_text_agrees_with_sctk(sctk, monkeypatch, count, most):
    monkeypatch.setattr(lattice_search, "CELLS_HELD", 1)
    generator = random.Random(most)
    pairs = [(words(generator, most, "abcAB"), words(generator, most)) for _ in range(count)]
    assert ours(pairs) == sctk(pairs)


@pytest.mark.parametrize("optional_words", [False, True])
@pytest.mark.parametrize("in_hypothesis", [0, 0.15])
def test_alternatives_and_optional_words_agree_with_sctk(sctk, optional_words, in_hypothesis):
    generator = random.Random(3)
    pairs = [
        (
            marked_up(generator, 9, groups=0.25, optional=0.1)[0],
            marked_up(generator, 9, groups=in_hypothesis, optional=in_hypothesis)[0],
        )
        for _ in range(400)
    ]
    assert ours(pairs, optional_words=optional_words) == sctk(pairs, *["-D"] * optional_words)


def test_tie_that_sclite_settles_by_rounding():
    # Exact sums would give DDDCDC. This is the output of sclite 2.10.
    assert ours([("b b b { @ / c } b c { @ / a / @ } c", "b c")]) == ["DDCDDC"]
