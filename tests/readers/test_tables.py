import csv
import datetime
import gzip
import io
import json

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from readers.reader_support import column, read_one, refusal, write

from typer_app.readers.schema import ReadOptions
from typer_app.readers.tables import json_records
from typer_app.readers.tables.loading import read_table

CLEAN = "id,reference,hypothesis,duration\n007,où est la gare,null,2.5\n008,NA,,61\n"
ROWS = [("007", "où est la gare", "null", 2.5), ("008", "NA", "", 61.0)]
SEMICOLONS = CLEAN.replace(",", ";").replace("2.5", "2,5")

AS_SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "Excel's separator line": "sep=;\n" + SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "a space after each comma": CLEAN.replace(",", ", "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "a title": "Results, by reference\n\n" + CLEAN,
    "a padded title": "March run,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "a repeated header": CLEAN.replace("008", CLEAN.split("\n")[0] + "\n008"),
    "a row of totals": CLEAN + "Total,,,63.5\n",
    "other headers": CLEAN.replace("id,reference,hypothesis", "Utterance ID, REF ,Pred-Text"),
    "milliseconds": CLEAN.replace("duration", "duration[ms]")
    .replace("2.5", "2500")
    .replace("61", "61000"),
    "units": CLEAN.replace("2.5", "2500 ms").replace("61", "61s"),
    "a clock": CLEAN.replace("2.5", "0:02.5").replace("61", "0:01:01"),
    "Markdown": CLEAN.replace(",", "|").replace("\n", "\n---|---|:--|--:\n", 1),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_table_as_people_save_it_reads_like_the_clean_one(tmp_path, how):
    assert read_one(write(tmp_path, "run.csv", AS_SAVED[how])).frame.rows() == ROWS


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ("Windows-1252", "cp1252. If 'où' is not"),
        ("UTF-16", "utf-16"),
        ("a title", "1 row above"),
        ("a repeated header", "repeat"),
        ("a row of totals", "line 4"),
    ],
)
def test_what_was_guessed_or_skipped_is_said(tmp_path, how, said):
    (note,) = read_one(write(tmp_path, "run.csv", AS_SAVED[how])).notes
    assert said in note


@pytest.mark.parametrize("text", ["plain", "ߒߞߏ ߞߊ߲", "ɛ", "Ã©"])
def test_utf8_is_never_taken_for_anything_else(tmp_path, text):
    source = read_one(write(tmp_path, "run.csv", f"id,hyp\n1,{text}\n"))
    assert (column(source, "hypothesis"), source.notes) == ([text], ())


def test_an_encoding_can_be_named(tmp_path):
    path = write(tmp_path, "run.csv", "id,hyp\n1,łódź\n".encode("cp1250"))
    assert column(read_one(path, encoding="cp1250"), "hypothesis") == ["łódź"]
    assert refusal(read_one, path, encoding="utf-8").line == 2
    assert "no text encoding" in refusal(read_one, path, encoding="hex").cause


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("id,ref,hyp\n1,a,b\n\n2,a\n", 4, "2 cells"),
        ('Title\nid,ref,hyp\n1,"a\nb",c\n2,a,b,c\n', 5, "4 cells"),
        ('id,ref,hyp\n1,"Wait,b\n2,c,d\n', 2, "unpaired quote"),
        ('id,ref,hyp\n1,"Wait,b\n2,c",d\n', 2, "takes in 1 more row"),
        ('id,ref,hyp\n1,"Wait,b\n\n2,c",d\n', 2, "takes in 1 more row"),
        ("id,ref,hyp\n1,- yes,#NAME?\n", 2, "a spreadsheet's error"),
        ('id,ref,hyp\n1,"a\nb",c\n\n1,a,b\n', 5, "already used"),
        ("id,ref,hyp\n,a,b\n", 2, "no id"),
        ("id,ref,Ref\n1,a,b\n", 1, "two columns"),
        ("hyp,duration\na,1\nb,soon\n", 3, "not a length of time"),
        ("hyp,duration\na,-1\n", 2, "not a length of time"),
        ("hyp;duration\na;1,234\n", 2, "decimals or thousands"),
        ("id,hyp\n1,\"['a', 'b']\"\n", 2, "is a list"),
        ("a,b\nc,d\n", None, "no header"),
        ("id,ref,output\n1,a,b\n", None, "no column holds the hypothesis"),
        ("id,ref,hyp\n", None, "no rows"),
        ("", None, "empty"),
        ('{"hyp": "a"}\n\n{"hyp": "b",}\n', 3, "not valid JSON"),
        ('{"hyp": "a"}\n[1]\n', 2, "not a JSON object"),
        ('{"hyp": "a"}\n{"hyp": "\\ud800"}\n', 2, "half a character"),
        ('{"id": 1, "hyp": "a"}\n\n{"id": "1", "hyp": "b"}\n', 3, "already used"),
        ('[\n{"id": 1,\n"hyp": "a"},\n{"id": 1, "hyp": "b"}]', 4, "already used"),
    ],
)
def test_an_error_names_file_line_and_cause(tmp_path, content, line, cause):
    path = write(tmp_path, "run.csv", content)
    error = refusal(read_one, path)
    assert (str(error.path), error.line) == (str(path), line)
    assert cause in error.cause


def test_quotes_in_a_tsv_are_text_unless_they_are_escapes(tmp_path):
    cells = ['"Wait, she said', 'no"', '"Hello"', '"""Go,"" he said."']
    content = "id\thyp\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))
    expected = [*cells[:3], '"Go," he said.']
    assert column(read_one(write(tmp_path, "run.tsv", content)), "hypothesis") == expected


def test_a_tsv_from_excel_loses_the_quotes_around_commas(tmp_path):
    path = write(tmp_path, "run.txt", 'id\thyp\r\n1\t"yes, no"\r\n2\tno\r\n'.encode("utf-16"))
    assert column(read_one(path), "hypothesis") == ["yes, no", "no"]


def test_a_blank_row_of_a_single_column_is_an_empty_text(tmp_path):
    path = write(tmp_path, "run.csv", 'hypothesis\na\n\n""\nb\n')
    assert column(read_one(path), "hypothesis") == ["a", "", "", "b"]


def test_a_header_is_never_a_pattern(tmp_path):
    source = read_one(write(tmp_path, "run.tsv", 'hyp\t*\t^a$\nx\t"y"\tz\n'))
    assert source.frame.to_dicts() == [
        {"hypothesis": "x", "attribute:*": '"y"', "attribute:^a$": "z"}
    ]


def test_columns_by_number_without_a_header(tmp_path):
    path = write(tmp_path, "run.tsv", "10\ti ni ce\tmerci\n20\ttext\tnon\n")
    source = read_one(path, "reference", columns={"reference": "2"})
    assert source.frame.to_dict(as_series=False) == {
        "reference": ["i ni ce", "text"],
        "attribute:column 1": ["10", "20"],
        "attribute:column 3": ["merci", "non"],
    }


@pytest.fixture(scope="module", autouse=True)
def small_files_are_read_as_large_ones():
    """Other modules cover the way that a small file of JSON Lines takes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "_SMALL_BYTES", 1)
        yield


@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_utf8_whose_first_accent_straddles_the_sample(tmp_path, offset):
    start = "id,hyp\n1,"
    text = "a" * (199_999 + offset - len(start)) + "été"
    source = read_one(write(tmp_path, "run.csv", f"{start}{text}\n2,où\n"))
    assert (column(source, "hypothesis"), source.notes) == ([text, "où"], ())


@pytest.mark.parametrize("last", ["", '{"id": "x", "hypothesis": "y", "more": [1]}\n'])
@pytest.mark.parametrize("value", ["1.50", "20.0", "1e3", "-0.0", "9007199254740993", "true"])
def test_json_values_stay_as_written(tmp_path, value, last):
    content = f'{{"id": "007", "hypothesis": "a"}}\n{{"id": {value}, "hypothesis": {value}}}\n'
    frame = read_one(write(tmp_path, "run.jsonl", content + last)).frame
    assert frame["id", "hypothesis"][:2].rows() == [("007", "a"), (value, value)]


def test_json_null_and_an_absent_key_are_missing_and_a_late_key_is_kept(tmp_path):
    records = [{"hyp": ""}, {"hyp": None}] * 100 + [{"ref": "a", "about": {"Accent": "north"}}]
    source = read_one(write(tmp_path, "run.jsonl", "\n".join(map(json.dumps, records))))
    assert column(source, "hypothesis")[-3:] == ["", None, None]
    assert column(source, "attribute:about.accent")[-2:] == [None, "north"]


@pytest.mark.parametrize(
    "value",
    [
        [{"id": "a", "hyp": "x"}, {"id": "b", "hyp": "y"}],
        {"model": "m", "results": [{"id": "a", "hyp": "x"}, {"id": "b", "hyp": "y"}]},
        {"id": ["a", "b"], "hyp": ["x", "y"]},
        {"id": {"0": "a", "1": "b"}, "hyp": {"0": "x", "1": "y"}},
        {"a": "x", "b": "y"},
        {"a": {"hyp": "x"}, "b": {"hyp": "y"}},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_shapes_of_json(tmp_path, value, indent):
    source = read_one(write(tmp_path, "run.json", json.dumps(value, indent=indent)))
    assert (source.format, source.frame.rows()) == ("json", [("a", "x"), ("b", "y")])


def test_parquet_and_data_frames_are_read_as_text_without_their_audio(tmp_path):
    frame = pl.DataFrame(
        {
            "audio": [{"bytes": b"\xff", "path": "a.wav"}, {"bytes": b"", "path": "b.wav"}],
            "prediction": [7, None],
            "duration": [datetime.timedelta(seconds=1.5), None],
            "*": ["x", "y"],
        }
    )
    frame.write_parquet(tmp_path / "run[1].parquet")
    for given_as in (frame, tmp_path / "run[1].parquet"):
        assert read_one(given_as).frame.rows() == [
            ("a.wav", "7", 1.5, "a.wav", "x"),
            ("b.wav", None, None, "b.wav", "y"),
        ]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        clock = book.add_format({"num_format": "mm:ss"})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in rows.items():
                for place, cell in enumerate(row):
                    is_time = isinstance(cell, datetime.time)
                    sheet.write(number - 1, place, cell, clock if is_time else None)
    return path


def test_xlsx_finds_its_sheet_and_header_and_knows_its_rows(tmp_path):
    late = (*ROWS[1][:3], datetime.time(0, 1, 1))
    rows = {2: ["March"], 4: CLEAN.split("\n")[0].split(","), 5: ROWS[0], 7: late}
    path = workbook(tmp_path / "run.xlsx", about={1: ["notes"]}, data=rows)
    assert read_one(path).frame.rows() == ROWS
    assert refusal(read_one, workbook(path, data=rows | {9: ROWS[0]})).line == 9
    assert "sheets" in refusal(read_one, workbook(path, fr=rows, en=rows)).cause


def test_any_table_can_be_read_by_its_own_headers(tmp_path):
    path = write(tmp_path, "sheet.csv", "My sheet\nCall;Heard\n\n7;Lina\n")
    table = read_table(path, {"call": ["call"], "text": ["heard"]}, ReadOptions())
    assert (table.frame.rows(), table.lines.to_list()) == ([("7", "Lina")], [4])
    assert table.find(["text", "heard"]) == "Heard"


@pytest.mark.parametrize("line", ['{{"id": "{0}", "hyp": "x^{0}"}}', "{0},x^{0}"])
def test_lines_are_counted_across_blocks(tmp_path, monkeypatch, line):
    monkeypatch.setattr(json_records, "_BLOCK_BYTES", 50)
    monkeypatch.setattr(json_records, "_SMALL_BYTES", 0)
    header = "" if "hyp" in line else "id,hyp"
    lines = [header, *(line.format(number % 40) for number in range(41))]
    assert read_one(write(tmp_path, "a", "\n".join(lines[:-1]))).frame.height == 40
    assert refusal(read_one, write(tmp_path, "a", "\n".join(lines))).line == 42


texts = st.text(st.sampled_from('a1.é ,;"\\\n{}:\u2028ߒ'), max_size=8).map(lambda text: f"w{text}")
tables = st.lists(st.tuples(texts, texts), min_size=1, max_size=4)


@given(tables, st.booleans())
def test_what_json_writes_is_read_back(tmp_path_factory, rows, escaped):
    lines = (json.dumps({"ref": r, "hyp": h, "n": 0.5}, ensure_ascii=escaped) for r, h in rows)
    path = write(tmp_path_factory.getbasetemp(), "back.jsonl", "\n".join(lines))
    assert read_one(path).frame.rows() == [(*row, "0.5") for row in rows]


@given(tables, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
def test_what_csv_writes_is_read_back(tmp_path_factory, rows, separator, quoting):
    rows = [(str(n), ref.replace("\n", ""), hyp) for n, (ref, hyp) in enumerate(rows)]
    rows = [
        (n, ref, hyp if separator not in hyp else hyp.replace("\n", "")) for n, ref, hyp in rows
    ]
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting).writerows([("id", "ref", "hyp"), *rows])
    path = write(tmp_path_factory.getbasetemp(), "back.csv", out.getvalue())
    assert read_one(path).frame.rows() == rows


def test_whole_calls_in_a_manifest_named_json_are_lines(tmp_path):
    line = json.dumps({"ref": "word " * 60_000, "hyp": "word"}) + "\n"
    assert read_one(write(tmp_path, "manifest.json", line * 2)).frame.height == 2


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("mac-roman", "c'est déjà l'été à Fès"),
        ("cp1256", "بغيت نخلص الفاتورة"),
        ("gbk", "我明天去北京开会，下午回来"),
        ("cp932", "明日は東京へ行きます"),
    ],
)
def test_the_encodings_that_spreadsheets_save_in(tmp_path, encoding, text):
    path = write(tmp_path, "run.csv", f"id,hyp\n1,{text}\n".encode(encoding))
    assert column(read_one(path), "hypothesis") == [text]


@pytest.mark.parametrize("cell", ["1,234.5", "1.234,5", "1\xa0234,5", "１２３４．５"])
def test_durations_with_thousands(tmp_path, cell):
    path = write(tmp_path, "run.csv", f"hyp;duration\na;{cell}\n")
    assert column(read_one(path), "duration") == [1234.5]


def test_a_call_of_several_lines_may_have_a_comma_in_each(tmp_path):
    path = write(tmp_path, "run.csv", 'id,hyp\n1,"Hello, Lina\nYes, hello"\n')
    assert column(read_one(path), "hypothesis") == ["Hello, Lina\nYes, hello"]


def test_error_cells_of_a_workbook_are_pointed_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "run.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "hyp"])
        sheet.write(1, 0, "a")
        sheet.write_formula(1, 1, "=-yes", None, "#NAME?")
    (note,) = read_one(tmp_path / "run.xlsx").notes
    assert "'B2'" in note


def test_a_quoted_cell_may_hold_a_line_break_and_then_a_comma(tmp_path):
    heard = "thought\nYes, please."
    path = write(tmp_path, "run.csv", f'ref,hyp\n"No, thanks",no\nyes please,"{heard}"\n')
    assert column(read_one(path), "hypothesis") == ["no", heard]
