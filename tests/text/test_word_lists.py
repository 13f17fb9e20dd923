import pytest

from typer_app.errors import ScorecardError
from typer_app.text.word_lists import read_map, read_variants


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "list.txt"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "ny\tɲ\nh\t\n",
        "\ufeff# Old spellings\r\nny\tɲ\r\n\r\nh\t\r\n",
        "From,To\nny, ɲ \nh,\n,\n",
        '"ny";"ɲ";\n"h";"";',
        "Spellings,,\nfrom,to,Notes\nny,ɲ,since 1982\nh,,silent\n",
        "ny | ɲ\nh |\nny | ɲ",
    ],
)
def test_a_map_as_people_save_it(saved, text):
    assert read_map(saved(text)) == {"ny": "ɲ", "h": ""}


def test_a_map_of_separators_and_quotes(saved):
    text = ',\t\n"\t\n|\tA\n#\thash\n&\t" and "\n'
    assert read_map(saved(text)) == {",": "", '"': "", "|": "A", "#": "hash", "&": " and "}


@pytest.mark.parametrize(
    "text",
    [
        "ok\tokay\tO K\n1,000\tone thousand\n",
        'word,variant 1,variant 2\nok,okay,O K\n"1,000",one thousand,\n',
        "Ours;;;\nmot;remarque;variante;variante\nok;informal;okay;O K\n1,000;;one thousand;",
        "ok | okay | O K\n\n1,000 | one thousand",
    ],
)
def test_variants_as_people_save_them(saved, text):
    assert read_variants(saved(text)) == [["ok", "okay", "O K"], ["1,000", "one thousand"]]


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_map, "a\tb\nny ɲ\n", "two columns, found 1"),
        (read_map, "a\tb\nc\td\te\n", "two columns, found 3"),
        (read_map, "a\tb\na\tc\n", '"a" is already mapped to "b"'),
        (read_map, "a\tb\n\tc\n", "one or more characters"),
        (read_map, "a\tb\nc d\te\n", "without a space"),
        (read_map, "\nto\tfrom\nɲ\tny\n", 'first column is "to"'),
        (read_map, "\nSpellings,\nny,ɲ\n", "a title or an entry"),
        (read_variants, "\nword,variant,added by\nok,okay,Awa\n", 'the column "added by"'),
        (read_variants, "a\tb\nok okay\n", '"ok okay" has no other spelling'),
    ],
)
def test_a_malformed_line_is_named(saved, read, text, cause):
    with pytest.raises(ScorecardError, match=rf"list\.txt, line 2: .*{cause}"):
        read(saved(text))


def test_files_that_cannot_be_used(saved, tmp_path):
    with pytest.raises(ScorecardError, match="not UTF-8"):
        read_map(saved("é\te", "cp1252"))
    with pytest.raises(ScorecardError, match="no entries"):
        read_map(saved("\n"))
    with pytest.raises(ScorecardError, match=r"absent\.tsv: Cannot read"):
        read_map(tmp_path / "absent.tsv")
