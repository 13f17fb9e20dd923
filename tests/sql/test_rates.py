import jiwer
import polars as pl
import pytest
from pytest import approx
from support import add, add_all, one, random_rows, run_of, speakers, utterance

pytestmark = pytest.mark.slow


def test_micro_and_macro_follow_the_worked_example(workspace):
    sizes = {
        "en": (6000, 660),
        "fr": (1500, 180),
        "es": (1200, 144),
        "de": (800, 112),
        "bm": (500, 225),
    }
    add_all(workspace, run_of([utterance(*size, language=tag) for tag, size in sizes.items()]))
    total = one(workspace, "from run_scores")
    assert (total["micro_wer"], total["macro_wer"]) == approx((0.1321, 0.188))
    smallest = one(workspace, "from language_scores where language = 'bm'")
    assert smallest["word_share"] == approx(0.05)
    assert smallest["macro_share"] == approx(0.479, abs=0.0005)


@pytest.mark.parametrize("seed", range(4))
def test_totals_equal_jiwers(workspace, seed):
    rows = random_rows(seed, 300)
    add_all(workspace, run_of(rows, normalizer="none"))
    texts = [[row[side] for row in rows] for side in ("reference", "hypothesis")]
    words, total = jiwer.process_words(*texts), one(workspace, "from run_scores")
    for kind in ("substitutions", "deletions", "insertions"):
        assert total[kind] == getattr(words, kind)
    assert (total["micro_wer"], total["micro_cer"]) == approx((words.wer, jiwer.cer(*texts)))


@pytest.mark.parametrize("seed", range(3))
def test_every_breakdown_sums_to_the_total(workspace, seed):
    add_all(workspace, run_of(random_rows(seed)))
    counts = ["words", "errors", "substitutions", "deletions", "insertions", "chars", "char_errors"]
    total = workspace.sql("from run_scores").select(counts).row(0)
    breakdowns = ["language_scores", "speaker_scores", "utterance_scores"] + [
        f"slice_scores where dimension = '{dimension}' and language is {crossed}"
        for dimension in ("accent", "duration")
        for crossed in ("null", "not null")
    ]
    for source in breakdowns:
        assert workspace.sql(f"from {source}").select(counts).sum().row(0) == total, source


def test_alignments_spell_both_texts(workspace):
    rows = random_rows(7)
    add_all(workspace, run_of(rows, normalizer="none"))
    steps = workspace.sql("from alignments order by position, step")
    texts = steps.group_by("position", maintain_order=True).agg(pl.col("ref", "hyp").str.join(" "))
    assert texts.drop("position").rows() == [(r["reference"], r["hypothesis"]) for r in rows]


def test_confusions_pair_a_word_with_the_one_most_like_it(workspace):
    rows = [{"reference": "well the kitten sleeps", "hypothesis": "well kitchen sleeps"}] * 2
    add(workspace, [row | {"language": "en"} for row in rows])
    confused = workspace.sql("select op, ref, hyp, occurrences from confusions order by op")
    assert confused.rows() == [("D", "the", None, 2), ("S", "kitten", "kitchen", 2)]


def test_a_rate_is_never_clamped_and_no_words_give_no_rate(workspace):
    add(
        workspace,
        [
            {"language": "en", "reference": "yes", "hypothesis": "no no no"},
            {"language": "fr", "reference": "", "hypothesis": "merci bien"},
        ],
    )
    rates = workspace.sql("select language, errors, wer from language_scores order by all").rows()
    assert rates == [("en", 3, 3.0), ("fr", 2, None)]
    total = one(workspace, "from run_scores")
    assert (total["micro_wer"], total["macro_wer"]) == (5, 3)


def test_a_sample_without_words_has_a_scorecard_that_says_so(workspace):
    card = add(workspace, [{"reference": "[noise]", "hypothesis": "hello"}]).scorecard
    assert card.total["micro_wer"] is None
    assert "hold no words" in card.headline


def test_rows_warn_of_what_dominates_them(workspace):
    silent = [row | {"hypothesis": ""} for row in speakers([0] * 12, language="fr")]
    runaway = speakers([1] * 11 + [90], language="de")
    add_all(
        workspace, run_of(speakers([5] * 12) + silent + runaway + speakers([5] * 3, language="bm"))
    )
    assert dict(workspace.sql("select language, warnings from language_scores").rows()) == {
        "en": [],
        "fr": ["deletions_dominate"],
        "de": ["speaker_dominates_errors", "utterance_dominates_errors"],
        "bm": ["few_speakers"],
    }


def test_figures_do_not_depend_on_the_order_of_the_rows(workspace):
    rows = [row | {"id": str(at)} for at, row in enumerate(random_rows(1, 400))]
    add_all(workspace, run_of(rows, test_set="forwards"), run_of(rows[::-1], test_set="backwards"))
    figures = workspace.sql("select columns('^m[ia]cro') from run_scores")
    assert figures.row(0) == figures.row(1)
