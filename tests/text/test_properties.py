import unicodedata

import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from typer_app.text.bulk import recurring_tokens
from typer_app.text.tracing import trace_tokens

# Pieces on which some rule turns, so that random texts put them side by side.
PIECES = [
    *"aIİıkné ΣßJǰɛεأةهߊߞߴߵ߲߫我ーเก้한ᅡक़्",
    *"   \n\t\u00a0\u202f\u200b\u200c\u200d\u00ad\u200fـ\u0301\u0300\u030c\u0323\u064e\u0651\0",
    *".,.,-–−'’`\"()[]<>:/%$€°+=٫٬٪½²ﬁ１［。♪",
    *'ทํานเ്‍നד״ר"ևեվòa̧ş̇',
    *[
        "<think>",
        "</think>",
        "{period}",
        "<b>",
        "</b>",
        "▁",
        "&lt;",
        "\\n",
        "@@",
        "\x1b[0m",
        "(laughs)",
    ],
    *["Speaker A:", "[S01]", "-->", "о", "p", "ж", "µ", "y", "≥", "~", "*"],
    *["<|en|>", "language x<asr_text>"],
    *["0", "1", "12", "500", "000", "٤", "afak", "uh", "you know"],
    *["[noise]", "[background noise]", "<inaudible>", "[inaudible 0:12]"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
# Libraries differ on characters that are newer than Python's Unicode tables.
ANY_TEXT = st.text(st.characters(exclude_categories=["Cn", "Cs"]))
LANGUAGES = st.sampled_from(["en", "fr", "de", "tr", "ary", "bm", "zh", "vi", "ro", "ru", "ha"])
PRESETS = ["standard", "standard@1", "none", "sclite", "darija", "bambara", "nko", "nko-toneless"]
CUSTOM = [
    {"unicode_form": "NFD", "hyphens": "keep", "apostrophes": "split", "count_spaces": False},
    {"unicode_form": "NFKC", "hyphens": "remove", "apostrophes": "remove"},
    {"fillers": ["uh"], "character_map": {"kn": "n", "ß": "ss"}, "diacritics": "separate"},
    {"fillers": ["you know"], "repetitions": "collapse", "character_unit": "grapheme"},
    {"punctuation": "keep", "digits": "keep", "character_map": {"a": "1"}},
    {"word_unit": "word", "typography": "keep"},
]


@pytest.fixture(scope="module")
def presets(normalizer):
    return st.sampled_from([normalizer(preset) for preset in PRESETS])


@pytest.fixture(scope="module")
def normalizers(normalizer, presets):
    return presets | st.sampled_from([normalizer(**custom) for custom in CUSTOM])


@settings(max_examples=800)
@given(data=st.data(), text=TEXTS, language=LANGUAGES)
def test_normalizing_twice_changes_nothing(presets, data, text, language):
    rules = data.draw(presets).rules(language)
    once = rules.tokens(text)
    assume("เเ" not in "".join(once))  # two lone vowels that meet are then read as แ
    assert rules.tokens(rules.written(once)) == once


@settings(max_examples=300)
@given(data=st.data(), text=TEXTS | ANY_TEXT, language=LANGUAGES)
def test_canonically_equivalent_texts_give_equal_tokens(normalizers, data, text, language):
    rules = data.draw(normalizers).rules(language)
    if rules.choices.unicode_form != "keep":
        for form in ("NFC", "NFD"):
            assert rules.tokens(unicodedata.normalize(form, text)) == rules.tokens(text)


@given(data=st.data(), text=TEXTS, language=LANGUAGES)
def test_recurring_words_give_the_same_tokens(normalizers, data, text, language):
    rules = data.draw(normalizers).rules(language)
    assert recurring_tokens(text, rules) == rules.tokens(text)


@settings(max_examples=150)
@given(data=st.data(), rows=st.lists(st.tuples(st.none() | TEXTS | ANY_TEXT, LANGUAGES)))
def test_columns_equal_texts_taken_one_by_one(normalizers, data, rows):
    normalizer = data.draw(normalizers)
    frame = pl.DataFrame(rows, {"text": pl.String, "language": pl.String}, orient="row")
    normalized = normalizer.normalize(frame["text"], frame["language"])
    characters = normalizer.character_strings(normalized, frame["language"])
    for (text, language), joined, units in zip(rows, normalized, characters, strict=True):
        rules = normalizer.rules(language)
        if text is None:
            assert joined is None
        else:
            assert joined == " ".join(rules.tokens(text))
            assert units == (
                rules.characters(rules.tokens(text)) if rules.counts_code_points else None
            )


@settings(max_examples=200)
@given(data=st.data(), text=TEXTS, language=LANGUAGES)
def test_traced_tokens_are_the_tokens_in_order(normalizers, data, text, language):
    rules = data.draw(normalizers).rules(language)
    tokens, starts, ends = trace_tokens(text, rules)
    assert tokens == rules.tokens(text)
    assert (starts, ends) == (sorted(starts), sorted(ends))
    assert all(0 <= a <= b <= len(text) for _, a, b in zip(tokens, starts, ends, strict=True))


@pytest.mark.parametrize(
    ("preset", "language", "text"),
    [
        ("standard", "fr", "100-200"),
        ("standard", "en", "\u094d\u0e49\u0915"),
        ("standard", "en", "-%.0"),
        ("bambara", "en", "5,\u0301000"),
        ("bambara", "ary", "ε1.1"),
    ],
)
def test_rare_texts_are_settled_in_one_pass(normalizer, preset, language, text):
    rules = normalizer(preset).rules(language)
    assert rules.tokens(rules.written(rules.tokens(text))) == rules.tokens(text)
