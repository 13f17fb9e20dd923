"""`score`, `compare` and `rank` on lists give what a store gives."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path

import jiwer
import pandas as pd
import polars as pl
import pytest
from asr_scorecard import ScorecardError, Workspace, compare, rank, score
from hypothesis import given, settings
from hypothesis import strategies as st
from support import add, add_all, random_rows, run_of

from typer_app.intake.in_memory import request_of, utterances_of
from typer_app.results.score import Rates
from typer_app.scoring.few_pairs import totals_of_few
from typer_app.scoring.options import ScoringOptions
from typer_app.scoring.totals import totals_of
from typer_app.settings import Settings
from typer_app.store.in_memory import temporary_store

pytestmark = pytest.mark.slow

_SAMPLE = """The the cat cats, um uh 25 twenty five $5 don't do not well-known well known colour
color e-mail email fɔ fɔ́ ߞߊ ka ديال دار أنا انا bzaf بزاف 你好 café Cafe. euh 7:30 U.S. -"""
WORDS = _SAMPLE.split()
MARKED = ["[inaudible]", "{ cat / dog }", "[noise]", "[Bamako](place)", "(um)", "<unk>"]
LANGUAGES = st.sampled_from([None, "en", "French", "ary", "bm", "zh", "ary+fr"])
NORMALIZERS = ["fair", "standard", "none", "lenient"]


def texts(words):
    return st.lists(st.sampled_from(words), max_size=7).map(" ".join)


@settings(max_examples=60)
@given(st.lists(st.tuples(texts(WORDS).filter(bool), texts(WORDS)), min_size=1, max_size=60))
def test_without_a_normalizer_the_counts_are_jiwers(pairs):
    references, hypotheses = map(list, zip(*pairs, strict=True))
    ours = score(references, hypotheses, normalizer="none")
    theirs = jiwer.process_words(references, hypotheses)
    kinds = ("substitutions", "deletions", "insertions", "wer")
    assert [getattr(ours, kind) for kind in kinds] == [getattr(theirs, kind) for kind in kinds]
    assert ours.cer == pytest.approx(jiwer.cer(references, hypotheses))


@settings(max_examples=50)
@given(
    st.lists(st.tuples(texts(WORDS), texts(WORDS), LANGUAGES), min_size=1, max_size=3),
    st.sampled_from([1, 1, 30]),
    st.sampled_from(NORMALIZERS),
)
def test_a_few_pairs_count_as_many_do(pairs, copies, normalizer):
    schema = dict.fromkeys(["reference", "hypothesis", "language"], pl.String)
    rows = pl.DataFrame(pairs * copies, schema, orient="row")
    options = ScoringOptions.resolve(normalizer, Settings(), Path())
    many = totals_of(utterances_of(request_of(sources=rows), options), options)
    assert totals_of_few(rows, options.normalizer) == many


@settings(max_examples=3)
@given(
    st.lists(
        st.tuples(
            texts(WORDS + MARKED),
            texts(WORDS) | st.sampled_from([None, "Error 429: Too Many Requests"]),
            LANGUAGES,
            st.sampled_from(["Ann", "ann", "Bo", "Cy", "Di", None]),
        ),
        min_size=20,
        max_size=50,
    ),
    st.sampled_from(NORMALIZERS),
)
def test_score_equals_ingest(tmp_path_factory, rows, normalizer):
    schema = dict.fromkeys(["reference", "hypothesis", "language", "speaker"], pl.String)
    frame = pl.DataFrame([("a b", "a c", "en", "Bo"), *rows], schema, orient="row")
    workspace = Workspace(tmp_path_factory.mktemp("stored"))
    add_all(workspace, run_of(frame, normalizer=normalizer))
    stored = workspace.sql("from run_scores").row(0, named=True)
    stored = {name.removeprefix("micro_"): value for name, value in stored.items()}

    result = score(
        frame["reference"],
        frame["hypothesis"],
        language=frame["language"],
        speakers=frame["speaker"],
        normalizer=normalizer,
    )

    names = [field.name for field in fields(Rates)] + ["wer_low", "wer_high", "cer_high"]
    assert {name: getattr(result, name) for name in names} == {name: stored[name] for name in names}
    by_language = workspace.sql("select language, wer, wer_low from language_scores").rows()
    assert {(r["language"], r["wer"], r["wer_low"]) for r in result.languages} == set(by_language)


def test_compare_and_rank_equal_those_of_a_store(workspace):
    runs = {name: pl.DataFrame(random_rows(1, 60, seed)) for seed, name in enumerate("ab")}
    runs["b"] = runs["b"].with_columns(
        hypothesis=pl.when(pl.int_range(60) % 3 > 0).then("reference").otherwise("hypothesis")
    )
    runs = {
        name: run.select("reference", "hypothesis", "language", "speaker")
        for name, run in runs.items()
    }
    add_all(workspace, *(run_of(run, system=name) for name, run in runs.items()))
    sample = {"language": runs["a"]["language"], "speakers": runs["a"]["speaker"]}
    systems = {name: run["hypothesis"] for name, run in runs.items()}

    compared = compare(runs["a"]["reference"], *systems.values(), **sample)
    ranked = rank(runs["a"]["reference"], systems, **sample)

    stored = workspace.compare("a@1", "b@1")
    assert compared.overall.verdict == "better"
    assert (compared.overall, compared.languages) == (stored.overall, stored.languages)

    def standings(result):
        return [(s.system, s.rate, s.low, s.standing, s.p_value) for s in result.overall.systems]

    assert standings(ranked) == standings(workspace.rank())
    assert ranked.overall.systems[1].p_value < 0.05


def test_nothing_is_written_or_kept_between_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scorecard.toml").write_text("not even TOML")
    with ThreadPoolExecutor(2) as pool:
        worst = pool.map(lambda text: score("a b c", text).worst[0].hypothesis, ["a b", "x"])
    assert list(worst) == ["a b", "x"]
    assert [path.name for path in tmp_path.iterdir()] == ["scorecard.toml"]
    with temporary_store() as store:
        assert store.rows("from base.hypotheses") == []


def test_the_rate_as_written_stands_beside_the_fair_one():
    result = score("It costs twenty five dollars.", "it costs 25 dolars", language="en")
    assert (result.normalizer, result.wer) == ("fair", 1 / 5)
    assert result.wer_as_written == jiwer.wer("it costs twenty five dollars", "it costs 25 dolars")
    assert [row["cause"] for row in result.causes] == ["near_miss"]


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_a_pandas_column_is_read_in_its_order_and_a_gap_is_a_missing_transcript(dtype):
    references = pd.Series(["a b", "c d e"], index=[7, 3], dtype=dtype)
    result = score(references, pd.Series(["a b", None], dtype=dtype), speakers=pd.Series([1, 2]))
    assert (result.words, result.errors, result.deletions) == (5, 3, 3)


def test_a_pandas_frame_is_ingested_with_its_named_index_and_whole_numbers(workspace):
    frame = pd.DataFrame(
        {"id": ["u1", "u2"], "reference": ["a b", "c"], "hypothesis": ["a", None]}
        | {"speaker": [7, None], "audio": ["a.wav", "a.wav"], "start": [0.5, 2], "end": [2, 3.25]}
        | {"latency": [0.25, None]}
    )
    add(workspace, frame.set_index("id"))
    columns = "utterance_id, speaker, errors, audio, start_time, end_time, latency"
    assert workspace.sql(f"select {columns} from utterance_scores order by position").rows() == [
        ("u1", "7", 1, "a.wav", 0.5, 2.0, 0.25),
        ("u2", None, 1, "a.wav", 2.0, 3.25, None),
    ]


@pytest.mark.parametrize(
    ("references", "hypotheses", "cause"),
    [
        (["a", "b"], ["a"], "hypotheses number 1, against 2"),
        ([], [], "no references"),
        ([["a", "b"]], ["a b"], "Item 1 of the references is not a string"),
        (["a", "b"], ["a", 50257], "Item 2 of the hypotheses is not a string"),
        ({"u1": "a"}, {"u1": "b"}, "cannot be a dict"),
        ({"a", "b"}, ["a", "b"], "cannot be a set"),
        (pd.DataFrame({"text": ["a"]}), ["a"], "cannot be a DataFrame"),
        (Path("ref.txt"), Path("hyp.txt"), "cannot be a PosixPath"),
        (__file__, __file__, "name of a file"),
        ([None], ["a"], "no reference"),
        ("a", "['a']", "a list, not a text"),
        ("a", "\ud800", "surrogate"),
    ],
)
def test_what_is_not_a_text_for_each_utterance_is_refused(references, hypotheses, cause):
    with pytest.raises(ScorecardError, match=cause):
        score(references, hypotheses)
