"""The causes in the views and on the scorecard, and a change explained."""

import numpy as np
import polars as pl
import pytest
from support import add_all, random_rows, run_of, settings

from typer_app import Workspace
from typer_app.cli.document import as_markdown
from typer_app.measures.causes.kinds import Cause
from typer_app.store.connection import _ArrowStream

pytestmark = pytest.mark.slow

SAID = "please send the blue parcel to my office before noon"
REQUEST = "it looks like you did not attach any audio so kindly provide a link"
LONG = " ".join(f"{first}{second}ology" for first in "bcdfgh" for second in "aeiou")


def clips(runs_away):
    """Of 120 clips with one error each, 12 are short, and the later version may answer those."""
    return [
        {
            "reference": "okay" if at < 12 else SAID,
            "hypothesis": (REQUEST if runs_away else "oh") if at < 12 else SAID[:-4] + "six",
            "speaker": f"s{at}",
            "language": "en",
            "kind": "secret-reply" if at < 12 else "request",
            "duration": "3",
        }
        for at in range(120)
    ]


def switching(hypothesis):
    return [
        {
            "reference": "بغيت نشري le billet ديالي 25",
            "hypothesis": hypothesis,
            "language": "ary+fr",
        }
    ]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("causes"))
    skipping = random_rows(1, system_seed=2)
    for row in skipping[::7]:
        row["hypothesis"] = None
    wordy = [{"reference": LONG, "hypothesis": LONG}] * 2
    add_all(
        workspace,
        run_of(clips(False), "1"),
        run_of(clips(True), "2"),
        run_of(random_rows(1), "1", system="random", test_set="random"),
        run_of(random_rows(1, system_seed=1), "2", system="random", test_set="random"),
        run_of(skipping, "3", system="random", test_set="random", missing="skip"),
        run_of(switching("بغيت نشري شي billet زعما ديالي 25"), system="mixed", test_set="mixed"),
        run_of(wordy, "1", system="wordy", test_set="wordy"),
        run_of(
            [wordy[0], {"reference": LONG, "hypothesis": LONG.replace("hiology", "nothing")}],
            "2",
            system="wordy",
            test_set="wordy",
        ),
    )
    return workspace


def test_the_causes_add_up_to_each_languages_errors(stored):
    sums = "sum(errors)::bigint, sum(char_errors)::bigint"
    queries = [
        f"select scoring_id, language, {sums} from {view} group by all having sum(errors) > 0"
        " order by all"
        for view in ("language_scores", "error_causes", "error_spans")
    ]
    scores, causes, spans = (stored.sql(query).rows() for query in queries)
    assert len(scores) > 12 and scores == causes == spans


def test_the_store_names_the_causes_as_the_measure_numbers_them(stored):
    names = stored.sql(f"select _cause(range) from range(1, {len(Cause) + 1})").to_series()
    assert names.to_list() == [cause.name for cause in Cause]


def test_a_span_gives_its_words_and_its_place(stored):
    columns = "utterance_id, step, cause, said, written, errors"
    found = stored.sql(
        f"select {columns} from error_spans where test_set = 'calls' and version = '2'"
        " and utterance_id in ('u0', 'u12') order by 1"
    )
    assert found.rows() == [
        ("u0", 1, "added_passage", "okay", REQUEST, 14),
        ("u12", 10, "short_word_swap", "noon", "six", 1),
    ]


def test_a_span_has_the_same_words_in_a_short_utterance_and_in_a_long_call(workspace):
    said, written = "one two and a b c then gone so to end", "won too and a b c then so new to end"
    tails = [" la" * words for words in (0, 88, 89, 400)]
    rows = [{"reference": said + tail, "hypothesis": written + tail} for tail in tails]
    add_all(workspace, run_of(rows, normalizer="none"))
    found = workspace.sql(
        "select string_agg(said, ' ' order by step) filter (said != ''),"
        " string_agg(written, ' ' order by step) filter (written != '')"
        " from error_spans group by position"
    )
    assert found.rows() == [("one two gone so", "won too so new")] * len(tails)


def test_the_share_of_runaways_has_an_interval(stored):
    (row,) = stored.sql(
        "from runaway_scores where test_set = 'calls' and version = '2' and language is null"
    ).to_dicts()
    assert (row["runaways"], row["runaway_share"], row["cut_short"]) == (12, 0.1, 0)
    # Wilson's interval for 12 of 120, which the clustering can only widen a little.
    bounds = row["runaway_share_low"], row["runaway_share_high"]
    assert bounds == pytest.approx((0.0581, 0.1667), abs=0.002)
    ids = stored.sql("select utterance_id from runaways where test_set = 'calls'").to_series()
    assert set(ids) == {f"u{at}" for at in range(12)}


def test_a_row_with_mostly_added_words_names_their_cause(stored):
    (language,) = stored.show("asr@2").languages
    # 168 of the 276 errors.
    wanted = "Most errors are added words. Of all the errors, 61% come from added passages."
    assert wanted in language["notes"]


def test_the_confusion_lists_leave_out_passages(stored):
    where = "where test_set = 'calls' and version = '2'"
    found = stored.sql(f"select ref, hyp, occurrences from confusions {where}")
    assert found.rows() == [("noon", "six", 108)]
    assert stored.sql(f"from confusion_occurrences {where}").height == 108


def test_each_script_and_the_switches_have_a_rate(stored):
    found = stored.sql("select part, words, errors from switch_scores where test_set = 'mixed'")
    # le is wrong, and the added word goes with billet. Both stand at a change of script.
    assert sorted(found.rows()) == [
        ("Arab", 3, 0),
        ("Latn", 2, 2),
        ("Zyyy", 1, 0),
        ("switch", 4, 2),
    ]
    shown = as_markdown(stored.show("mixed@1").blocks)
    assert "0.0% in Arabic script, 100.0% in Latin script and 50.0% at a change of script" in shown


def test_the_scripts_add_up_to_the_language(stored):
    sums = (
        "select scoring_id, sum(words)::bigint, sum(errors)::bigint from {} group by 1 order by 1"
    )
    parts = stored.sql(sums.format("switch_scores where part != 'switch'"))
    assert parts.equals(stored.sql(sums.format("language_scores where language = 'ary+fr'")))


@pytest.mark.parametrize("pair", [("1", "2"), ("2", "3"), ("3", "1")])
def test_the_causes_of_a_change_add_up_to_it(stored, pair):
    found = stored.compare(*(f"random@{version}" for version in pair))
    assert sum(row["difference"] for row in found.causes) == pytest.approx(found.overall.difference)
    ids = f"{found.baseline.scoring_id}, {found.candidate.scoring_id}"
    sums = stored.sql(f"select language, sum(difference) from cause_differences({ids}) group by 1")
    wanted = {row.language: row.difference for row in (*found.languages, found.overall)}
    assert dict(sums.rows()) == pytest.approx(wanted)


def test_a_regression_is_traced_to_its_cause_its_utterances_and_its_group(stored):
    found = stored.compare("asr@1", "asr@2")
    words = 12 + 108 * 10
    causes = {row["cause"]: row["difference"] for row in found.causes}
    assert causes == pytest.approx(
        {"added_passage": 12 * 14 / words, "short_word_swap": -12 / words}
    )
    assert "mostly from added passages (15.4 points)" in found.sentence
    assert (found.concentration.utterances, found.concentration.worse) == (10, 12)
    assert [(place.dimension, place.value) for place in found.places] == [("kind", "secret-reply")]
    shown = as_markdown(found.blocks)
    assert "The 10 utterances that changed most account for 11.9 of the 14.3 points." in shown
    assert "where kind is secret-reply: that is 1% of the words and all 14.3 points" in shown


def test_noise_is_given_no_cause(stored):
    found = stored.compare("random@1", "random@2")
    assert found.overall.verdict == "within_noise"
    assert (found.main_causes, found.places, found.concentration) == ([], [], None)


def test_a_long_utterance_shows_the_passage_that_differs(stored):
    shown = as_markdown(stored.compare("wordy@1", "wordy@2").blocks)
    lines = {line.split(":")[0].strip(): line for line in shown.splitlines()}
    assert "hiology" in lines["reference"] and "hiology" in lines["baseline"]
    assert "nothing" in lines["candidate"] and "baology" not in shown


def test_a_private_site_names_the_cause_but_no_words_and_no_unlisted_group(tmp_path):
    workspace = Workspace(tmp_path)
    settings(workspace, '[site]\ntranscripts = "none"')
    add_all(workspace, run_of(clips(False), "1"), run_of(clips(True), "2"))
    workspace.build()
    page = tmp_path / "site/systems/asr/2/index.html"
    assert "Mostly from added passages" in page.read_text("utf-8")
    for file in [*page.parent.rglob("*.html"), *page.parent.rglob("*.csv")]:
        text = file.read_text("utf-8")
        assert "kindly" not in text and "secret-reply" not in text


def blamed(workspace, trials, speakers, change, loops=0.0):
    """For each trial, the groups that are said to have got worse by more than the whole did."""
    rng, each = np.random.default_rng(1), 5
    shape = (trials, speakers, each)
    speaker = np.broadcast_to(np.arange(speakers)[:, None], shape)
    region, is_short = speaker % 4, rng.random(shape) < 0.3
    size = np.where(is_short, 4, 20)
    rate = 0.08 * (1 + region) * rng.lognormal(0, 0.5, (trials, speakers, 1))
    later = change(rate, region) * rng.lognormal(-0.02, 0.2, (trials, speakers, 1))
    columns = {
        "candidate_id": np.broadcast_to(np.arange(trials)[:, None, None], shape),
        "cluster": speaker,
        "region": region,
        "channel": speaker // 4 % 2,
        "is_short": is_short,
        "baseline_size": size,
        "baseline_errors": rng.poisson(rate * size) + 60 * (rng.random(shape) < loops),
        "candidate_errors": rng.poisson(later * size) + 60 * (rng.random(shape) < loops),
    }
    frame = pl.DataFrame({name: values.ravel() for name, values in columns.items()})
    with workspace._database.reading() as store:
        store.connection.register("trials", _ArrowStream(frame))
        rows = store.rows(
            """
            with grouped as materialized (
                select *, 'speaker' as cluster_kind,
                    unnest([null, 'region', 'channel', 'length']) as dimension,
                    unnest([null, region, channel, is_short::integer]) as value
                from trials
            )
            select list(dimension || value) as groups from _uneven_changes('grouped')
            where p_value < 0.05 and direction = 1 group by candidate_id
            """
        )
    return [row["groups"] for row in rows]


@pytest.mark.parametrize(
    ("speakers", "change", "loops"),
    [
        (12, lambda rate, _: rate + 0.05, 0),
        (40, lambda rate, _: rate + 0.05, 0.01),
        (40, lambda rate, _: rate * 1.5, 0),
    ],
)
def test_an_even_change_is_seldom_blamed_on_a_group(stored, speakers, change, loops):
    assert len(blamed(stored, 200, speakers, change, loops)) <= 0.06 * 200


def test_a_change_in_one_group_is_found_there(stored):
    found = blamed(stored, 50, 40, lambda rate, region: rate + 0.25 * (region == 0))
    assert sum(groups == ["region0"] for groups in found) >= 45
