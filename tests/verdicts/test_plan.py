"""Planning a sample, and what would settle a comparison that is within noise."""

import json
import math
import statistics

import pytest
from pytest import approx
from scipy import stats
from support import add_all, run_of, speakers, table, utterance
from typer.testing import CliRunner

from typer_app import ScorecardError, Workspace
from typer_app.cli.app import app
from typer_app.verdicts import sample_size

pytestmark = pytest.mark.slow

OLD = [20, 31, 12, 25, 40, 18, 22, 35, 15, 28, 24, 30]
NEW = [31, 19, 22, 30, 27, 29, 14, 48, 12, 41, 16, 44]


def exact_power(count, effect, level):
    critical = stats.t.isf(level / 2, count - 1)
    return stats.nct.sf(critical, count - 1, effect * math.sqrt(count))


@pytest.mark.parametrize("effect", [0.1, 0.3, 0.5, 1])
@pytest.mark.parametrize("tests", [1, 5])
def test_the_count_is_within_one_of_the_paired_t_tests(effect, tests):
    exact = next(n for n in range(3, 2000) if exact_power(n, effect, 0.05 / tests) >= 0.8)
    assert math.ceil(sample_size.speakers_needed(1, effect, chance=0.8, tests=tests)) - exact in (
        0,
        1,
    )


def test_assumptions_need_no_store_and_leave_no_file(tmp_path):
    arguments = ["plan", "--gap=0.02", "--spread=0.04", "--minutes=3", "--effort=5", "--json"]
    plan = json.loads(CliRunner().invoke(app, ["-C", str(tmp_path), *arguments]).stdout)
    # (2.80 × 0.04 / 0.02)² + 2.4 speakers, and 2,000 words at 390 a call done twice.
    assert (plan["speakers"], plan["calls"], plan["calls_twice"]) == (34, 34, 6)
    assert (plan["audio_hours"], plan["transcription_hours"]) == approx((1.7, 10))
    assert list(tmp_path.iterdir()) == []


def test_each_language_has_its_sample_and_its_rule_of_writing(tmp_path):
    plan = Workspace(tmp_path).plan(0.02, languages=["Darija+French", "bm,bm-Nkoo", "bam"])
    assert [row.language for row in plan.languages] == ["ary+fr", "bm", "bm-Nkoo"]
    assert (
        plan.speakers
        == 3 * plan.languages[0].speakers
        > 3 * Workspace(tmp_path).plan(0.02).speakers
    )
    for rule in ("Darija: use the Arabic", "French: use Latin", "ɛ, ɔ", "N'Ko script"):
        assert rule in plan.instructions
    assert not {"list", "attached", "agreed"} & set(plan.instructions.split())


def test_a_plan_is_written_in_the_chosen_locale(tmp_path):
    (tmp_path / "locales").mkdir()
    translation = 'msgid "Write numbers in digits."\nmsgstr "Zahlen in Ziffern."\n'
    (tmp_path / "locales/de.po").write_text(translation, "utf-8")
    plan = Workspace(tmp_path).plan(0.025, locale="de")
    assert "- Zahlen in Ziffern." in plan.instructions and "2,5" in plan.sentence


def test_instructions_never_overwrite_a_file(tmp_path):
    path = tmp_path / "rules.txt"
    plan = Workspace(tmp_path).plan(0.02, output=path)
    with pytest.raises(ScorecardError, match="exists already"):
        Workspace(tmp_path).plan(0.02, languages="fr", output=path)
    assert path.read_text("utf-8") == plan.instructions + "\n"


@pytest.mark.parametrize(
    "given",
    [{"gap": 2}, {"gap": 0}, {"gap": -0.02}, {"gap": math.nan}, {"rate": 20}, {"minutes": 0}],
)
def test_a_figure_out_of_range_is_refused_by_name(tmp_path, given):
    with pytest.raises(ScorecardError, match=f"--{next(iter(given))} "):
        Workspace(tmp_path).plan(**{"gap": 0.02} | given)


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("pilot"))
    unlabelled = [utterance(10, count % 5, language="en") for count in OLD]
    add_all(
        workspace,
        run_of(speakers(OLD, duration="45"), "1"),
        run_of(speakers(NEW, duration="45"), "2"),
        run_of(speakers([90] * 12, duration="45"), "3"),
        run_of(unlabelled, system="other", test_set="unlabelled"),
    )
    workspace.agreement(table(speakers([3] * 4)), test_set="calls", transcriber="B")
    return workspace


def test_a_pilot_gives_the_spread_of_its_best_two_runs_and_the_floor(pilot):
    plan = pilot.plan(0.02, test_set="calls")
    (row,) = plan.languages
    spread = statistics.stdev((new - old) / 100 for old, new in zip(OLD, NEW, strict=True))
    assert (plan.runs, row.basis, row.pilot_speakers) == (["asr@1", "asr@2"], "pilot", 12)
    assert (row.spread, row.minutes_per_call, row.floor) == approx((spread, 0.75, 0.03))
    assert row.speakers == math.ceil((2.8016 * spread / 0.02) ** 2 * (1 + 2 / 11) + 2.42)
    assert plan.below_floor and "no sample can name a winner" in plan.floor_sentence


def test_what_a_pilot_cannot_show_is_assumed(pilot):
    plan = pilot.plan(0.04, "asr@1", languages=["en", "fr"])
    assert [(row.basis, row.rate) for row in plan.languages] == [
        ("one_run", 0.25),
        ("assumed", 0.2),
    ]
    assert not plan.below_floor
    (row,) = pilot.plan(0.04, test_set="unlabelled").languages
    assert (row.basis, row.pilot_speakers, row.minutes_per_call) == ("no_labels", 0, 4)


def test_an_assumption_that_the_pilot_would_silence_is_refused(pilot):
    with pytest.raises(ScorecardError, match="Leave out --minutes"):
        pilot.plan(0.02, test_set="calls", minutes=5)


def test_the_advised_number_of_speakers_settles_a_comparison(pilot, workspace):
    compared = pilot.compare("asr@1", "asr@2")
    more = compared.more_speakers
    assert compared.overall.verdict == "within_noise"
    assert f"Roughly {more} more speakers" in compared.sentence
    sizes = {"more": 12 + more, "fewer": 12 + more // 2}
    add_all(
        workspace,
        *(
            run_of(speakers((errors * 50)[:size]), version, test_set=name)
            for name, size in sizes.items()
            for version, errors in (("1", OLD), ("2", NEW))
        ),
    )
    larger, smaller = (workspace.compare("asr@1", "asr@2", test_set=name) for name in sizes)
    assert (larger.overall.verdict, larger.more_speakers) == ("worse", None)
    assert smaller.overall.verdict == "within_noise"
