import polars as pl
import pytest
from rapidfuzz.distance import Levenshtein

from typer_app.text.warnings import text_warnings


def errors_and_units(pairs):
    return sum(Levenshtein.distance(*pair) for pair in pairs), sum(len(pair[0]) for pair in pairs)


@pytest.fixture(scope="module")
def mgb3(public_data):
    """Each transcriber's and the system's text, on the utterances that all five have."""
    sides = {}
    for path in (public_data / "mgb3").glob("*_*.*"):
        lines = [line.partition(" ") for line in path.read_text(encoding="utf-8").splitlines()]
        sides[path.suffix[1:]] = {name: text for name, _, text in lines}
    shared = sorted(set.intersection(*map(set, sides.values())))
    return pl.DataFrame({who: [texts[name] for name in shared] for who, texts in sides.items()})


@pytest.fixture(scope="module")
def fleurs(public_data):
    return pl.read_ndjson(next((public_data / "fleurs-12").glob("*gpt-4o*")))


def test_the_published_disagreement_of_mgb3_transcribers(normalizer, mgb3):
    custom = normalizer("none", character_map={">": "A", "<": "A", "|": "A", "p": "h", "Y": "y"})
    languages = pl.Series(["arz"] * len(mgb3))
    words = {
        side.name: [text.split() for text in custom.normalize(side, languages)] for side in mgb3
    }
    assert errors_and_units([*zip(words["Ali"], words["Alaa"], strict=True)]) == (5792, 32983)
    assert errors_and_units([*zip(words["Omar"], words["Mohamed"], strict=True)])[0] == 2565


def test_mgb3_is_recognised_as_buckwalter(normalizer, mgb3):
    frame = mgb3.select(reference="Ali", hypothesis="Alaa", language=pl.lit("arz"))
    warnings = text_warnings(frame.with_row_index("id"), normalizer())
    assert [warning.kind for warning in warnings] == ["buckwalter"]


@pytest.mark.parametrize(
    ("language", "unit", "published"),
    [
        ("es", "word", 1.53),
        ("fr", "word", 3.55),
        ("ko", "word", 12.31),
        ("ja", "character", 2.96),
        ("th", "character", 5.55),
    ],
)
def test_standard_is_near_the_rates_published_for_fleurs(
    normalizer, fleurs, language, unit, published
):
    rules = normalizer().rules(language)
    units = list if unit == "word" else rules.characters
    rows = fleurs.filter(language=language).select("reference", "hypothesis").rows()
    errors, total = errors_and_units([[units(rules.tokens(text)) for text in row] for row in rows])
    assert 100 * errors / total == pytest.approx(published, abs=0.4)


def test_real_bambara_keeps_its_letters_and_elisions(normalizer, public_data):
    rules = normalizer("bambara").rules("bm")
    for line in (public_data / "bambara" / "griots_r1.tsv").read_text("utf-8").splitlines():
        text = line.split("\t")[2]
        tokens = rules.tokens(text)
        assert list(filter(str.isalpha, "".join(tokens))) == list(filter(str.isalpha, text.lower()))
        assert rules.tokens(text.replace("k'a", "k' a").replace("b'i", "b’ i")) == tokens
