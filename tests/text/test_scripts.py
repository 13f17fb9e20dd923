import polars as pl
import pytest

from typer_app.text.scripts import Writing, writing_of


@pytest.mark.parametrize(
    ("preset", "language", "text", "expected"),
    [
        ("standard", "bm", "an bɛ baro la", ("Latn", "word", "wer", False)),
        ("standard", "bm", "ߊ߬ ߓߊ߫ [inaudible]", ("Nkoo", "word", "cer", True)),
        ("standard", "ary+fr", "بغيت نخلص la carte", ("Arab", "word", "wer", True)),
        ("standard@1", "zh", "我明天用 iPhone", ("Hani", "mixed", "cer", False)),
        ("standard", "zh", "我明天用 iPhone", ("Hani", "mixed", "wer", False)),
        ("standard", "zh", "我明天要去学校上课" * 5 + "NASA", ("Hani", "mixed", "cer", False)),
        ("standard", "en+zh", "我明天要去学校上课" * 5 + "ok", ("Hani", "mixed", "wer", False)),
        ("standard@1", "th", "เราไปทะเล", ("Thai", "mixed", "cer", False)),
        ("standard", "th", "เราไปทะเล", ("Thai", "word", "cer", False)),
        ("standard", "en+zh", "we have a meeting about 预算", ("Latn", "mixed", "wer", False)),
        ("standard", "ja", "明日は学校へ行く", ("Jpan", "mixed", "cer", False)),
        ("standard", "ko", "안녕 하세요", ("Hang", "word", "wer", False)),
        ("none", "th", "เราไปทะเล", ("Thai", "word", "cer", False)),
        ("standard", "zh", "123", ("Hani", "mixed", "cer", False)),
        ("standard", "bm-Nkoo", "", ("Nkoo", "word", "cer", True)),
        ("standard", "und", "", ("Zzzz", "word", "wer", False)),
    ],
)
def test_writing(normalizer, preset, language, text, expected):
    rules = normalizer(preset).rules(language)
    references = pl.Series([" ".join(rules.tokens(text))])
    assert writing_of(references, language, rules) == Writing(*expected)
