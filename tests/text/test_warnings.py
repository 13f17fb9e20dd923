import polars as pl
import pytest

from typer_app.text.warnings import text_warnings


@pytest.fixture
def warn(normalizer):
    def run(language, pairs, preset="standard@2"):
        rows = [(f"u{index}", *pair, language) for index, pair in enumerate(pairs)]
        frame = pl.DataFrame(rows, ["id", "reference", "hypothesis", "language"], orient="row")
        return {warning["kind"]: warning for warning in text_warnings(frame, normalizer(preset))}

    return run


def test_hypotheses_in_another_script(warn):
    pairs = [("سلام", "سلام"), ("بغيت نخلص", "bghit nkhles"), ("واخا", "12"), ("واخا", "[noise]")]
    found = warn("ary", [*pairs, ("لا merci", "merci"), ("لا", None)])
    assert list(found) == ["other_script"]
    warning = found["other_script"]
    assert (warning["count"], warning["example_id"]) == (1, "u1")
    assert warning["example"] == "بغيت نخلص → bghit nkhles"
    assert "bghit" not in warning["message"]


@pytest.mark.parametrize("step", [1, -1])
def test_marks_on_one_side(warn, step):
    pairs = [pair[::step] for pair in [("ߊ߬ ߓߊ߫", "ߊ ߓߊ"), ("ߌ ߣߊ߬", "ߌ ߣߊ"), ("ߌ", "ߌ")]]
    assert warn("nqo", pairs)["marks_on_one_side"]["count"] == 2
    assert not warn("nqo", pairs, "nko-toneless")


def test_look_alike_letters(warn):
    pairs = [("cɛ bɛ so", "cε bε so"), ("Cε", "cɛ"), ("muso", "muso")]
    warning = warn("bm", pairs)["look_alike_letters"]
    assert warning["count"] == 2
    assert warning["example"] == "Cε (ε is U+03B5 GREEK SMALL LETTER EPSILON)"
    assert not warn("bm", pairs, "bambara")


def test_persian_letters_in_arabic(warn):
    assert list(warn("ar", [("كتاب", "کتاب")])) == ["look_alike_letters"]
    assert not warn("ar", [("كتاب", "کتاب")], "arabic")
    assert not warn("fa", [("کتاب", "کتاب")])


@pytest.mark.parametrize("text", ["été", "à", "cɛ", "سلام", "ߓߊ", "привет", "我们", "it’s"])
def test_garbled_encodings(warn, text):
    garbled = f"a{text}".encode().decode("cp1252", "replace")
    assert warn("und", [("a", garbled)])["garbled_encoding"]["count"] == 1


def test_letters_lost_to_question_marks(warn):
    assert "garbled_encoding" in warn("ary", [("بغيت نخلص", "???? ????")])


def test_buckwalter(warn):
    pairs = [(">hlA wshlA mrHbA bkm", "AhlA wshlA"), ("mn", "mn")]
    assert warn("ar", pairs)["buckwalter"]["count"] == 1
    assert not warn("ar", pairs, "none")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "„Das ist groß“, sagte er. Spaß…"),
        ("fr", "L’ÉTÉ\u00a0! « déjà\u00a0» à\u00a0côté"),
        ("pt", "NÃO, IRMÃ… São"),
        ("en", "What??? NASA and McDonald use 5 μg of iOS <unk> <unk> <unk> <unk>"),
        ("ru", "Привет, iPhone"),
        ("ja", "学校へ行く"),
    ],
)
def test_sound_text_gets_no_warning(warn, language, text):
    assert not warn(language, [(text, text)] * 3)


@pytest.mark.parametrize(
    "text",
    [
        "it&#39;s <b>ok</b>",
        "\x1b[32mok\x1b[0m",
        "caf\\u00e9",
        "▁ok",
        "[00:00.000 --> 00:02.000] ok",
        "Speaker 1: ok",
        "{'text': ' ok'}",
        "1899-12-31 10:30:00",
        "Ann Lee  0:02\nok",
        "ok\n1:02:03\nok",
        "Ann (00:02):\nok",
        "[0:02] ok",
    ],
)
def test_text_that_is_not_speech(warn, text):
    assert warn("en", [("ok", text), ("R&D at 10:30 <unk>", "ok")])["not_speech"]["count"] == 1


@pytest.mark.parametrize("text", ["Agent: ok", "ok CUSTOMER : ok", "ok\n[SPEAKER_00]: ok"])
def test_speaker_labels(warn, text):
    assert "remove_patterns" in warn("en", [("ok", text)])["not_speech"]["remedy"]


def test_a_name_before_a_colon_is_a_label_only_as_a_habit(warn):
    assert warn("en", [("ok", "Lina: ok\nOmar: ok")] * 2)["not_speech"]["example"] == "Lina:"
    assert not warn("en", [(text, text) for text in ("Note: a", "He said: b", "Step one: c")])


def test_unknown_tags(warn):
    pairs = [("<unk> <inaudible> ok <SPN>", "ok"), ("ok <COMMA> [sic]", "<|en|> ok")]
    warning = warn("en", pairs)["unknown_tags"]
    assert (warning["count"], warning["example"]) == (1, "<SPN>")
    assert warn("en", pairs, "standard@1")["unknown_tags"]["count"] == 2
    assert "unknown_tags" not in warn("ar", [("<bdA>", "<bdA>")], "none")


@pytest.mark.parametrize(
    ("language", "marked", "bare", "advice"),
    [
        ("ru", "ещё", "еще", None),
        ("ru", "мой", "мои", None),
        ("ru", "за\u0301мок", "замок", '"U+0301"'),
        ("vi", "má", "ma", "errors are real"),
        ("bm", "bá", "ba", "bambara"),
        ("ar", "كَتَب", "كتب", "fair"),
    ],
)
def test_only_optional_marks_may_be_left_out(warn, language, marked, bare, advice):
    warning = warn(language, [(marked, bare)] * 3).get("marks_on_one_side")
    assert advice in warning["remedy"] if advice else warning is None
