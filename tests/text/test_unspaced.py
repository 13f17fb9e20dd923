"""The one definition of a script without spaces means the same in every engine that reads it."""

import duckdb
import polars as pl
import regex

from typer_app.unspaced import UNSPACED, UNSPACED_SCRIPTS


def test_the_names_cover_the_same_characters_as_the_codes():
    characters = "".join(map(chr, range(0xE000, 0x40000))) + "".join(map(chr, range(0xD800)))
    by_code = "".join(rf"\p{{Script={code}}}" for code in UNSPACED_SCRIPTS)
    expected = regex.findall(f"[{by_code}ー〆]", characters)
    assert regex.findall(f"[{UNSPACED}]", characters) == expected


def test_polars_and_duckdb_read_it_as_python_does():
    unspaced, spaced = "字のカーㄅꆈไລខမབᨠᦀꦄᬅ", "aعߊאक한ሀ、"
    text, pattern = spaced + unspaced, f"[{UNSPACED}]"
    assert regex.findall(pattern, text) == list(unspaced)
    assert pl.Series([text]).str.extract_all(pattern).to_list() == [list(unspaced)]
    in_sql = duckdb.execute("select regexp_extract_all(?, ?)", [text, pattern]).fetchone()
    assert in_sql == (list(unspaced),)
