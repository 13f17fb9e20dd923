import hashlib
import json
import random
import sys
import unicodedata
from pathlib import Path

import pytest

from typer_app.errors import ScorecardError
from typer_app.text.presets import presets
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.steps import whisper_normalizer

# What each version of each preset does. Add entries; never change one that was released.
FINGERPRINTS = json.loads(Path(__file__).with_name("preset_fingerprints.json").read_bytes())


def probe_texts():
    """Every character of the common blocks inside a word, and random runs of awkward pieces."""
    points = [*range(0x2800), *range(0x3000, 0x3100), *range(0xFB00, 0xFFF0)]
    # Characters as old as Unicode 3.2, and N'Ko, are known to every version of Python.
    known = [p for p in points if unicodedata.ucd_3_2_0.category(chr(p)) != "Cn" or p >> 6 == 31]
    pieces = [
        *"   .,-–'’%$€(aIknߵߊ我ก\u200c\u0301",
        "1",
        "12",
        "500",
        "afak",
        "[noise]",
        "<inaudible>",
    ]
    draw = random.Random(1)
    runs = ["".join(draw.choices(pieces, k=8)) for _ in range(1500)]
    return [" ".join(f"a{chr(point)}b" for point in known), *runs]


def fingerprint(name):
    normalizer = resolve_normalizer(name, {}, Path())
    seen = [json.loads(normalizer.to_json())["settings"]]
    if normalizer.choices.external == "none":  # a package's version is in the signature itself
        for index, text in enumerate(probe_texts()):
            rules = normalizer.rules(["en", "fr", "de", "tr", "ary", "zh"][index % 6])
            tokens = rules.tokens(text)
            seen.append([tokens, rules.characters(tokens)])
    return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", [name for name in presets() if "@" in name])
def test_a_preset_does_not_change_without_its_version(name):
    assert fingerprint(name) == FINGERPRINTS.get(name.replace("@", " ")), (
        "A preset that behaves differently needs a new version and a new fingerprint"
    )


@pytest.mark.parametrize(
    ("preset", "text", "expected"),
    [
        ("none", " Al$ms,\u00a0>hlA\t[noise] e\u0301", "Al$ms, >hlA [noise] e\u0301"),
        ("sclite", "The ÉTÉ, [NOISE]", "the ÉtÉ, [noise]"),
        ("arabic", "أَنَا إلى آخِرِ مَدْرَسَةٍ", "انا الي اخر مدرسه"),
        ("arabic", "ٱلرَّحْمَٰنِ ۝ سؤال شيء", "الرحمن سؤال شيء"),
        ("darija", "گَال ݣال ڭال", "ڭال ڭال ڭال"),
        ("darija", "3afak, sa7bi l'été", "3afak sa7bi l'été"),
        ("bambara", "k'a k' a K’ à k 'a", "k'a k'a k'a k'a"),
        ("bambara", "A' ye 'dɔrɔn' ka nan' a", "a'ye dɔrɔn ka nan'a"),
        ("bambara", "Mɔ̀gɔ́ cε kέ Ɲɔ̌ Ŋa", "mɔgɔ cɛ kɛ ɲɔ ŋa"),
        ("nko", "ߞߵ ߊ߬ ߓߊ߲߫߸", "ߞߵߊ߬ " + unicodedata.normalize("NFC", "ߓߊ߲߫")),
        ("nko-toneless", "ߞߵߊ߬ ߞߴߊ߫ ߓߊ߲߯ ߖ߳ߊ", "ߞߴߊ ߞߴߊ ߓߊ߲ ߖ߳ߊ"),
        ("whisper-english", "Mr. Li won't, um, pay twenty dollars", "mister li will not pay $20"),
    ],
)
def test_preset(normalize, preset, text, expected):
    assert normalize(text, "und", preset) == expected


def test_a_number_that_whisper_cannot_read_is_refused(normalize):
    with pytest.raises(ScorecardError, match="cannot read a number"):
        normalize("9" * 5000, "en", "whisper-english")


def test_whisper_without_its_package_says_what_to_install(monkeypatch):
    whisper_normalizer.cache_clear()
    monkeypatch.setitem(sys.modules, "whisper_normalizer.english", None)
    with pytest.raises(ScorecardError, match=r"pip install .*CLONE\[whisper\]"):
        resolve_normalizer("whisper-english", {}, Path())


def test_real_bambara_keeps_its_letters_and_elisions(normalizer, public_data):
    rules = normalizer("bambara").rules("bm")
    for line in (public_data / "bambara" / "griots_r1.tsv").read_text("utf-8").splitlines():
        text = line.split("\t")[2]
        tokens = rules.tokens(text)
        assert list(filter(str.isalpha, "".join(tokens))) == list(filter(str.isalpha, text.lower()))
        assert rules.tokens(text.replace("k'a", "k' a").replace("b'i", "b’ i")) == tokens
