import json
import re
from pathlib import Path

import polars as pl
import pytest
from text.text_support import aligned

from typer_app.text.resolve import resolve_normalizer

pytestmark = pytest.mark.slow

FAIR, STANDARD = (resolve_normalizer(name, {}, Path()) for name in ("fair", "standard"))
PAGE = (Path(__file__).parents[2] / "docs" / "fair.md").read_text(encoding="utf-8")
CASES = sorted(Path(__file__).with_name("fair_cases").iterdir())


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_small_cases(folder):
    case = json.loads((folder / "case.json").read_text("utf-8"))
    file, _, language = case.pop("args")
    del case["why"]
    pairs = pl.read_csv(folder / file).select("reference", "hypothesis").rows()
    assert aligned(pairs, language, FAIR).select(list(case)).sum().to_dicts() == [case]


@pytest.mark.parametrize(
    ("language", "reference", "forgiven", "error"),
    re.findall(r"\| `(\w\w)` \| `([^`]+)` \| `([^`]+)` \| `([^`]+)` \|", PAGE),
)
def test_examples_in_the_manual(language, reference, forgiven, error):
    pairs = [(reference, forgiven), (reference, error)]
    rows = aligned(pairs, language, FAIR)
    assert rows["errors"][0] == rows["char_errors"][0] == 0 < rows["errors"][1]
    assert aligned(pairs, language, STANDARD)["errors"][0] > 0


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "errors"),
    [
        ("en", "um", "", 0),
        ("en", "", "uh um", 0),
        ("en", "um yes", "uh yes", 0),
        ("en", "take two daily", "take um um daily", 1),
        ("en", "I went to the ER today", "I went to the today", 1),
        ("en", "ER I WENT HOME", "I WENT HOME", 0),
        ("en", "mm hmm I did", "I did", 2),
        ("en", "mm-hmm I did", "mhm I did", 0),
        ("en", "yeah I I did", "I did", 2),
        ("en", "we'll go", "well go", 1),
        ("en", "he is not able", "he is notable", 2),
        ("en", "um { to / so } <inaudible> the colour", "to see all the color", 0),
        ("es", "y a veces", "ya veces", 2),
        ("de", "er kam um acht", "kam acht", 2),
        ("de+en", "er kam uh um acht", "kam acht", 2),
        ("pt", "um carro", "carro", 1),
        ("en+fr", "euh the colour um", "the color", 0),
        ("en-GB", "um the colour", "the color", 0),
        ("und", "um the colour", "the color", 0),
        ("und", "um carro", "carro", 1),
        ("und", "ذَهَبَ الوَلَدُ", "ذهب الولد", 0),
        ("de", "die Maße", "die Masse", 1),
        ("de-CH", "die Grüße", "die Grüsse", 0),
        ("fa", "می\u200cروم", "می روم", 0),
        ("yo", "ọkọ̀", "ọkọ", 1),
        ("hi", "पड़ा", "पडा", 1),
        ("ar", "الأمم المتحدة", "المتحدة", 1),
    ],
)
def test_errors(language, reference, hypothesis, errors):
    assert aligned([(reference, hypothesis)], language, FAIR)["errors"][0] == errors


def test_each_forgiven_stretch_has_its_place_its_kind_and_the_words_of_the_system():
    pair = ("um it is alright at 20 now", "it is all right at twenty uh later")
    row = aligned([pair], "en", FAIR).row(0, named=True)
    fields = ("ref_start", "ref_end", "kind", "hypothesis")
    assert [tuple(map(stretch.get, fields)) for stretch in row["forgiven"]] == [
        (0, 1, "hesitation", ""),
        (3, 4, "spelling", "all right"),
        (5, 6, "number", "twenty"),
        (6, 6, "hesitation", "uh"),
    ]
    assert (row["ops"], row["hyp_tokens"]) == ("OCCCCCS", "it is alright at 20 later")
    assert row["hyp_as_written"] == pair[1]


def test_a_long_vowelled_text_is_aligned_again_after_a_dropped_opening():
    letters = "بتثجحخدذرزسشصضطظ"
    words = [one + other for one in letters for other in letters]
    vowelled = " ".join(word + "\u064e" for word in words)
    row = aligned([(vowelled, " ".join(words[100:]))], "ar", FAIR).row(0, named=True)
    assert row["ops"] == "D" * 100 + "C" * 156
    assert (row["chars"], row["chars_as_written"]) == (256 * 3 - 1, 256 * 4 - 1)


def test_medical_systems_are_near_their_published_figures(public_data):
    folder = public_data / "medical"
    references = sorted((folder / "references").iterdir())
    published = dict(pl.read_csv(folder / "published.csv").rows())
    for system in ("deepgram-nova-3-medical", "google-gemini-2.5-pro", "openai-whisper-1"):
        outputs = sorted((folder / "systems" / system).iterdir())
        pairs = [
            (reference.read_text("utf-8"), output.read_text("utf-8"))
            for reference, output in zip(references, outputs, strict=True)
        ]
        rows = aligned(pairs, "en", FAIR)
        assert (rows["errors"] / rows["words"]).mean() == pytest.approx(published[system], abs=0.01)


def test_a_hesitation_that_opens_a_turn_and_is_left_out_is_no_ones_error(workspace):
    def write(name, *turns):
        segments = [
            {"session_id": "m", "speaker": who, "start_time": at, "end_time": at + 1, "words": said}
            for at, (who, said) in enumerate(turns)
        ]
        (path := workspace.folder / name).write_text(json.dumps(segments), "utf-8")
        return path

    (workspace.folder / "scorecard.toml").write_text("[scoring]\nformatting = true\n")
    reference = write("ref.json", ("Ann", "It is done."), ("Bo", "Um I agree, OK."))
    hypothesis = write("hyp.json", ("A", "It is done."), ("B", "I agree, OK."))
    workspace.ingest(
        hypothesis, reference=reference, system="s", version="1", test_set="t", language="en"
    )
    assert workspace.sql("select sum(cp_errors) from base.attribution_counts").item() == 0
    marks = "select sum(in_reference), sum(correct) from base.formatting_counts where mark = '.'"
    assert workspace.sql(marks).row(0) == (2, 2)
