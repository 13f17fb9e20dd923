import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats
from support import add, add_all, one, run_of, speakers, utterance

pytestmark = pytest.mark.slow


def fill(store, **columns):
    """Put simulated counts where the views read them, without the text behind them."""
    unused = ("deletions", "insertions", "chars", "char_errors", "inaudible")
    frame = pl.DataFrame(columns).with_columns(
        **dict.fromkeys(unused, 0), opens_utterance=True, cluster_kind=pl.lit("speaker")
    )
    store.append("counts", frame.with_columns(position="cluster"))


def simulated(random, trials, count, sigma, is_uneven):
    """Speakers' sizes, and their rates around a true 15%."""
    sizes = random.lognormal(5.5, 0.8 * is_uneven, (trials, count)).astype(int) + 10
    return sizes, 0.15 * random.lognormal(-(sigma**2) / 2, sigma, (trials, count))


def test_the_interval_follows_the_worked_example(workspace):
    sizes = zip((200, 300, 150, 100, 250), (10, 45, 12, 30, 8), strict=True)
    add_all(
        workspace, run_of([utterance(*size, speaker=f"s{at}") for at, size in enumerate(sizes)])
    )
    expected = approx((0.105, 0.037767, 0.291921), abs=5e-7)
    assert workspace.sql("select wer, wer_low, wer_high from language_scores").row(0) == expected
    for average in ("micro", "macro"):
        columns = f"{average}_wer, {average}_wer_low, {average}_wer_high"
        assert workspace.sql(f"select {columns} from run_scores").row(0) == expected
    recipe = """with mine as (select 'all' as slice, speaker, errors, words from utterance_scores)
        select rate, low, high from speaker_intervals('mine')"""
    assert workspace.sql(recipe).row(0) == expected


def test_the_macro_average_is_jackknifed_as_a_whole(workspace):
    errors = np.array([[4, 9, 6, 15], [30, 22, 51, 35]])
    tags = ("en", "bm")
    add(
        workspace,
        [
            utterance(100, int(count), language=tag, speaker=f"bilingual{at}")
            for tag, counts in zip(tags, errors, strict=True)
            for at, count in enumerate(counts)
        ],
    )
    rate = errors.mean() / 100
    without = np.array([np.delete(errors, at, axis=1).mean() / 100 for at in range(4)])
    spread = stats.t.ppf(0.975, 3) * np.sqrt(3 / 4 * ((without - rate) ** 2).sum()) / rate
    found = workspace.sql("select macro_wer, macro_wer_low, macro_wer_high from run_scores").row(0)
    assert found == approx((rate, rate * np.exp(-spread), rate * np.exp(spread)))


def test_edge_cases_of_an_interval(workspace):
    add_all(workspace, run_of(speakers([0, 0, 0]) + speakers([5, 9], language="fr")))
    rows = workspace.sql("select wer_low, wer_high from language_scores order by language").rows()
    assert rows == [(0, approx(3.69 / 300)), (None, None)]


@pytest.mark.parametrize("unit", ["recording", "utterance"])
def test_without_speakers_the_unit_is_declared(workspace, unit):
    rows = [utterance(10, at % 4, recording=f"r{at // 2}") for at in range(8)]
    if unit == "utterance":
        rows = [row | {"recording": None} for row in rows]
    card = add(workspace, rows).scorecard
    assert one(workspace, "from language_scores")["interval_unit"] == unit
    assert any(f"{unit}s" in note and "only for these speakers" in note for note in card.cautions)


@pytest.mark.parametrize("df", [1, 1.3, 2, 3.4444, 9, 47.5, 1000, 200_000])
def test_students_t_equals_scipys(store, df):
    assert store.values("select _t975(?::double)", [df]) == approx([stats.t.ppf(0.975, df)], 1e-7)
    for t in (0.1, 1, 2, 3.5, 12, 500):
        (p,) = store.values("select _p_value($1::double, 1, $2::double)", [t, df])
        assert p == approx(2 * stats.t.sf(t, df), abs=2e-6)


def test_holms_adjustment_worked_out(store):
    adjusted = store.values(
        "with tests as (select 1 as family, unnest(range(7)) as place, unnest(?) as p_value)"
        " select p_value from _holm('tests') order by place",
        [[0.04, None, 0.01, 0.03, 0.6, 0.002, 0.002]],
    )
    assert adjusted == approx([0.09, None, 0.04, 0.09, 0.6, 0.012, 0.012])


@pytest.mark.parametrize("count", [3, 5, 10, 50])
def test_intervals_hold_the_true_rate(store, count):
    random, trials = np.random.default_rng(count), 4000
    for sigma, is_uneven in [(0.5, False), (0.5, True), (0.8, False), (0.8, True)]:
        sizes, rates = simulated(random, trials, count, sigma, is_uneven)
        trial, speaker = np.indices(sizes.shape).reshape(2, -1)
        store.execute("delete from base.counts")
        errors = random.poisson(sizes * rates).ravel()
        fill(
            store,
            scoring_id=trial,
            language="en",
            cluster=speaker,
            words=sizes.ravel(),
            substitutions=errors,
        )
        (held,) = store.values(
            """
            with counts as (
                select scoring_id as filter_id, 1 as slice, *
                from steps.metric_counts where metric = 'wer'
            )
            select avg((0.15 between low and high)::integer) from _rates('counts')
            """
        )
        print(f"{count} speakers: {held} of the intervals hold the true rate")
        assert 0.91 <= held < 0.995, (sigma, is_uneven)


@pytest.mark.parametrize("count", [3, 10, 30])
def test_equal_systems_are_seldom_called_different(store, count):
    random, trials, languages = np.random.default_rng(count), 500, 4
    sizes, rates = simulated(random, trials, count * languages, 0.8, True)
    trial, speaker = np.indices(sizes.shape).reshape(2, -1)
    store.execute("delete from base.counts")
    for side in (0, 1):
        # Each system suits some speakers more than others, and neither is better on average.
        errors = random.poisson(sizes * rates * random.lognormal(0, 0.3, sizes.shape)).ravel()
        fill(
            store,
            scoring_id=2 * trial + side,
            language=speaker // count,
            cluster=speaker,
            words=sizes.ravel(),
            substitutions=errors,
        )
    tables = store.values(
        f"""
        with pairs as (
            select 2 * range as baseline_id, 2 * range + 1 as candidate_id from range({trials})
        ),
        spread as (
            select *, unnest([language, 'micro', 'macro']) as slice,
                unnest(['', '', language]) as stratum, 1 as weight
            from _paired_counts('pairs') where metric = 'wer'
        ),
        tests as (select *, baseline_id as family from _mean_differences('spread'))
        select list(p_value) from _holm('tests') group by baseline_id
        """
    )
    assert [len(table) for table in tables] == [languages + 2] * trials
    share = np.mean([min(table) < 0.05 for table in tables])
    print(f"equal, {count} speakers a language: {share} of the tables show a difference")
    assert share <= 0.06


@pytest.mark.parametrize("count", [5, 20])
def test_intervals_of_a_share_respect_the_clustering(store, count):
    random, trials, each = np.random.default_rng(count), 1000, 12
    hits = random.random((trials, count, each)) < random.beta(4, 1, (trials, count, 1))
    trial, cluster, _ = np.indices(hits.shape).reshape(3, -1)
    (row,) = store.rows(
        """
        with things as (
            select unnest(?) as filter_id, unnest(?) as cluster, unnest(?) as hit, 1 as slice,
                'speaker' as cluster_kind
        )
        select avg((0.8 between low and high)::integer) as held, min(low) as low, max(high) as high
        from _shares('things')
        """,
        [trial.tolist(), cluster.tolist(), hits.ravel().tolist()],
    )
    print(f"{count} speakers: {row['held']} of the intervals hold the true share")
    assert row["held"] >= 0.91
    assert 0 <= row["low"] < row["high"] <= 1


@pytest.mark.parametrize("heard", ["i paid some euros", "i paid {} euros"])
def test_the_same_outcome_for_four_elements_leaves_room_for_a_difference(workspace, heard):
    rows = [
        {"reference": f"i paid {n} euros", "hypothesis": heard.format(n), "speaker": f"s{n}"}
        for n in range(20, 24)
    ]
    add_all(workspace, run_of(rows, "1", language="en"), run_of(rows, "2", language="en"))
    row = workspace.compare("asr@1", "asr@2").elements[-1]
    assert (row.difference, row.low, row.high) == approx((0, -3.69 / 4, 3.69 / 4))
    assert (
        workspace.sql("select min(intact_rate_high - intact_rate_low) from element_totals").item()
        > 0.4
    )
