import pytest

from typer_app.text.tracing import trace_tokens


@pytest.mark.parametrize(
    ("language", "settings", "text", "expected"),
    [
        ("en", {}, '"Well," said Mr. O’Neil.', "Well|said|Mr|O’Neil"),
        ("en", {}, "[noise] no [background noise] noise", "no|noise"),
        ("en", {}, "a [New York] b", "a|New|York|b"),
        ("en", {}, "$1,200.50, or 5 %!", "$1,200.50|or|5 %"),
        ("fr", {}, "Soit 12 500 € [inaudible 0:12] ça", "Soit|12 500 €|[inaudible 0:12]|ça"),
        ("fr", {}, "Peut-e\u0302tre, e\u0301te\u0301.", "Peut|e\u0302tre|e\u0301te\u0301"),
        ("tr", {}, "İZMİR'de IŞIK", "İZMİR'de|IŞIK"),
        ("zh", {}, "我用iPhone，１２点。", "我|用|iPhone|１２|点"),
        ("ar", {"extends": "arabic"}, "أَنَا، مَدْرَسَةٍ.", "أَنَا|مَدْرَسَةٍ"),
        ("bm", {"extends": "bambara"}, "K’ à fɔ̀.", "K’ à|fɔ̀"),
        ("en", {"extends": "none"}, "a[b] c,", "a[b]|c,"),
        ("en", {"digits": "spell"}, "at 21, go", "at|21|21|go"),
        ("en", {"fillers": ["you know"]}, "So, you know, yes", "So|yes"),
    ],
)
def test_each_token_is_traced_to_what_was_written(normalizer, language, settings, text, expected):
    _, starts, ends = trace_tokens(text, normalizer(**settings).rules(language))
    written = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert "|".join(written) == expected


def test_a_long_call_keeps_its_place_to_the_end(normalizer):
    written = ["Soit", "12 500 €", "d’accord"] * 3000
    text = ", ".join(written)
    _, starts, ends = trace_tokens(text, normalizer().rules("fr"))
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == written
