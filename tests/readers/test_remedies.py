"""What a reader's refusal tells the user to do gives the right texts."""

import json
import shlex
from pathlib import Path

import pytest
from readers.reader_support import refusal, write
from readers.test_timed import textgrid
from readers.test_untidy_calls import srt
from readers.test_vendors import RESPONSES

from typer_app.readers import read_runs
from typer_app.readers.schema import ReadOptions

RIGHT = [("a b", "a x"), ("c d", "c y")]
WHOLE = [("a b c d", "a x c y")]
REF = "id,ref\nu1,a b\nu2,c d\n"
HYP = "id,hyp\nu1,a x\nu2,c y\n"
BOTH = "id,ref,hyp\nu1,a b,a x\nu2,c d,c y\n"
CALL = json.dumps({"text": "a x c y"})
STEREO = json.dumps(
    {"results": {"channels": [{"alternatives": [{"transcript": t}]} for t in ("a x", "c y")]}}
)
PAIR = "h.csv --reference r.csv"
TEXTS = "h.txt --reference r.txt"
FOLDERS = "out --reference ref"


def texts(command):
    """Read a command's files, and give the first run's references and hypotheses."""
    given = {flag: [] for flag in ("", "reference", "metadata", "column", "wide")}
    options, words = {}, iter(shlex.split(command))
    for word in words:
        flag, value = (word[2:], next(words)) if word.startswith("--") else ("", word)
        given[flag].append(value) if flag in given else options.update({flag: value})
    columns = dict(choice.split("=") for choice in given["column"])
    paths = ([*map(Path, given[flag])] for flag in ("", "reference", "metadata"))
    paired = read_runs(*paths, ReadOptions(columns=columns, wide=given["wide"], **options))[0]
    frame = paired.source.frame
    if paired.recordings is not None:
        is_shared = frame["hypothesis"].is_null()  # among the segments of one recording
        whole = " ".join(frame["reference"].filter(is_shared))
        others = frame["reference", "hypothesis"].filter(~is_shared).rows()
        return [(whole, paired.recordings["hypothesis"].item()), *others]
    return frame["reference", "hypothesis"].rows()


@pytest.fixture
def refused(tmp_path, monkeypatch):
    def run(files, command):
        monkeypatch.chdir(tmp_path)
        for name, content in files.items():
            write(tmp_path, name, content)
        return refusal(texts, command).remedy

    return run


def option(files, command, added, expected=RIGHT, named=None):
    return pytest.param(files, command, named or added, added, expected, id=added)


@pytest.mark.parametrize(
    ("files", "command", "named", "added", "expected"),
    [
        option({"h.csv": HYP, "r.csv": REF}, "h.csv", "--reference r.csv", named="--reference"),
        option({"h.csv": BOTH.replace("ref", "human_1")}, "h.csv", "--column reference=human_1"),
        option({"h.csv": BOTH.replace("hyp", "asr_out")}, "h.csv", "--column hypothesis=asr_out"),
        option(
            {"h.csv": "a b,a x\nc d,c y\n"},
            "h.csv",
            "--column reference=1 --column hypothesis=2",
            named="--column reference=3",
        ),
        *(
            option({"h.csv": "ref,pred_text_a,pred_text_b\na b,a x,z\nc d,c y,z\n"}, "h.csv", added)
            for added in (
                "--wide pred_text_a --wide pred_text_b",
                "--column hypothesis=pred_text_a",
            )
        ),
        option({"h.csv": BOTH.replace("a b", "z"), "r.csv": REF}, PAIR, "--column reference=-"),
        option(
            {"h.csv": "id,ref,hyp\n1,a b,a x\n", "i.csv": "id,ref,hyp\n1,c d,c y\n"},
            "h.csv i.csv",
            "--column id=-",
        ),
        option(
            {"h.csv": "id,name,hyp\n7,u2,c y\n8,u1,a x\n", "r.csv": REF},
            PAIR,
            "--column id=name",
            named="--column id=HEADER",
        ),
        option({"h.csv": "name,hyp\nu2,c y\nu1,a x\n", "r.csv": REF}, PAIR, "--column id=name"),
        option(
            {"h.csv": "id,model,ref,hyp\n1,m,a b,a x\n2,m,c d,c y\n1,n,a b,z\n2,n,c d,z\n"},
            "h.csv",
            "--column system=model",
        ),
        option(
            {"h.csv": "id,model,ref,hyp\n1,m,a b,a x\n2,m,c d,c y\n3,n,a b,a x\n4,n,c d,c y\n"},
            "h.csv",
            "--column system=-",
            [*RIGHT, *RIGHT],
        ),
        option(
            {"h.csv": "id,model,ref,hyp\nu1,m,a b,a x\nu2,m,c d,c y\nu1,n,z,z\n", "r.csv": REF},
            "h.csv --column system=model",
            "--reference r.csv --column reference=-",
            named="--column reference=-",
        ),
        option(
            {"h.csv": "id,file,ref,hyp\n1,u.wav,a b,a x\n1,v.wav,c d,c y\n1,w.wav,e,e\n"},
            "h.csv",
            "--column id=file",
            [*RIGHT, ("e", "e")],
            named="--column id=HEADER",
        ),
        option(
            {"h.csv": HYP, "r.csv": "id,lang,ref\n1,en,a b\n", "s.csv": "id,lang,ref\n1,fr,c d\n"},
            "h.csv --reference r.csv --reference s.csv",
            "--column id=-",
        ),
        option(
            {"out/c.json": CALL, "out/d.json": CALL, "r.csv": "tape,text\nc,a b\nc,c d\nd,e\n"},
            "out --reference r.csv",
            "--column recording=tape",
            [("a b c d", "a x c y"), ("e", "a x c y")],
            named="--column recording=HEADER",
        ),
        option({"h.txt": "a x c y", "r.txt": "a b\nc d"}, TEXTS, "--format text", WHOLE),
        option(
            {"h.txt": "1 x\n2 y", "r.txt": "a b\nc d"},
            TEXTS,
            "--format lines",
            [("a b", "1 x"), ("c d", "2 y")],
        ),
        option(
            {"h.txt": "1 x\n2 y", "r.txt": "a b\nc d"},
            TEXTS,
            "--format text",
            [("a b c d", "1 x\n2 y")],
        ),
        option(
            {"h.txt": "u1 a x", "r.txt": "u1 a b\nann c d"},
            TEXTS,
            "--format kaldi",
            [("a b", "a x"), ("c d", None)],
        ),
        *(
            option(
                {"c.json": STEREO, "r.stm": "c 1 ann 0 1 a b\n"},
                "c.json --reference r.stm",
                f"--column hypothesis={channels}",
                [("a b", hypothesis)],
            )
            for channels, hypothesis in (("1", "a x"), ("1+2", "a x c y"))
        ),
        *(
            option(
                {"c.json": CALL, "r": textgrid(awa=[(0, 3, "a b")], bo=[(0, 3, "c d")])},
                "c.json --reference r",
                f"--column reference={tiers}",
                [(reference, "a x c y")],
            )
            for tiers, reference in (("awa", "a b"), ("awa+bo", "a b c d"))
        ),
    ],
)
def test_the_option_that_a_refusal_names(refused, files, command, named, added, expected):
    assert named in refused(files, command)
    assert texts(f"{command} {added}") == expected


@pytest.mark.parametrize(
    ("files", "command", "named", "changed", "expected"),
    [
        (
            {"h.srt": srt("a x", "c y"), "r.txt": "a b c d"},
            "h.srt --reference r.txt --format text",
            "Leave out --format",
            "h.srt --reference r.txt",
            WHOLE,
        ),
        (
            {"h.json": json.dumps(RESPONSES["aws"]), "r.txt": "a b"},
            "h.json --reference r.txt --format azure",
            "Check --format",
            "h.json --reference r.txt --format aws",
            [("a b", "Red kite. Yes.")],
        ),
        (
            {"h.csv": BOTH, "utt2spk": "u1 ann\nu2 bo\n"},
            "h.csv --reference utt2spk",
            "--metadata",
            "h.csv --metadata utt2spk",
            RIGHT,
        ),
        (
            {"h.csv": BOTH},
            "h.csv --wide hyp --column hypothesis=hyp",
            "Leave out",
            "h.csv --wide hyp",
            RIGHT,
        ),
        ({"h.csv": BOTH}, "h.csv --encoding x", "utf-8", "h.csv --encoding utf-8", RIGHT),
    ],
)
def test_the_other_command_that_a_refusal_names(refused, files, command, named, changed, expected):
    assert named in refused(files, command)
    assert texts(changed) == expected


@pytest.mark.parametrize(
    ("files", "named", "saved_again"),
    [
        ({"out/c.srt": "a x c y"}, ".txt", {"out/c.txt": "a x c y"}),
        ({"ref/c.srt": "a b c d"}, ".txt", {"ref/c.txt": "a b c d"}),
        ({"out/c.txt": "{'text': 'a x c y'}"}, "json.dump", {"out/c.json": CALL}),
        ({"out/c.txt": "{\\rtf1 a x c y}"}, "SRT", {"out/c.srt": srt("a x", "c y")}),
        ({"out/c.wav": b"RIFF\0"}, "From audio", {"out/c.csv": "id,hypothesis\nc,a x c y\n"}),
        (
            {"ref/c_awa.txt": "a b", "ref/c_bo.txt": "c d"},
            "in a file named 'c'",
            {"ref/c.txt": "a b c d"},
        ),
        (
            {"ref/c_awa.srt": srt("a b", "c d"), "ref/c_bo.srt": srt("a b", "c z")},
            "name it 'c'",
            {"ref/c.srt": srt("a b", "c d")},
        ),
        (
            {"ref/c.TextGrid": textgrid(speech=[(0, 3, 'a "b" c d')])},
            "written twice",
            {"ref/c.TextGrid": textgrid(speech=[(0, 3, "a b c d")])},
        ),
    ],
)
def test_the_change_to_a_file_that_a_refusal_names(refused, tmp_path, files, named, saved_again):
    sound = {"out/c.txt": "a x c y", "ref/c.txt": "a b c d"}
    other_side = {name: sound[name] for name in sound if name[:3] != next(iter(files))[:3]}
    assert named in refused(other_side | files, FOLDERS)
    for name in files:
        (tmp_path / name).unlink()
    for name, content in saved_again.items():
        write(tmp_path, name, content)
    assert texts(FOLDERS) == WHOLE
