"""Manding in Latin letters and N'Ko: what is one word, and which system is better."""

import json
import re
from pathlib import Path
from random import Random

import jiwer
import polars as pl
import pytest
from manding_text import SENTENCES, in_nko, misheard, with_a_changed_sound
from typer.testing import CliRunner

from typer_app.align.run import align
from typer_app.align.schema import word_counts
from typer_app.cli.app import app
from typer_app.errors import ScorecardError
from typer_app.measures.base import AlignedRun
from typer_app.measures.words import count_words
from typer_app.text.phonemes import manding_sounds
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.warnings import text_warnings
from typer_app.workspace import Workspace

pytestmark = pytest.mark.slow

FAIR = resolve_normalizer("fair", {}, Path())


def aligned(references, hypotheses, language="bm"):
    rows = pl.DataFrame({"reference": references, "hypothesis": hypotheses}).with_columns(
        position=pl.int_range(pl.len(), dtype=pl.Int32), id=pl.lit("u"), language=pl.lit(language)
    )
    return rows.with_columns(align(rows, FAIR))


def word_errors(references, hypotheses, language="bm"):
    counts = aligned(references, hypotheses, language).select(**word_counts()).drop("words")
    return counts.sum_horizontal().to_list()


def sounds(references, hypotheses):
    return count_words(AlignedRun(aligned(references, hypotheses), FAIR))


@pytest.mark.parametrize(
    ("latin", "nko", "phonemes"),
    [
        ("bolo", "ߓߟߏ", "b o l o"),
        ("bolon", "ߓߟߏ߲", "b o l o\u0303"),
        ("baara", "ߓߊ߯ߙߊ", "b aː r a"),
        ("baan", "ߓߊ߲߯", "b aː\u0303"),
        ("nka", "ߒߞߊ߬", "n k a"),
        ("bonya", "ߓߏ߲߬ߧߊ", "b o ɲ a"),
        ("minnu", "ߡߌ߲ߠߎ", "m i\u0303 n u"),
        ("fla", "ߝߑߟߊ", "f l a"),
        ("viza", "ߝ߭ߌߖ߭ߊ", "v i z a"),
        ("shɔ", "ߛ߭ߐ", "ʃ ɔ"),
        ("mùsò", "ߡߎ߬ߛߏ", "m u s o"),
        ("mògò", "ߡߜ߭ߐ", "m ɔ g ɔ"),
    ],
)
def test_both_scripts_are_read_onto_one_inventory(latin, nko, phonemes):
    reader = manding_sounds(FAIR.rules("bm"))
    words = FAIR.rules("bm").tokens(f"{latin} {nko}")
    assert [" ".join(reader.of_word(word)) for word in words] == [phonemes] * 2


PAIRS = [
    ("a y'a fɔ k'a ta", "a ye a fɔ ka a ta", 0),
    ("k’a fɔ", "ko a fɔ", 0),
    ("k' a fɔ", "k'a fɔ", 0),
    ("n b 'a fɛ", "n bɛ a fɛ", 0),
    ("ka sɔr'a la", "ka sɔrɔ a la", 0),
    ("k'a ta", "ߞߵߊ߬ ߕߊ߬", 0),
    ("k'a ta", "ߞߊ߬ ߊ߬ ߕߊ߬", 0),
    ("ߞߵߊ߬ ߕߊ߬", "ߞߊ߬ ߊ߬ ߕߊ߬", 0),
    ("mɔgɔ bɛ ɲɛ", "mògò bè nyè", 0),
    ("ŋana", "ngana", 0),
    ("à bɛ́ sò lá", "a bɛ so la", 0),
    ("bolo muru baara saba", "ߓߟߏ ߡߎ߬ߙߎ ߓߊ߯ߙߊ ߛߓߊ߬", 0),
    ("ban ji ɲɔ n", "ߓߊ߲߫ ߖߌ ߢߐ߭ ߒ", 0),
    ("so wari", "ߛߐ ߥߊߙߌ", 1),
    ("a bɛ so", "a bɛ sɔ", 1),
    ("a bè so", "a bè sò", 1),
    ("à bɛ́ sò lá", "a bɛ sɔ la", 1),
    ("ka a ta", "ko a ta", 1),
    ("b'a fɛ", "bo a fɛ", 2),
    ("k'a ta", "ka i ta", 2),
    ("k'a ta", "ka ta", 1),
    ("baara", "ߓߙߊ", 1),
    ("ban", "ߓߊ", 1),
    ("ߓߊ߫", "ߓߊ߬", 1),
]


def test_spellings_of_one_word_match_both_ways_and_other_words_do_not():
    one, other, _ = map(list, zip(*PAIRS, strict=True))
    for references, hypotheses in [(one, other), (other, one)]:
        errors = word_errors(references, hypotheses)
        assert list(zip(one, other, errors, strict=True)) == PAIRS


def test_no_warning_tells_of_a_script_or_a_mark_that_is_forgiven():
    def kinds(reference, hypothesis):
        row = {"id": "u", "language": "bm", "reference": reference, "hypothesis": hypothesis}
        return [warning["kind"] for warning in text_warnings(pl.DataFrame([row]), FAIR)]

    assert kinds("mɔgɔ bɛ ɲɛ", "mògò bè nyè") == kinds("ji ka di", "ߖߌ߫ ߞߊ߫ ߘߌ߫") == []
    assert len(kinds("ߖߌ߫ ߞߊ߫ ߘߌ߫", "ߖߌ ߞߊ ߘߌ")) == len(kinds("ji ka di", "جي كا دي")) == 1


def test_g_and_gb_are_one_sound_only_in_bambara():
    assert word_errors(["gɛlɛn"], ["ߜߟߍ߲"], "bm") == [0]
    assert word_errors(["gɛlɛn", "gbɛlɛn"], ["ߜߟߍ߲"] * 2, "dyu") == [1, 0]


def test_a_wrong_tone_is_counted_apart_and_a_wrong_length_is_a_wrong_sound():
    counts = sounds(["ߓߊ߯ߙߊ߫", "ߓߊ߯ߙߊ߫", "ߓߊ߯ߙߊ߫"], ["ߓߊ߰ߙߊ߫", "ߓߊ߫ߙߊ߫", "baara"])
    assert counts.select("phoneme_errors", "tone_letters", "tone_errors").rows() == [
        (0, 2, 1),
        (1, 1, 0),
        (0, 0, 0),  # a Latin word is right, but earns no tones
    ]


@pytest.fixture(params=["simulated", pytest.param("griots", marks=pytest.mark.slow)])
def sentences(request):
    if request.param == "simulated":
        return SENTENCES * 20
    lines = (request.getfixturevalue("public_data") / "bambara/griots_r1.tsv").read_text()
    texts = [line.split("\t")[2].lower() for line in lines.splitlines()]
    return [" ".join(re.findall(r"[^\W\d]+(?:'[^\W\d]+)*", text)) for text in texts]


def test_the_same_wrong_sounds_tie_in_the_two_scripts(sentences):
    random = Random(25)
    heard = [misheard(text, 0.3, random) for text in sentences]
    latin = sounds(sentences, heard)
    nko = sounds([in_nko(text, 1) for text in sentences], [in_nko(text, 2) for text in heard])
    across = sounds(sentences, list(map(in_nko, heard)))
    counted = ["phonemes", "phoneme_errors"]
    assert latin["phoneme_errors"].sum() > len(sentences) / 2
    assert nko.select(counted).rows() == latin.select(counted).rows()
    assert across.select(counted).rows() == latin.select(counted).rows()


def test_a_changed_vowel_or_consonant_is_never_forgiven(sentences):
    random = Random(26)
    assert not any(word_errors(sentences, list(map(in_nko, sentences))))
    heard = []
    for text in sentences:
        words = text.split()
        at = random.randrange(len(words))
        heard.append(
            " ".join([*words[:at], with_a_changed_sound(words[at], random), *words[at + 1 :]])
        )
    for write_said in (str, in_nko):
        for write_heard in (str, in_nko):
            said, written = list(map(write_said, sentences)), list(map(write_heard, heard))
            errors = word_errors(said, written)
            assert [
                pair for *pair, count in zip(said, written, errors, strict=True) if not count
            ] == []


def test_the_map_covers_real_text(public_data):
    lines = (public_data / "bambara/griots_r1.tsv").read_text().splitlines()
    records = (public_data / "nko/sentences.jsonl").read_text().splitlines()
    for texts in (
        [line.split("\t")[2] for line in lines],
        [json.loads(r)["text"] for r in records],
    ):
        counts = sounds(texts, texts)
        assert counts["mapped_chars"].sum() / counts["mappable_chars"].sum() > 0.99


SAID = SENTENCES * 5
HEARD = [text.replace("la", "lo") for text in SAID]
WORSE = [text.replace("k", "t") for text in HEARD]


def write(path, texts, column, **columns):
    ids = [f"u{number}" for number in range(len(texts))]
    frame = pl.DataFrame({"id": ids, column: texts})
    frame.with_columns(**{name: pl.lit(value) for name, value in columns.items()}).write_csv(path)
    return path


def ingest(workspace, folder, run, texts, **options):
    system, version = run.split("@")
    source = write(folder / "output.csv", texts, "hypothesis")
    return workspace.ingest(source, system=system, version=version, test_set="radio", **options)


@pytest.fixture(scope="module")
def two_scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manding")
    (folder / "scorecard.toml").write_text(
        '[[gate.protect]]\nlanguage = "bm"\nmax_regression = 0.01\n'
    )
    nko_said = [in_nko(text, 1) for text in SAID]
    latin = write(folder / "latin.csv", SAID, "reference", language="bm")
    nko = write(folder / "nko.csv", nko_said, "reference", language="bm-Nkoo")
    workspace = Workspace(folder)
    for run, texts, references, seed in [
        ("latin@1", HEARD, [nko, latin], "1"),
        ("nko@1", [in_nko(text, 2) for text in HEARD], [latin, nko], "2"),
        ("poor@1", WORSE, [latin], "1"),
    ]:
        conditions = {"corpus": "jeli", "seed": seed}
        ingest(workspace, folder, run, texts, reference=references, conditions=conditions)
    return workspace


def test_each_system_is_scored_in_its_own_script(two_scripts):
    rows = two_scripts.sql(
        "select system, language, script, primary_metric, wer from language_scores order by system"
    ).rows()
    assert [row[:4] for row in rows] == [
        ("latin", "bm", "Latn", "wer"),
        ("nko", "bm", "Nkoo", "cer"),
        ("poor", "bm", "Latn", "wer"),
    ]
    assert rows[0][4] == pytest.approx(jiwer.wer(SAID, HEARD))


def test_phonemes_decide_between_scripts_and_words_within_one(two_scripts):
    tie = two_scripts.compare("latin@1", "nko@1").overall
    assert (tie.metric, tie.verdict, tie.difference) == ("per", "within_noise", 0)
    # The eight sentences have 11+18+9+19+13+24+19+15 phonemes, and `la` stands four times in them.
    assert tie.baseline == pytest.approx(4 / 128)
    gap = two_scripts.compare("nko@1", "poor@1").overall
    assert (gap.metric, gap.verdict) == ("per", "worse")
    assert 0 < gap.low < gap.difference < gap.high
    assert two_scripts.compare("latin@1", "poor@1").overall.metric == "wer"


def test_a_ranking_across_scripts_counts_phonemes(two_scripts):
    rows = two_scripts.sql(
        "select system, primary_metric, standing from ranking("
        "(select list(scoring_id) from scorings), null) order by system"
    ).rows()
    assert rows == [("latin", "per", "best"), ("nko", "per", "best"), ("poor", "per", "behind")]


def test_the_section_says_what_was_held_equal_and_that_the_map_is_unreviewed(two_scripts):
    text = CliRunner().invoke(app, ["-C", str(two_scripts.folder), "compare", "latin@1", "nko@1"])
    words = " ".join(text.output.split())
    for phrase in ("Latin WER", "Ko CER", "corpus (jeli)", "were not: seed", "No speaker has"):
        assert phrase in words


@pytest.mark.parametrize(("run", "outcome"), [("nko@1", "pass"), ("poor@1", "fail")])
def test_the_gate_counts_phonemes_against_a_baseline_in_another_script(two_scripts, run, outcome):
    baseline = "latin@1" if run == "nko@1" else "nko@1"
    (finding,) = two_scripts.gate(run, baseline=baseline).findings
    assert (finding.metric, finding.outcome) == ("per", outcome)


def test_phonemes_decide_wherever_the_settings_ask_and_a_map_can_be_replaced(tmp_path):
    (tmp_path / "scorecard.toml").write_text(
        '[languages.bm]\nprimary_metric = "per"\n'
        '[[gate.protect]]\nlanguage = "bm"\nmax_rate = 0.9\n'
        '[normalizers.mine]\nextends = "fair"\n'
        'languages.bm.phoneme_map = { l = "l", a = "a", o = "a" }\n'
    )
    workspace = Workspace(tmp_path)
    options = {"reference": write(tmp_path / "said.csv", ["la la"] * 4, "reference", language="bm")}
    ingest(workspace, tmp_path, "a@1", ["la la"] * 4, **options)
    ingest(workspace, tmp_path, "a@2", ["la lo"] * 4)
    overall = workspace.compare("a@1", "a@2").overall
    assert (overall.metric, overall.candidate) == ("per", 1 / 4)
    assert [(row.metric, row.estimate) for row in workspace.gate("a@2").findings] == [("per", 0.25)]
    ingest(workspace, tmp_path, "b@1", ["la lo"] * 4, normalizer="mine")
    assert workspace.sql("select per from sound_scores where system = 'b'").item() == 0
    with pytest.raises(ScorecardError, match="no phoneme map"):
        ingest(workspace, tmp_path, "c@1", ["la lo"] * 4, normalizer="standard")


def test_an_average_with_a_language_that_has_no_map_names_no_winner_by_script(tmp_path):
    workspace, french = Workspace(tmp_path), ["il fait beau"] * 8
    languages = pl.Series(["bm"] * len(SAID) + ["fr"] * len(french))
    references = [
        write(tmp_path / name, [*texts, *french], "reference", language=languages)
        for name, texts in [("latin.csv", SAID), ("nko.csv", [in_nko(text, 1) for text in SAID])]
    ]
    ingest(workspace, tmp_path, "latin@1", [*SAID, *french], reference=references)
    ingest(workspace, tmp_path, "nko@1", [*(in_nko(text, 2) for text in SAID), *french])
    compared = workspace.compare("latin@1", "nko@1")
    by_language = {row.language: (row.metric, row.difference) for row in compared.languages}
    assert by_language == {"bm": ("per", 0), "fr": ("wer", 0)}
    assert compared.overall.verdict == "unsettled"
