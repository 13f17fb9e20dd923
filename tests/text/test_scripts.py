import polars as pl
import pytest

from typer_app.text.scripts import Writing, writing_of


@pytest.mark.parametrize(
    ("preset", "language", "text", "expected"),
    [
        ("standard", "bm", "an bɛ baro la", ("Latn", "word", "wer")),
        ("standard", "bm", "ߊ߬ ߓߊ߫ [inaudible]", ("Nkoo", "word", "cer")),
        ("standard", "ary+fr", "بغيت نخلص la carte", ("Arab", "word", "wer")),
        ("standard@1", "zh", "我明天用 iPhone", ("Hani", "mixed", "cer")),
        ("standard", "zh", "我明天用 iPhone", ("Hani", "mixed", "wer")),
        ("standard", "zh", "我明天要去学校上课" * 5 + "NASA", ("Hani", "mixed", "cer")),
        ("standard", "en+zh", "我明天要去学校上课" * 5 + "ok", ("Hani", "mixed", "wer")),
        ("standard@1", "th", "เราไปทะเล", ("Thai", "mixed", "cer")),
        ("standard", "th", "เราไปทะเล", ("Thai", "word", "cer")),
        ("standard", "en+zh", "we have a meeting about 预算", ("Latn", "mixed", "wer")),
        ("standard", "ja", "明日は学校へ行く", ("Jpan", "mixed", "cer")),
        ("standard", "ko", "안녕 하세요", ("Hang", "word", "wer")),
        ("none", "th", "เราไปทะเล", ("Thai", "word", "cer")),
        ("standard", "zh", "123", ("Hani", "mixed", "cer")),
        ("standard", "bm-Nkoo", "", ("Nkoo", "word", "cer")),
        ("standard", "und", "", ("Zzzz", "word", "wer")),
    ],
)
def test_writing(normalizer, preset, language, text, expected):
    rules = normalizer(preset).rules(language)
    references = pl.Series([" ".join(rules.tokens(text))])
    assert writing_of(references, language, rules) == Writing(*expected)
