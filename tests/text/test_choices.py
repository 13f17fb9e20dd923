import pytest

from typer_app.errors import ScorecardError


@pytest.mark.parametrize(
    ("settings", "text", "expected"),
    [
        ({"unicode_form": "NFD"}, "É", "e\u0301"),
        ({"unicode_form": "NFKC"}, "m²", "m2"),
        ({"typography": "keep"}, "ﬁn", "ﬁn"),
        ({"case": "keep"}, "Paris!", "Paris"),
        ({"digits": "keep"}, "٤٢", "٤٢"),
        ({"punctuation": "keep"}, "Well, 1,000.", "well, 1,000."),
        ({"apostrophes": "split"}, "l’eau", "l eau"),
        ({"apostrophes": "remove"}, "don’t", "dont"),
        ({"hyphens": "keep"}, "well‑lit - to-", "well-lit to"),
        ({"hyphens": "remove"}, "e-mail 10-12", "email 10-12"),
        ({"word_unit": "word"}, "你好 世界", "你好 世界"),
        ({"diacritics": "collapse"}, "Ọjọ́ été दिन", "ojo ete दिन"),
        ({"diacritics": "collapse", "marks": ["á", "U+0300"]}, "Ọ̀jọ́", "ọjọ"),
        (
            {"tags": ["(toux)", "NSN"], "markup": "keep"},
            "a (Toux) NSN nsna [noise]",
            "a nsna noise",
        ),
        ({"extra_tags": ["[speaker *]"]}, "[speaker 2] a [noise]", "a"),
        ({"inaudible_tags": ["xxx"]}, "a XXX b", "a [inaudible] b"),
        ({"fillers": ["Uh", "you know"]}, "Uh, you, uh, know, uhm you", "uhm you"),
        ({"repetitions": "collapse"}, "I, I said 5 5 谢谢", "i said 5 5 谢 谢"),
        ({"character_map": {"ny": "ɲ", "n": "m", "&": " and "}}, "Nyan R&D", "ɲam r and d"),
        ({"character_map": {"a": "b", "b": "a"}}, "ab", "ba"),
        ({"character_map": {"È": "ɛ"}, "diacritics": "collapse"}, "cè bé", "cɛ be"),
    ],
)
def test_setting(normalize, settings, text, expected):
    assert normalize(text, **settings) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "1,021 at -3.5", "one thousand twenty one at minus three point five"),
        ("en", "007 $5 10-12 3rd", "zero zero seven five $ ten twelve 3rd"),
        ("fr", "12 000,5", "douze mille virgule cinq"),
        ("ary+fr", "3afak 20", "3afak vingt"),
        ("de", "21", "einundzwanzig"),
        ("zh", "有21人", "有 二 十 一 人"),
        ("zu", "3.5", "3.5"),
        ("ru", "2 и 3,5", "два и 3,5"),
    ],
)
def test_digits_spelled_out(normalize, language, text, expected):
    assert normalize(text, language, digits="spell") == expected


def test_spelling_in_a_language_without_number_words_is_refused(normalize):
    with pytest.raises(ScorecardError, match='no number words for the language "bm"'):
        normalize("san 14", "bm", digits="spell")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["n", "y", "ɔ", "\u0300", " ", "n", "g", "a"]),
        ({"count_spaces": False}, ["n", "y", "ɔ", "\u0300", "n", "g", "a"]),
        ({"character_unit": "grapheme"}, ["n", "y", "ɔ̀", " ", "n", "g", "a"]),
        ({"character_classes": ["NY", "ng"]}, ["ny", "ɔ", "\u0300", " ", "ng", "a"]),
        ({"character_classes": ["ny"], "character_unit": "grapheme"}, ["ny", "ɔ̀", *" nga"]),
    ],
)
def test_character_units(normalizer, settings, expected):
    rules = normalizer(**settings).rules("bm")
    assert list(rules.characters(rules.tokens("Nyɔ̀ nga"))) == expected


def test_a_character_class_does_not_span_two_words(normalizer):
    rules = normalizer(character_classes=["ny"], count_spaces=False).rules("bm")
    assert rules.characters(["an", "ye"]) == ["a", "n", "y", "e"]


def test_tones_scored_separately(normalizer):
    rules = normalizer("nko", diacritics="separate").rules("nqo")
    assert rules.scores_tones
    assert rules.tokens("ߊ߬ ߓߊ߲߫") == ["ߊ", "ߓߊ߲"]


def test_variants_are_normalized_and_work_both_ways(normalizer):
    variants = [["OK", "okay", "O.K."], ["gonna", "going to"], ["Yes", "yes!"]]
    assert normalizer(variants=variants).rules("en").variants == {
        ("ok",): (("okay",), ("o", "k")),
        ("okay",): (("ok",), ("o", "k")),
        ("o", "k"): (("ok",), ("okay",)),
        ("gonna",): (("going", "to"),),
        ("going", "to"): (("gonna",),),
    }


def test_phonemes_take_the_longest_spelling_and_report_coverage(normalizer):
    rules = normalizer(phoneme_map={"n": "n", "NY": "ɲ", "x": "k s", "h": "", "a": "a"}).rules("bm")
    assert rules.phonemes("Nyax, hanq") == (["ɲ", "a", "k", "s", "a", "n", "q"], 7, 8)
    assert normalizer().rules("bm").phonemes("nya") is None
