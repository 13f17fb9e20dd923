import pytest

from typer_app.errors import ScorecardError
from typer_app.settings import Settings, load_settings
from typer_app.settings_file import SettingsFile

FULL = """\
[site]
transcripts = "none"

[scoring]
normalizer = "house"

[languages.French]
primary_metric = "cer"

[normalizers.house]
variants = [
    ["ok", "okay"],
    ["gonna", "going to"]
]
languages = { ary = "darija", bm-Nkoo = "nko" }

[[gate.protect]]
language = "Darija"
max_rate = 0.30

[[gate.protect]]
slice = { region = 7 }
min_speakers = 10
"""


@pytest.fixture
def load(tmp_path):
    def run(text):
        (tmp_path / "scorecard.toml").write_bytes(text.encode())
        return load_settings(tmp_path)

    return run


def test_no_file_and_an_empty_one_give_the_defaults(load, tmp_path):
    assert load_settings(tmp_path) == load("") == Settings()


def test_a_full_file(load):
    settings = load(FULL)
    assert settings.site.transcripts == "none"
    assert settings.languages["fr"].primary_metric == "cer"
    assert settings.normalizers["house"].languages["bm-Nkoo"].extends == "nko"
    assert [(rule.language, rule.slice) for rule in settings.gate.protect] == [
        ("ary", {}),
        (None, {"region": "7"}),
    ]


def test_as_windows_saves_it(load):
    assert load("\ufeff" + FULL.replace("\n", "\r\n")) == load(FULL)


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("[site]", "[sight]", 1, 'Did you mean "site"'),
        ("transcripts", "Transcript", 2, 'Did you mean "transcripts"'),
        ('"none"', '"some"', 2, 'Use "none", "examples" or "all"'),
        ('"none"', "none", 2, "straight quotes"),
        ('= "house"', '= "hous"', 5, 'Did you mean "house"'),
        ("variants", "varients", 11, 'Did you mean "variants"'),
        ('"ok", "okay"', '"ok"', 11, "two spellings or more"),
        ('"darija"', '"darja"', 15, 'named "darja"'),
        ('"nko"', '{ digit = "keep" }', 15, 'Did you mean "digits"'),
        ('"nko"', '"house"', 10, "in a circle: house > house"),
        ("bm-Nkoo", "Darija", 10, '"ary" and "Darija" are one language'),
        ("0.30", "30", 19, "for 30%, write 0.3"),
        ("0.30", "30%", 19, "for 30%, write 0.3"),
        ("0.30", '"12.5 %"', 19, "for 12.5%, write 0.125"),
        ("0.30", "0,30", 19, "decimal point"),
        ("0.30", "-1", 19, "greater than or equal to 0"),
        ("max_rate", "max_wer", 19, 'Did you mean "max_rate"'),
        ("min_speakers = 10", "", 21, "a rule needs"),
        ("= 10", '= "10"', 23, "a whole number"),
        ("[[gate.protect]]", "[gate.protect]", 21, r"\[\[gate.protect\]\]"),
    ],
)
def test_a_mistake_is_refused_with_its_line(load, old, new, line, says):
    with pytest.raises(ScorecardError, match=says) as refusal:
        load(FULL.replace(old, new))
    assert (refusal.value.path.name, refusal.value.line) == ("scorecard.toml", line)


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ('[normalizers.a]\nextends = "standrad"', 2, 'Did you mean "standard"'),
        ('[normalizers.a]\nextends = "b"\n[normalizers.b]\nextends = "a"', 2, "a > b > a"),
        ('\n[normalizers.standard]\ncase = "keep"', 2, "name of a preset"),
        ('[normalizers.a.character_map]\n"ε" = "ɛ"\n"n y" = "ɲ"', 3, "without a space"),
        ('[normalizers.a.character_map]\n"ε" = "ɛ"\n"=" = 1', 3, "text in quotes"),
        ('[normalizers.a]\ncharacter_map = "map.tsv"', 2, "character_map_file"),
        ('[normalizers.a]\nmarks = ["acute"]', 2, "no combining mark"),
        ('[normalizers.a]\nfillers = "uh"', 2, "a list"),
        ("[elements]\nnumber = false", 2, 'Did you mean "numbers"'),
        ("[gate.protect]\nmax_rate = 0.1", 1, r"\[\[gate.protect\]\]"),
    ],
)
def test_a_bad_section_is_refused_with_its_line(load, text, line, says):
    with pytest.raises(ScorecardError, match=says) as refusal:
        load(text)
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 1_000_001, "over 1 MB"),
        ("".join(f'[normalizers.n{n}]\nextends = "n{(n + 1) % 60}"\n' for n in range(60)), "deep"),
    ],
    ids=["nesting", "size", "extends"],
)
def test_limits(load, text, says):
    with pytest.raises(ScorecardError, match=says):
        load(text)


def test_a_line_is_found_among_lists_of_tables_that_alternate(tmp_path):
    (path := tmp_path / "a.toml").write_text("[[t.a]]\nx = 1\n[[t.b]]\ny = 1\n[[t.a]]\nx = 1\n")
    places = [("t", "a", 0), ("t", "b", 0, "y"), ("t", "a", 1), ("t", "a", 1, "x", "more")]
    assert [SettingsFile(path).error(place, "", "").line for place in places] == [1, 4, 5, 6]
