import random
import re
import shutil
import subprocess

import pytest
from readers.reader_support import column, pair, read_one, refusal, steps, totals, write
from readers.samples import PER_UTT, PRA, SCORED, SGML

STEPS = [
    ("C", "été", "été"),
    ("S", "red", "bed"),
    ("D", "flew", None),
    ("C", "home", "home"),
    ("I", None, "now"),
]


@pytest.mark.parametrize("name", SCORED)
def test_each_report_is_recognised_and_keeps_its_operations(tmp_path, name):
    source = read_one(write(tmp_path, "report", SCORED[name]))
    assert (source.format, source.scored_unit, steps(source)) == (name, "word", STEPS)
    assert source.frame["reference", "hypothesis"].row(0) == (
        "été red flew home",
        "été bed home now",
    )
    assert totals(source) == (2, 1, 1, 1)
    assert source.scored_by


@pytest.mark.parametrize(
    ("name", "old", "new", "line"),
    [
        ("pra", "2 1 1 1", "3 0 1 1", 4),
        ("pra", "#utts: 2", "#utts: 3", 3),
        ("pra", "\n\nSpeaker", "\n| Sum | 2 4 | 2 1 1 0 2 1 |\nSpeaker", 2),
        ("sgml", 'word_cnt="5"', 'word_cnt="6"', 3),
        ("per-utt", "#csid 2 1 1 1", "#csid 2 1 2 0", 4),
        ("speechbrain", "%WER 75.00 [ 3 / 4, 1 ins", "%WER 75.00 [ 3 / 4, 2 ins", 1),
        ("speechbrain", "Scored 2", "Scored 3", 3),
        ("speechbrain", ";   I\nété", ";   S\nété", 13),
        ("fstalign", "red flew <->", "red <->", 9),
    ],
)
def test_a_report_must_add_up_to_its_own_totals(tmp_path, name, old, new, line):
    error = refusal(read_one, write(tmp_path, "report", SCORED[name].replace(old, new, 1)))
    assert (error.line, "the report says" in error.cause) == (line, True)


def test_sgml_must_be_whole_and_of_one_system(tmp_path):
    assert "</SYSTEM>" in refusal(read_one, write(tmp_path, "a", SGML[:-10])).cause
    assert "second system" in refusal(read_one, write(tmp_path, "a", SGML * 2)).cause


def per_utt(tokens):
    rows = {"ref": tokens, "hyp": tokens, "op": "C" * len(tokens)}
    return "".join(f"u1 {kind} {' '.join(cells)}\n" for kind, cells in rows.items())


@pytest.mark.parametrize(
    ("name", "tokens", "text"),
    [
        ("a", ["h", "i", "<space>", "u"], "hi u"),
        ("a", "你好", "你好"),
        ("a", "theredkiteflewhome", "theredkiteflewhome"),
        ("score_cer/a", "hi", "hi"),
        ("cer_test.txt", "hi", "hi"),
    ],
)
def test_a_report_on_characters_is_recognised(tmp_path, name, tokens, text):
    source = read_one(write(tmp_path, name, per_utt(tokens)))
    assert (source.scored_unit, column(source, "reference")) == ("character", [text])
    assert "per-utt:words" in source.notes[0]


def test_the_unit_can_be_told(tmp_path):
    digits = write(tmp_path, "digits", per_utt("0123456789" * 2))
    assert read_one(digits, format="per-utt:words").scored_unit == "word"
    words = write(tmp_path, "words", PER_UTT)
    assert read_one(words, format="per-utt:characters").scored_unit == "character"


def test_subword_pieces_are_refused(tmp_path):
    assert "subword" in refusal(read_one, write(tmp_path, "a", per_utt(["▁ki", "te"]))).cause


def test_speechbrain_tokens_may_be_semicolons_or_blanks(tmp_path):
    content = "a, b, %WER 50.00 [ 1 / 3, 0 ins, 0 del, 1 sub ]\n; ;   ; x\n= ; = ; S\n; ;   ; ;\n"
    source = read_one(write(tmp_path, "a", content))
    assert column(source, "id") == ["a, b"]
    assert steps(source) == [("C", ";", ";"), ("C", " ", " "), ("S", "x", ";")]


def test_espnet_ids_meet_those_of_the_data_folder(tmp_path):
    report = write(tmp_path, "result.txt", PRA.replace("(ann-", "(ann-b-ann-b-"))
    write(tmp_path, "data/text", "Ann-B-001 Été red, flew home\nAnn-B-002\nAnn-B-003 unscored\n")
    write(tmp_path, "data/utt2spk", "".join(f"Ann-B-00{n} Ann-B\n" for n in (1, 2, 3)))
    assert pair(report, tmp_path / "data").source.frame["id", "speaker", "hypothesis"].rows() == [
        ("Ann-B-001", "Ann-B", "été bed home now"),
        ("Ann-B-002", "Ann-B", ""),
        ("Ann-B-003", "Ann-B", None),
    ]


def sclite(folder, reference, hypothesis, *options):
    if not shutil.which("sctk"):
        pytest.skip("NIST's sctk is not installed")
    inputs = ["-r", reference.name, reference.suffix[1:], "-h", hypothesis.name]
    command = ["sctk", "sclite", *inputs, hypothesis.suffix[1:], "-e", "utf-8", *options]
    subprocess.run([*command, "-o", "all", "sgml"], cwd=folder, check=True, capture_output=True)
    return [folder / f"{hypothesis.name}.{kind}" for kind in ("pra", "sgml", "raw")]


@pytest.mark.parametrize("options", [[], ["-D"], ["-s"], ["-c"], ["-F"]])
def test_sclites_own_reports_agree_with_each_other_and_its_totals(tmp_path, options):
    rng = random.Random(1)
    words = ["red", "kite", "été", "ߒߞߏ", "k,", '"q"', "a:b", "12", "ki-", "x;tag"]

    def trn(name, vocabulary):
        texts = (" ".join(rng.choices(vocabulary, k=size)) for size in [0, 400, *range(12)])
        return write(tmp_path, name, "".join(f"{t} (s{n % 3}-{n})\n" for n, t in enumerate(texts)))

    files = trn("r.trn", [*words, "(uh)"]), trn("h.trn", words)
    pra, sgml, raw = sclite(tmp_path, *files, "-i", "rm", *options)
    stated = re.search(r"\| Sum +\|.*?\|" + r" *(\d+)" * 4, raw.read_text())
    printed, tagged = read_one(pra), read_one(sgml)
    assert totals(tagged) == tuple(map(int, stated.groups()))
    assert printed.frame.equals(tagged.frame)
    assert {printed.scored_unit, tagged.scored_unit} == {"character" if "-c" in options else "word"}


def test_timed_words_fall_into_the_same_segments_as_in_sclite(tmp_path):
    rng = random.Random(2)
    ends = sorted(rng.sample(range(4, 400), 40))
    texts = rng.choices(["red kite", "IGNORE_TIME_SEGMENT_IN_SCORING", ""], [5, 1, 1], k=40)
    segments = (
        f"c A s {e / 4 - 0.25:.2f} {e / 4:.2f} {t}\n" for e, t in zip(ends, texts, strict=True)
    )
    words = (f"c A {n / 4:.2f} {rng.choice([0.25, 0.5, 2.0])} w{n}\n" for n in range(0, 420, 2))
    stm, ctm = write(tmp_path, "r.stm", "".join(segments)), write(tmp_path, "h.ctm", "".join(words))
    expected = read_one(sclite(tmp_path, stm, ctm)[1])
    assert column(pair(ctm, stm).source, "hypothesis") == column(expected, "hypothesis")
