"""A file that is mended as its refusal says gives the right texts."""

import gzip
import io
import json
import os
import zipfile

import polars as pl
import pytest
import xlsxwriter
from readers.reader_support import pair, read_one, refusal, write
from readers.samples import FSTALIGN, PER_UTT, PRA, SGML, SPEECHBRAIN
from readers.test_remedies import BOTH, CALL, FOLDERS, HYP, PAIR, REF, RIGHT, STEREO, WHOLE, texts
from readers.test_timed import textgrid
from readers.test_untidy_calls import srt

from typer_app.readers import read_runs
from typer_app.readers.elements import mark_elements
from typer_app.readers.schema import ReadOptions, Transcripts
from typer_app.readers.sheets import read_review_sheet, read_spot_sheet, write_spot_sheet

SCORED = [("été red flew home", "été bed home now"), ("", "")]
JSONL = '{"id": "u1", "ref": "a b", "hyp": "a x"}\n{"id": "u2", "ref": "c d", "hyp": "c y"}\n'
TIMED = "id,ref,hyp,duration\nu1,a b,a x,1.5\nu2,c d,c y,2.5\n"
SEGMENTS = "recording,start,end,text\nc,0,2,a b\nc,2,4,c d\n"
STM = "c 1 ann 0.0 2.0 a b\nc 1 ann 2.0 4.0 c d\n"
CTM = "c 1 0.0 1.0 a\nc 1 1.0 1.0 x\nc 1 2.0 1.0 c\nc 1 3.0 1.0 y\n"
OPEN, CLOSE = "c 1 * * <ALT_BEGIN>\n", "c 1 * * <ALT_END>\n"
ICEFALL = "u1:\tref=['a', 'b']\nu1:\thyp=['a', 'x']\nu2:\tref=['c', 'd']\nu2:\thyp=['c', 'y']\n"
NLP = "token|speaker\na|1\nb|1\nc|1\nd|1\n"
ASS = (
    "[Script Info]\nScriptType: v4.00+\n[Events]\n"
    "Dialogue: 0,0:00:00.00,0:00:04.00,Default,,0,0,0,,a x c y\n"
)
ELAN = """<?xml version="1.0"?><ANNOTATION_DOCUMENT><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="s" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="e" TIME_VALUE="4000"/>
</TIME_ORDER><TIER TIER_ID="speech"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a" TIME_SLOT_REF1="s" TIME_SLOT_REF2="e">
<ANNOTATION_VALUE>a b c d</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""
KALDI = "u1 a b\nu2 c d\n"
STEP = {"op": "S", "ref": "red", "hyp": "bed"}


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


ALIGNED = lines(*({"id": name, "hyp": "bed", "ref": "red", "alignment": [STEP]} for name in "uv"))
CHUNKS = lines(
    *(
        {"audio_filepath": f"{at}.wav", "parent_id": "c", "chunk_index": at}
        | {"text": "a b c d", "pred_text": heard}
        for at, heard in enumerate(("a x", "c y"))
    )
)
LHOTSE = lines(
    *(
        {"id": name, "recording_id": name, "start": 0, "duration": 2, "channel": 0, "text": text}
        for name, text in (("u1", "a b"), ("u2", "c d"))
    )
)


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def workbook(stream, sheets=1, stray=None):
    with xlsxwriter.Workbook(stream) as book:
        for _ in range(sheets):
            sheet = book.add_worksheet()
            for at, line in enumerate(BOTH.splitlines()):
                sheet.write_row(at, 0, line.split(","))
            if stray:
                sheet.write(stray, "x")


def archive(stream):
    with zipfile.ZipFile(stream, "w") as packed:
        packed.writestr("h.csv", BOTH)


def case(named, command, faulty, mended, expected=RIGHT, then=None, beside=None):
    """Describe the files and the command before and after the remedy. `beside` stay as they are."""
    before, after = ((beside or {}) | files for files in (faulty, mended))
    return pytest.param(named, command, before, then or command, after, expected, id=named)


def edit(named, name, sound, right, wrong, expected=RIGHT, command=None, beside=None):
    """Describe a sound file that has one thing wrong."""
    assert right in sound
    faulty = {name: sound.replace(right, wrong, 1)}
    return case(named, command or name, faulty, {name: sound}, expected, beside=beside)


def resave(named, name, content, new_name="h.csv", new_content=BOTH, expected=RIGHT):
    return case(named, name, {name: content}, {new_name: new_content}, expected, new_name)


def output(named, name, content, new_name="c.txt", new_content="a x c y"):
    """Describe a recording's hypothesis that is saved again."""
    faulty, mended = {name: content}, {new_name: new_content}
    before, after = (f"{path} --reference r/c.txt" for path in (name, new_name))
    return case(named, before, faulty, mended, WHOLE, after, {"r/c.txt": "a b c d"})


def reference(named, name, content, new_content, new_name=None):
    """Describe a recording's reference that is saved again."""
    faulty, mended = {name: content}, {new_name or name: new_content}
    before, after = (f"h/c.json --reference {path}" for path in (*faulty, *mended))
    return case(named, before, faulty, mended, WHOLE, after, {"h/c.json": CALL})


def command(named, files, before, after, expected=RIGHT):
    return case(named, before, files, files, expected, after)


WITH_REF, WITH_HYP, WITH_BOTH = {"r.csv": REF}, {"h.csv": HYP}, {"h.csv": BOTH}
IN_STM = {"command": "h.ctm --reference r.stm", "beside": {"r.stm": STM}}
IN_FOLDER = {"command": "h.csv --reference data", "beside": WITH_HYP | {"data/text": KALDI}}
LETTERS = "u ref a b é\nu hyp a x é\nu op C S C\n"

FILES = [
    command("Check the path", WITH_BOTH, "i.csv", "h.csv"),
    command("at least one file", WITH_BOTH, "", "h.csv"),
    command("Name the files themselves", {"d/h.dat": BOTH}, "d", "d/h.dat"),
    resave(
        "Copy it again",
        "h.csv.gz",
        gzip.compress(BOTH.encode())[:-9],
        "h.csv.gz",
        gzip.compress(BOTH.encode()),
    ),
    resave("as text, CSV", "h.bin", bytes(range(256)) * 9),
    case(
        "--encoding",
        "h.csv --encoding utf-8",
        {"h.csv": BOTH.encode("utf-16")},
        {"h.csv": BOTH.encode("utf-16")},
        then="h.csv --encoding utf-16",
    ),
    resave("git lfs pull", "h.csv", "version https://git-lfs.github.com/spec/v1\n"),
    resave(
        "Write it again",
        "h.parquet",
        b"PAR1 cut",
        "h.parquet",
        saved(pl.read_csv(BOTH.encode()).write_parquet),
    ),
    resave("Unpack a zip", "h.zip", saved(archive)),
    resave(
        "Save each sheet", "h.xlsx", saved(lambda to: workbook(to, 2)), "h.xlsx", saved(workbook)
    ),
    resave(
        "Delete stray",
        "h.xlsx",
        saved(lambda to: workbook(to, 1, "XFD1000000")),
        "h.xlsx",
        saved(workbook),
    ),
    command("Save it as a file", WITH_BOTH, os.devnull, "h.csv"),
    resave("Rename the file", "h\udce9.csv", BOTH),
    resave("From audio", "c.wav", b"RIFF\0"),
    output("the transcript as plain text", "c.yaml", "text: a x c y"),
    output("Save it as JSON", "c.txt", 'results {\n  transcript: "a x c y"\n}', "c.json", CALL),
    output("Give the transcript itself", "c.rttm", "SPEAKER c 1 0.0 4.0 <NA> <NA> ann <NA> <NA>"),
    output("Give the transcript itself", "c.uem", "c 1 0.0 4.0\n"),
    output("SRT", "c.xml", "<?xml?><p>a x c y</p>", "c.srt", srt("a x c y")),
    output("SRT", "c.lrc", "[00:01.00]a x c y", "c.srt", srt("a x c y")),
]
TABLES = [
    edit("Rename one", "h.csv", TIMED, "duration", "hyp"),
    edit(
        "double the quotes",
        "h.csv",
        BOTH.replace("a x", '"a ""x"'),
        '"a ""x"',
        '"a x',
        [("a b", 'a "x'), RIGHT[1]],
    ),
    edit(
        "quote any",
        "h.csv",
        BOTH.replace("a x", '"a, x"'),
        '"a, x"',
        "a, x",
        [("a b", "a, x"), RIGHT[1]],
    ),
    edit("all its cells", "h.csv", TIMED, ",a x,1.5", ""),
    *(
        edit("Write seconds", "h.csv", TIMED.replace("1.5", time), f"a x,{time}", "a x,long")
        for time in ("2.5", "2500 ms", "01:02", "")
    ),
    edit(
        "Rename one",
        "h.csv",
        "id,ref,hyp,Room,floor\nu1,a b,a x,1,1\nu2,c d,c y,1,1\n",
        "floor",
        "room",
    ),
    edit("shorter utterances", "h.csv", BOTH, "a b", "a " * 1_000_001),
    edit("decimal point", "h.csv", TIMED, "1.5", '"1,500"'),
    edit("Restore the text", "h.csv", BOTH, "a x", "#NAME?"),
    edit("Give it one", "h.csv", BOTH, "u2", ""),
    edit("its own id", "h.csv", BOTH, "u2", "u1"),
    edit(
        "Give it one",
        "h.csv",
        "id,system,ref,hyp\nu1,m,a b,a x\nu2,m,c d,c y\n",
        "u2,m",
        "u2,",
        command="h.csv --column system=system",
    ),
    command(
        "--column id=-",
        {"h.csv": "id,model,ref,hyp\n1,m,a b,a x\n2,m,c d,c y\n3,n,a b,z\n4,n,c d,z\n"},
        "h.csv --column system=model",
        "h.csv --column system=model --column id=-",
    ),
    edit(
        "Rename one",
        "h.csv",
        "id,ref,hyp,1,floor\nu1,a b,a x,1,1\nu2,c d,c y,1,1\n",
        "floor",
        "column 1",
    ),
    edit("double the quotes", "h.csv", BOTH, "a x\nu2,c d,c y", '"a x\nu2,c d,c y"'),
    edit('Write ""', "h.jsonl", JSONL.replace("a b", ""), '""', "null", [("", "a x"), RIGHT[1]]),
    edit("Fix the line", "h.jsonl", JSONL, '"c y"}', '"c y"'),
    edit("Fix it", "h.jsonl", JSONL, "c y", "c \\ud83d"),
    edit("in quotes", "h.jsonl", JSONL.replace("u2", "9" * 5000), f'"{"9" * 5000}"', "9" * 5000),
    edit("one flat record", "h.jsonl", JSONL, '"c y"', "[" * 200 + "]" * 200),
    edit("Write each utterance like", "h.jsonl", JSONL, JSONL.splitlines()[1], "7"),
    edit("with spaces between", "h.csv", BOTH, "a b", "\"['a', 'b']\""),
    edit(
        "one row per utterance",
        "h.jsonl",
        JSONL,
        '"id"',
        "".join(f'"k{n}": 1, ' for n in range(5000)) + '"id"',
    ),
    edit(
        "Write a list such as", "h.jsonl", ALIGNED, json.dumps([STEP]), '"S"', [("red", "bed")] * 2
    ),
    edit("Write a list such as", "h.jsonl", ALIGNED, '"S"', '"X"', [("red", "bed")] * 2),
    edit(
        "Give every row one", "h.jsonl", ALIGNED, json.dumps([STEP]), "null", [("red", "bed")] * 2
    ),
    command("Its columns are", WITH_BOTH, "h.csv --wide hip", "h.csv --wide hyp"),
    command(
        "The columns are", WITH_BOTH, "h.csv --column speaker=x", "h.csv --column hypothesis=hyp"
    ),
    command("The roles are", WITH_BOTH, "h.csv --column truth=ref", "h.csv --column reference=ref"),
    command("with --system", {"h": ICEFALL}, "h --wide hyp", "h"),
]
SENTENCES = [
    "the red kite flew over the hill",
    "please call me back on monday",
    "my parcel has not arrived yet",
    "we would like a table for six",
]
IN_ORDER = [(text, text) for text in SENTENCES]
PAIRING = [
    case(
        "in the same order",
        "h.txt --reference r.txt",
        {"h.txt": "\n".join(SENTENCES[::-1])},
        {"h.txt": "\n".join(SENTENCES)},
        IN_ORDER,
        beside={"r.txt": "\n".join(SENTENCES)},
    ),
    *(
        edit(
            named,
            "h.csv",
            HYP,
            "u1,a x\nu2",
            f"{form.format(1)},a x\n{form.format(2)}",
            command=PAIR,
            beside=WITH_REF,
        )
        for named, form in (("Remove", "test_u{}"), ("belong together", "z{0}{0}z"))
    ),
    case(
        "Add '_16k'",
        PAIR,
        WITH_HYP,
        {"h.csv": HYP.replace("1,", "1_16k,").replace("2,", "2_16k,")},
        beside={"r.csv": REF.replace("1,", "1_16k,").replace("2,", "2_16k,")},
    ),
    edit(
        "the same way in both",
        "h.csv",
        HYP,
        "u1,a x\nu2",
        "U1,a x\nu1.wav",
        command=PAIR,
        beside=WITH_REF,
    ),
    edit("the same rows", "h.csv", "hyp\na x\nc y\n", "c y\n", "", command=PAIR, beside=WITH_REF),
    edit(
        "of one kind",
        "i.csv",
        "id,ref,hyp\nu2,c d,c y\n",
        "id,ref,hyp\nu2,",
        "ref,hyp\n",
        command="h.csv i.csv",
        beside={"h.csv": "id,ref,hyp\nu1,a b,a x\n"},
    ),
    edit(
        "in every row",
        "r.csv",
        SEGMENTS,
        "c,2",
        ",2",
        WHOLE,
        "c.json --reference r.csv",
        {"c.json": CALL},
    ),
    edit(
        "h:mm:ss",
        "r.csv",
        "recording,start,end,text\nc,59:50,59:59,a b\nc,1:00:02,1:00:04,c d\n",
        "1:00:02,1:00:04",
        "00:02,00:04",
        WHOLE,
        "c.json --reference r.csv",
        {"c.json": CALL},
    ),
    case(
        "Name each file after",
        FOLDERS,
        {"out/x.txt": "a x", "out/y.txt": "c y"},
        {"out/call.txt": "a x", "out/talk.txt": "c y"},
        beside={"ref/call.txt": "a b", "ref/talk.txt": "c d"},
    ),
    case(
        "Join them",
        "c.json --reference p.txt --reference q.txt",
        {"p.txt": "a\nb\nc", "q.txt": "d"},
        {"p.txt": "a b\nc d"},
        WHOLE,
        "c.json --reference p.txt",
        {"c.json": CALL},
    ),
    command(
        "ingest each by itself",
        {
            "h.csv": SEGMENTS.replace("b", "x").replace("c d", "c y"),
            "i.csv": "recording,start,end,text\nc,0,4,z\n",
            "c.txt": "a b c d",
        },
        "h.csv i.csv --reference c.txt",
        "h.csv --reference c.txt",
        WHOLE,
    ),
    edit(
        "the same segments and times",
        "s.stm",
        STM,
        "2.0 4.0",
        "2.0 3.0",
        command="h.ctm --reference r.stm --reference s.stm",
        beside={"h.ctm": CTM, "r.stm": STM},
    ),
    edit(
        "the same segments",
        "s.stm",
        STM,
        "0.0 2.0 a b\nc 1 ann 2.0",
        "0.0 1.0 a b\nc 1 ann 1.0",
        command="h.ctm --reference r.stm --reference s.stm",
        beside={"h.ctm": CTM, "r.stm": STM},
    ),
    command(
        "--column id=HEADER",
        {
            "h.csv": "name,ref,hyp\nu1,a b,a x\nu2,c d,c y\n",
            "m.csv": "id,accent\nu2,north\nu1,south\n",
        },
        "h.csv --metadata m.csv",
        "h.csv --metadata m.csv --column id=name",
    ),
    command(
        "--column id=name",
        WITH_BOTH | {"m.csv": "name,lang\nu2,en\nu1,fr\n"},
        "h.csv --metadata m.csv",
        "h.csv --metadata m.csv --column id=name",
    ),
    command(
        "--column hypothesis=hypothesis_raw",
        {"h.csv": "id,text,hypothesis_raw\nu1,red kite,red kit\n"},
        "h.csv",
        "h.csv --column hypothesis=hypothesis_raw",
        [("red kite", "red kit")],
    ),
]
TIMED_FILES = [
    edit("recording channel start duration word", "h.ctm", CTM, "1.0 1.0 x", "1.0 x", **IN_STM),
    edit(
        "Close it", "h.ctm", CTM.replace("c 1 3.0", OPEN + "c 1 3.0") + CLOSE, CLOSE, "", **IN_STM
    ),
    edit("Pair it", "h.ctm", CTM.replace("c 1 3.0", OPEN + "c 1 3.0") + CLOSE, OPEN, "", **IN_STM),
    case(
        "named alike",
        "h.ctm --reference r.stm",
        {"h.ctm": CTM.replace("c 1 ", "z 1 ")},
        {"h.ctm": CTM},
        beside={"r.stm": STM},
    ),
    case(
        "named alike",
        "h.ctm --reference r.stm",
        {"h.ctm": CTM.replace("c 1 ", "c 7 ")},
        {"h.ctm": CTM},
        beside={"r.stm": STM},
    ),
    edit(
        "speaker start end words",
        "r.stm",
        STM,
        "ann 2.0",
        "2.0",
        command="h.ctm --reference r.stm",
        beside={"h.ctm": CTM},
    ),
    output(
        "00:01:02,500 -->",
        "c.srt",
        srt("a x c y").replace("00:00:00", "00:00:09"),
        "c.srt",
        srt("a x c y"),
    ),
    output("subtitle editor", "c.ass", ASS.partition("[Events]")[0], "c.ass", ASS),
    output("subtitle editor", "c.ass", ASS.replace(",0,0,0,,", ","), "c.ass", ASS),
    output("subtitle editor", "c.ass", ASS.replace("0:00:04.00", "late"), "c.ass", ASS),
    reference("again from ELAN", "c.eaf", ELAN[:-30], ELAN),
    reference(
        "that has the transcript",
        "c.vtt",
        "WEBVTT\n\n00:00.000 --> 00:04.000\n\n",
        srt("a b c d"),
        "c.srt",
    ),
    reference(
        "Give the transcript itself",
        "c.json",
        '{"error": {"message": "quota", "code": 429}}',
        '{"text": "a b c d"}',
    ),
    command(
        "Its channels are",
        {"c.json": STEREO, "c.txt": "a b c d"},
        "c.json --reference c.txt --column hypothesis=3",
        "c.json --reference c.txt --column hypothesis=1+2",
        WHOLE,
    ),
    *(
        command(
            named,
            {"c.json": CALL, "r": textgrid(awa=[(0, 3, "a b c d")])},
            f"c.json --reference r --column reference={tiers}",
            "c.json --reference r --column reference=awa",
            WHOLE,
        )
        for named, tiers in (("It has them on 'awa'", "awa+bo"), ("a tier's name", "ava"))
    ),
]
ALIGNMENTS = [
    edit("the one that the tool wrote", "h", PRA, "2 1 1 1", "3 1 1 1", SCORED),
    edit("cut short", "h", PRA, "Scores: (#C #S #D #I) 0 0 0 0", "", SCORED),
    resave("-o sgml or -o pra", "h", "SYSTEM SUMMARY PERCENTAGES by SPEAKER\n", "h", SGML, SCORED),
    edit("cut short", "h", SGML, "</SYSTEM>", "", SCORED),
    resave("its own file", "h", SGML * 2, "h", SGML, SCORED),
    edit("sclite's own file", "h", SGML, 'word_cnt="5"', "", SCORED),
    edit("that sclite wrote", "h", SGML, 'C,"été"', 'X,"été"', SCORED),
    *(
        edit("as Kaldi wrote it", "h", PER_UTT, right, wrong, SCORED)
        for right, wrong in (("1 hyp", "1 ref"), ("  now", ""), (" S ", " X "), ("2 1 1 1", "2 1"))
    ),
    resave("the full report", "h", SPEECHBRAIN.partition("=")[0], "h", SPEECHBRAIN, SCORED),
    edit(
        "that SpeechBrain wrote", "h", SPEECHBRAIN, " =  ;  S  ;   D ", " =  ;  X  ;   D ", SCORED
    ),
    edit("that SpeechBrain wrote", "h", SPEECHBRAIN, "été ; red ;", "été ;  red  ;", SCORED),
    edit("that fstalign wrote", "h", FSTALIGN, "ERR", "BAD", SCORED[:1]),
    command("Check --format", {"h": PRA}, "h --format fstalign", "h --format pra", SCORED),
    command(
        "Check --format",
        WITH_BOTH | {"h": '<SYSTEM title="v">\n</SYSTEM>\n'},
        "h --format sgml",
        "h.csv --format csv",
    ),
    case(
        "score_wer",
        "score_ter/result.txt",
        {"score_ter/result.txt": PRA},
        {"score_wer/result.txt": PRA},
        SCORED,
        "score_wer/result.txt",
    ),
    command(
        "end in :words",
        {"h": LETTERS},
        "h --format per-utt:word",
        "h --format per-utt:words",
        [("a b é", "a x é")],
    ),
    command(
        ":characters",
        {"h": LETTERS},
        "h --format per-utt:letters",
        "h --format per-utt:characters",
        [("abé", "axé")],
    ),
    command("separate runs", {"h": PER_UTT, "i": LETTERS}, "h i", "h", SCORED),
    command(
        "Leave out --reference",
        {"c.sbs": FSTALIGN, "r.stm": STM},
        "c.sbs --reference r.stm",
        "c.sbs",
        SCORED[:1],
    ),
]
TOOLKITS = [
    resave("the recogs file", "h", "%WER = 50.00\n", "h", ICEFALL),
    edit("icefall's recogs file", "h", ICEFALL, "u2:\tref=", "u2:\tlog="),
    edit("cut short", "h", ICEFALL, "u2:\thyp=['c', 'y']\n", ""),
    edit("cut short", "h", ICEFALL, "'y']", "'y"),
    edit(
        "the red kite (ann-001)",
        "h.trn",
        "a x (u1)\nc y (u2)\n",
        " (u2)",
        "",
        command="h.trn --reference r.csv",
        beside=WITH_REF,
    ),
    edit("its own chunk_index", "h.jsonl", CHUNKS, '"chunk_index": 1', '"chunk_index": 0', WHOLE),
    edit(
        "that Lhotse wrote",
        "r.jsonl",
        LHOTSE,
        LHOTSE.splitlines()[1],
        '{"type": "MonoCut"}',
        command="h.csv --reference r.jsonl",
        beside=WITH_HYP,
    ),
    edit(
        "utterance recording start end",
        "data/segments",
        "u1 c 0 2\nu2 c 2 4\n",
        "c 2 4",
        "c 2",
        **IN_FOLDER,
    ),
    case(
        "Add the transcripts",
        "h.csv --reference data",
        {},
        {"data/text": KALDI},
        beside=WITH_HYP | {"data/utt2spk": "u1 ann\nu2 bo\n"},
    ),
    *(
        case(
            named,
            f"h.csv --metadata {name}",
            {name: content},
            {"utt2spk": "u1 ann\nu2 bo\n"},
            then="h.csv --metadata utt2spk",
            beside=WITH_BOTH,
        )
        for named, name, content in (
            ("utt2spk instead", "spk2utt", "ann u1\nbo u2\n"),
            ("utt2spk instead", "spk2spk", "ann a\nbo b\n"),
            ("as Kaldi does", "speakers", "u1 ann\nu2 bo\n"),
        )
    ),
    case(
        "Fix or remove it",
        "h.csv --reference r.tsv",
        {"clip_durations.tsv": "clip\tlength\nu1.mp3\t1\n"},
        {},
        beside=WITH_HYP
        | {"r.tsv": "client_id\tpath\tsentence\nann\tu1.mp3\ta b\nbo\tu2.mp3\tc d\n"},
    ),
    reference("Start with token|speaker", "c.nlp", NLP.replace("token", "word"), NLP),
    reference("that the header names", "c.nlp", NLP.replace("b|1", "b"), NLP),
    *(
        edit(
            f"Write it as {example}",
            name,
            example,
            example,
            '{"3": 1}',
            WHOLE,
            "c.json --reference c.nlp",
            {"c.json": CALL, "c.nlp": NLP},
        )
        for name, example in (
            ("c.norm.json", '{"3": {"candidates": [{"verbalization": ["forty", "two"]}]}}'),
            ("c.wer_tag.json", '{"3": {"entity_type": "CARDINAL"}}'),
        )
    ),
]


@pytest.mark.parametrize(
    ("named", "before", "faulty", "after", "mended", "expected"),
    [*FILES, *TABLES, *PAIRING, *TIMED_FILES, *ALIGNMENTS, *TOOLKITS],
)
def test_a_mended_input(tmp_path, monkeypatch, named, before, faulty, after, mended, expected):
    def enter(folder, files):
        folder.mkdir()
        monkeypatch.chdir(folder)
        for name, content in files.items():
            write(folder, name, content)

    enter(tmp_path / "before", faulty)
    assert named in refusal(texts, before).remedy
    enter(tmp_path / "after", mended)
    assert texts(after) == expected


def test_the_format_that_the_note_on_characters_names(tmp_path):
    path = write(tmp_path, "h", LETTERS)
    (note,) = read_one(path).notes
    source = read_one(path, format=note.partition("--format ")[2].rstrip("."))
    assert (source.scored_unit, source.frame["hypothesis"].item()) == ("word", "a x é")


def test_timed_words_take_the_stm_file_of_a_test_set_without_times(tmp_path):
    frame = pl.DataFrame({"id": ["c_1_0.0_2.0", "c_1_2.0_4.0"], "reference": ["a b", "c d"]})
    known = Transcripts(frame.with_columns(recording=pl.lit("c")), "calls", "stored")
    run, stm = [write(tmp_path, "h.ctm", CTM)], [write(tmp_path, "r.stm", STM)]
    assert (
        "stm file with --reference" in refusal(read_runs, run, [], [], ReadOptions(), known).remedy
    )
    (paired,) = read_runs(run, stm, [], ReadOptions(), known)
    assert paired.source.frame["reference", "hypothesis"].rows() == RIGHT


def test_a_file_that_is_too_large_is_read_in_parts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("typer_app.readers.limits.MAX_UNPACKED_BYTES", 30)
    header, *rows = BOTH.splitlines(keepends=True)
    assert "several files" in refusal(read_one, write(tmp_path, "h.csv", BOTH)).remedy
    for at, row in enumerate(rows):
        write(tmp_path, f"{at}.csv", header + row)
    assert texts("0.csv 1.csv") == RIGHT


def test_a_file_that_is_packed_too_tightly_is_read_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr("typer_app.readers.limits.UNPACKED_ALLOWANCE", 30)
    content = (BOTH + "\n" * 50_000).encode()
    packed = write(tmp_path, "h.csv.gz", gzip.compress(content))
    assert "Unpack it yourself" in refusal(read_one, packed).remedy
    assert texts(str(write(tmp_path, "h.csv", content))) == RIGHT


def test_a_line_that_is_too_long_is_read_as_json_lines(tmp_path, monkeypatch):
    monkeypatch.setattr("typer_app.readers.files.MAX_LINE_BYTES", 50)
    one_line = write(tmp_path, "h.json", f"[{','.join(JSONL.splitlines() * 3)}]")
    assert "JSON Lines" in refusal(read_one, one_line).remedy
    assert texts(str(write(tmp_path, "h.jsonl", JSONL))) == RIGHT


def test_a_frame_is_read_without_the_column_that_is_no_text():
    frame = pl.read_csv(BOTH.encode()).with_columns(odd=pl.Series([object(), object()]))
    assert "Drop it" in refusal(read_one, frame).remedy
    assert read_one(frame.drop("odd")).frame["reference", "hypothesis"].rows() == RIGHT


def test_metadata_reaches_its_utterances_by_the_column_that_is_named(tmp_path):
    run, side = (
        write(tmp_path, "h.csv", BOTH),
        write(tmp_path, "m.csv", "name,lang\nu2,en\nu1,fr\n"),
    )
    assert "--column id=name" in refusal(pair, run, metadata=[side]).remedy
    frame = pair(run, metadata=[side], columns={"id": "name"}).source.frame
    assert frame["id", "language"].rows() == [("u1", "fr"), ("u2", "en")]


def test_the_encoding_that_is_offered_for_a_tie(tmp_path, monkeypatch):
    tie = [{"encoding": name, "confidence": 0.5} for name in ("cp1251", "cp1252")]
    monkeypatch.setattr("chardet.detect_all", lambda *_, **__: tie)
    path = write(tmp_path, "h.csv", "id,hyp\nu1,été\n".encode("cp1252"))
    assert "--encoding cp1252" in refusal(read_one, path).remedy
    assert read_one(path, encoding="cp1252").frame["hypothesis"].item() == "été"


def review(path):
    return [(row.id, row.corrected, row.is_excluded) for row in read_review_sheet(path, None)]


def spot(path):
    return read_spot_sheet(path, ReadOptions())["call", "text", "variants", "overrule"].rows()


def marked(path, side_files=()):
    source = mark_elements(read_one(path, "reference"), side_files, ReadOptions())
    return [(item["type"], item["text"]) for item in source.frame["elements"][0]]


def listed(path):
    return marked(write(path.parent, "r.csv", "id,ref\nu1,Lina Amrani\n"), [path])


REVIEW = (review, "id,corrected,exclude\nu1,4012000000000,yes\n", [("u1", "4012000000000", True)])
SPOT = (
    spot,
    "call,type,element,variants,intact\nc,name,Lina,Lyna|Leena,yes\n",
    [("c", "Lina", ["Lyna", "Leena"], True)],
)
NAME = [("name", "Lina Amrani")]
MARKED = (marked, "id,ref\nu1,[Lina Amrani](name)\n", NAME)
IN_A_CELL = (marked, "id,ref,elements\nu1,Lina Amrani,name: Lina Amrani | Lina Amrany\n", NAME)
LISTED = (listed, "id,type,element\nu1,name,Lina Amrani\n", NAME)


@pytest.mark.parametrize(
    ("named", "sheet", "right", "wrong"),
    [
        ("needs an id column", REVIEW, "id,", "name,"),
        ("Write yes to take", REVIEW, "yes", "perhaps"),
        ("Format the cell as text", REVIEW, "4012000000000", "4.012E+12"),
        ("Write yes if", SPOT, "yes", "perhaps"),
        ("needs call, type and element", SPOT, "type", "colour"),
        ("in its first row", SPOT, "\nc,", "\n,"),
        ("a type and a text", SPOT, "name", ""),
        ("one element a row", SPOT, "name,Lina,Lyna|Leena,yes", ",,,"),
        ("Correct it", SPOT, "variants", "varaints"),
        ("Mark an element as [Lina Amrani](name)", MARKED, "(name)", "(name"),
        ("Close each [", MARKED, "[Lina", "[" * 200 + "Lina"),
        ("name: Lina Amrani | Lina Amrany", IN_A_CELL, "name: ", ""),
        ("such as 'u1'", LISTED, "u1", "z9"),
    ],
)
def test_a_mended_sheet(tmp_path, named, sheet, right, wrong):
    read, sound, expected = sheet
    assert named in refusal(read, write(tmp_path, "s.csv", sound.replace(right, wrong))).remedy
    assert read(write(tmp_path, "s.csv", sound)) == expected


def test_an_empty_sheet_is_written_under_the_name_that_is_asked_for(tmp_path):
    assert "ends in .csv" in refusal(write_spot_sheet, tmp_path / "s.xlsx", ["c"]).remedy
    write_spot_sheet(tmp_path / "s.csv", ["c"])
    assert pl.read_csv(tmp_path / "s.csv")["call"].to_list() == ["c"]
