"""Any bytes give a result or a ScorecardError, and the stated limits hold."""

import gzip
import io
import json
import re
from itertools import product

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.reader_support import pair, read_one, refusal, write
from readers.samples import SCORED, TRANSCRIPTS
from readers.test_timed import SRT, VTT, elan, textgrid
from readers.test_vendors import RESPONSES

from typer_app.errors import ScorecardError
from typer_app.readers import FORMATS, files, limits
from typer_app.readers.schema import ATTRIBUTE_PREFIX, SCHEMA
from typer_app.unspaced import MAX_WORDS

pytestmark = pytest.mark.slow


def saved(method):
    out = io.BytesIO()
    getattr(pl.DataFrame({"id": ["1"], "ref": ["a"], "hyp": ["b"]}), method)(out)
    return out.getvalue()


SAMPLES = {name: text.encode() for name, text in (SCORED | TRANSCRIPTS).items()}
SAMPLES |= {name.split()[0]: json.dumps(response).encode() for name, response in RESPONSES.items()}
SAMPLES |= {"srt": SRT.encode(), "vtt": VTT.encode(), "elan": elan(a=[(0, 1, "b")]).encode()}
SAMPLES |= {"textgrid": textgrid(a=[(0, 1, "b")]).decode("utf-16").encode()}
SAMPLES |= {"parquet": saved("write_parquet"), "xlsx": saved("write_excel")}
SPLINTERS = [
    *(mark.encode() for mark in "\n\r\t ,;|\"'\\(){}[]*@:-\0\x1c\u00a0\ufeff²"),
    *b"null nan 1e999 -1 99999999999999999999 ^.*$ id text \\ud800 \xff {} [] <ALT> @line".split(),
    b"",
]


@st.composite
def damaged(draw):
    name = draw(st.sampled_from(sorted(SAMPLES)))
    pieces = re.findall(rb"\w+|\W", SAMPLES[name])
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(pieces)))
        new = draw(st.sampled_from(SPLINTERS) | st.sampled_from(pieces or [b""]))
        pieces[at : at + draw(st.sampled_from([0, 1, 1, 2, 10, 1000]))] = [new]
    return b"".join(pieces), draw(st.sampled_from([None, name]))


def check_result_or_error(folder, content, told, role):
    path, run = write(folder, "fuzz", content), pl.DataFrame({"id": ["1"], "ref": "a", "hyp": "b"})
    try:
        if role == "run":
            source = read_one(path, format=told)
        elif role == "both":
            source = pair(path, path, format=told).source
        else:
            source = pair(run, metadata=[path]).source
    except ScorecardError as error:
        assert error.cause
        return
    for name, dtype in source.frame.schema.items():
        assert dtype == (pl.String if name.startswith(ATTRIBUTE_PREFIX) else SCHEMA[name])


roles = st.sampled_from(["run", "run", "both", "metadata"])


@settings(max_examples=400)
@given(damaged(), roles)
def test_a_damaged_file_gives_a_result_or_an_error(tmp_path_factory, sample, role):
    check_result_or_error(tmp_path_factory.getbasetemp(), *sample, role)


@settings(max_examples=200)
@given(st.binary() | st.text().map(str.encode), st.sampled_from([None, *FORMATS]), roles)
def test_any_bytes_give_a_result_or_an_error(tmp_path_factory, content, told, role):
    check_result_or_error(tmp_path_factory.getbasetemp(), content, told, role)


@pytest.mark.parametrize("depth", [limits.MAX_JSON_DEPTH, 100_000])
def test_deep_json_is_refused(tmp_path, depth):
    content = '{"hyp": "a"}\n{"hyp": "a", "x": ' + "[" * depth + "]" * depth + "}\n"
    error = refusal(read_one, write(tmp_path, "run", content))
    assert (error.line, "nested" in error.cause) == (2, True)


def test_a_whole_call_is_within_the_limit_on_words(tmp_path):
    assert read_one(write(tmp_path, "run", "word " * MAX_WORDS)).frame.height == 1
    error = refusal(read_one, write(tmp_path, "run", "a\n" + "a " * (MAX_WORDS + 1)))
    assert (error.line, "words" in error.cause) == (2, True)


def test_a_script_without_spaces_has_the_same_limit():
    assert read_one(pl.DataFrame({"hyp": ["字" * MAX_WORDS]})).frame.height == 1
    for letter in "字ก":
        assert "words" in refusal(read_one, pl.DataFrame({"hyp": [letter * 5_000_000]})).cause


def test_a_long_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_BYTES", 100)
    error = refusal(read_one, write(tmp_path, "run", "short\n" + "x" * 101))
    assert (error.line, "longer than" in error.cause) == (2, True)


def test_the_first_long_line_is_found_in_every_short_file(monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_BYTES", 3)
    for data in map(bytes, product(b"a\n", repeat=11)):
        first = re.search(rb"(?m)^a{4}", data)
        assert files._overlong_line(data) == (first.start() if first else None), data


def test_a_file_that_unpacks_too_far_is_refused(tmp_path):
    path = write(tmp_path, "run.gz", gzip.compress(b"word " * 100_000 + b"\n") * 100)
    assert "unpacks to more than" in refusal(read_one, path).cause


def test_too_many_columns_are_refused(tmp_path):
    lines = (json.dumps({"hyp": "a", f"k{n}": 1}) for n in range(limits.MAX_COLUMNS))
    assert "columns" in refusal(read_one, write(tmp_path, "run", "\n".join(lines))).cause


def test_a_far_off_cell_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "run.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "hyp")
        sheet.write("XFD1048576", "stray")
    assert "cells" in refusal(read_one, tmp_path / "run.xlsx").cause


def test_paths_that_hold_nothing_to_read(tmp_path):
    assert "cannot be read" in refusal(read_one, tmp_path / "absent.csv").cause
    assert "no transcripts" in refusal(read_one, tmp_path).cause
    cut_short = write(tmp_path, "run.gz", gzip.compress(b"id,hyp\n1,a\n")[:-6])
    assert "cut short" in refusal(read_one, cut_short).cause
