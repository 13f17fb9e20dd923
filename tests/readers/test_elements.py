import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from typer_app.errors import ScorecardError
from typer_app.readers.elements import mark_elements
from typer_app.readers.schema import ELEMENT, TURN, ReadOptions, Transcripts
from typer_app.readers.tables.elements import parse_elements

LINA = {"type": "name", "text": "Lina Amrani", "variants": ["Lina Amrany"]}
ORDER = {"type": "order", "text": "4821", "variants": []}
NOWHERE = {"start": None, "end": None}


def marked(*references, side_files=(), **columns):
    ids = [f"u{number}" for number in range(1, len(references) + 1)]
    frame = pl.DataFrame({"id": ids, "reference": references, **columns})
    return mark_elements(Transcripts(frame, "calls.csv", "csv"), side_files, ReadOptions()).frame


def spans(row):
    return [
        (each["type"], row["reference"][each["start"] : each["end"]]) for each in row["elements"]
    ]


@pytest.mark.parametrize(
    ("reference", "plain", "elements"),
    [
        ("ask [Lina Amrani](name).", "ask Lina Amrani.", [("name", "Lina Amrani")]),
        ("à l'[hôtel Ibis](place)", "à l'hôtel Ibis", [("place", "hôtel Ibis")]),
        ("ف[الرباط](مكان)", "فالرباط", [("مكان", "الرباط")]),
        (
            "[[A](x) 😀 B](order id)[C](z)",
            "A 😀 BC",
            [("x", "A"), ("order id", "A 😀 B"), ("z", "C")],
        ),
        ("[noise] [A [cough] B](x) (uh)", "[noise] A [cough] B (uh)", [("x", "A [cough] B")]),
    ],
)
def test_inline_markup_leaves_the_words_as_they_were(reference, plain, elements):
    first, second = marked(reference, "nothing [here]").iter_rows(named=True)
    assert (first["reference"], spans(first)) == (plain, elements)
    assert (second["reference"], second["elements"]) == ("nothing [here]", None)


@pytest.mark.parametrize(
    "reference", ["Lina](name)", "[Lina](name", "[Lina]()", "a [](name)", "[" * 99 + "a](b)"]
)
def test_broken_markup_names_the_utterance(reference):
    with pytest.raises(ScorecardError, match=r"calls\.csv: utterance 'u2'"):
        marked("fine", reference)


def test_turns_and_other_elements_move_with_the_text():
    reference = "[Lina](name) here [Omar](name) 4821"
    turns = [{"speaker": "A", "start": 0}, {"speaker": "B", "start": reference.index("[Omar")}]
    order = ORDER | {"start": reference.index("4821"), "end": len(reference)}
    row = marked(
        reference,
        turns=pl.Series([turns], dtype=pl.List(TURN)),
        elements=pl.Series([[order]], dtype=pl.List(ELEMENT)),
    ).row(0, named=True)
    assert [row["reference"][turn["start"] :][:4] for turn in row["turns"]] == ["Lina", "Omar"]
    assert spans(row) == [("name", "Lina"), ("name", "Omar"), ("order", "4821")]


@given(st.lists(st.tuples(st.text("ab é'北", min_size=1).filter(str.strip), st.booleans())))
def test_marking_any_parts_of_a_text_gives_the_text_back(parts):
    row = marked("".join(f"[{text}](x)" if mark else text for text, mark in parts) + "[z](x)")
    row = row.row(0, named=True)
    assert row["reference"] == "".join(text for text, _ in parts) + "z"
    assert [text for _, text in spans(row)] == [text for text, mark in parts if mark] + ["z"]


@pytest.mark.parametrize(
    "cell",
    [
        [LINA, ORDER],
        json.dumps([LINA, ORDER]),
        '[{"Type": "name", "Text": "Lina Amrani", "Variants": "Lina Amrany"},'
        ' {"type": "order", "text": 4821}]',
        "name: Lina Amrani | Lina Amrany; order: 4821;",
        "name:Lina Amrani|Lina Amrany\norder : 4821",
    ],
)
def test_every_form_of_the_column_gives_the_same(cell):
    parsed = parse_elements(pl.Series([cell, None]))
    assert parsed.to_list() == [[LINA | NOWHERE, ORDER | NOWHERE], []]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("Lina Amrani", "no type"),
        ("10:30", "no type"),
        ("name:", "no text"),
        ('[{"text": "Lina"}]', "needs one type"),
        ('[{"type": "name", "text": ["Lina"]}]', "plain text"),
        ("[{'type': 'name'}]", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_cell_names_its_line(cell, cause):
    with pytest.raises(ScorecardError, match=f"calls.csv, line 7: .*{cause}"):
        parse_elements(pl.Series(["", cell]), "calls.csv", [2, 7])


@given(st.text('[]{}":;|,\\ud8a0 typex') | st.text())
def test_any_text_gives_a_result_or_a_clear_error(text):
    for read in (lambda: parse_elements(pl.Series([text])), lambda: marked(text + "](x)")):
        try:
            assert len(read()) == 1
        except ScorecardError as error:
            assert error.remedy


@pytest.mark.parametrize(
    "content",
    [
        "id,type,text,variants\nu1,name,Lina Amrani,Lina Amrany\nu1,order,4821,\n",
        "Elements\n\nID;Type;Element;Variants\n"
        "audio/U1.wav;name;Lina Amrani;Lina Amrany\n;order;4821;\n",
        "\n".join(json.dumps({"id": "u1"} | element) for element in (LINA, ORDER)),
    ],
)
def test_a_side_file_adds_to_the_inline_elements(tmp_path, content):
    (path := tmp_path / "elements").write_text(content)
    first, second = marked("[Omar](name)", "none", side_files=[path])["elements"].to_list()
    assert first[0]["text"] == "Omar"
    assert first[1:] == [LINA | NOWHERE, ORDER | NOWHERE]
    assert second == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,type,text\nu1,name,Lina\nu9,name,Omar\n", "line 3: there is no utterance 'u9'"),
        ("id,text\nu1,Lina\n", "no type column"),
        ("id,type,text,varients\nu1,name,Lina,Lena\n", "misspelt variants"),
        ("id,type,text\nu1,phone,2.12612E+11\n", "line 2: a spreadsheet has shortened"),
    ],
)
def test_a_bad_side_file_is_refused(tmp_path, content, message):
    (path := tmp_path / "elements.csv").write_text(content)
    with pytest.raises(ScorecardError, match=message):
        marked("Lina", side_files=[path])


def test_elements_may_be_listed_in_a_data_frame():
    source = Transcripts(pl.DataFrame({"id": ["7"], "reference": ["for Lina"]}), "refs", "csv")
    listed = pl.DataFrame({"id": [7], "type": ["name"], "text": ["Lina"]})
    (elements,) = mark_elements(source, [listed], ReadOptions()).frame["elements"].to_list()
    assert [(element["type"], element["text"]) for element in elements] == [("name", "Lina")]
