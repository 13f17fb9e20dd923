"""The figures as written stand beside the fair ones, and script alone names no winner."""

import jiwer
import pytest
from support import add, add_all, one, run_of, settings

from typer_app.publish.masking import MASK, Mask, MaskedStore
from typer_app.workspace import Workspace

pytestmark = pytest.mark.slow

SAID = "um the colour is okay for twelve of them"
TIDY = "the color is ok for 12 of them"  # four words differ, and none was misheard
MISHEARD = "um the collar is okay for twelve of them"


def rows(reference, hypothesis, language="en", count=12):
    return [
        {
            "reference": f"{reference} {speaker}",
            "hypothesis": f"{hypothesis} {speaker}",
            "language": language,
            "speaker": f"{language}{speaker}",
        }
        for speaker in range(count)
    ]


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("english"))
    add_all(
        workspace,
        run_of(rows(SAID, MISHEARD), system="verbatim", normalizer="fair"),
        run_of(rows(SAID, TIDY), system="tidy", normalizer="fair"),
    )
    return workspace


def test_every_view_has_jiwers_figure(english):
    texts = [[row[side] for row in rows(SAID, TIDY)] for side in ("reference", "hypothesis")]
    run = one(english, "from run_scores where system = 'tidy'")
    language = one(english, "from language_scores where system = 'tidy'")
    utterance = one(english, "from utterance_scores where system = 'tidy' and position = 0")
    assert run["errors"] == 0
    assert run["errors_as_written"] == language["errors_as_written"] == 4 * 12
    assert run["micro_wer_as_written"] == language["rate_as_written"] == jiwer.wer(*texts)
    assert run["micro_cer_as_written"] == language["cer_as_written"] == jiwer.cer(*texts)
    assert utterance["wer_as_written"] == jiwer.wer(texts[0][0], texts[1][0])


def test_the_stretches_and_the_kinds_account_for_the_gap(english):
    stretches = english.sql(
        "select token, kind, said, written, errors from forgiven_stretches"
        " where position = 0 order by token"
    )
    assert stretches.rows() == [
        (1, "hesitation", "um", "", 1),
        (3, "spelling", "colour", "color", 1),
        (5, "spelling", "okay", "ok", 1),
        (7, "number", "twelve", "12", 1),
    ]
    kinds = english.sql("from forgiven_kinds where language = 'en'")
    assert dict(kinds["kind", "rate"].rows()) == {"hesitation": 0.1, "spelling": 0.2, "number": 0.1}
    run = one(english, "from run_scores where system = 'tidy'")
    assert kinds["char_rate"].sum() == pytest.approx(run["micro_cer_as_written"])


def test_the_scorecard_gives_both_figures(english):
    sentence = english.show("tidy@1").as_written
    assert "40.0%" in sentence
    assert "spellings 20.0" in sentence
    assert english.show("verbatim@1").as_written is None


def test_compare_and_rank_say_that_the_winner_would_differ(english):
    compared = english.compare("verbatim@1", "tidy@1")
    (as_written,) = compared.differing_as_written
    assert compared.overall.verdict == "better"
    assert (as_written.verdict, as_written.baseline, as_written.candidate) == ("worse", 0.1, 0.4)
    (ranking,) = english.rank().test_sets
    assert ranking.overall.systems[0].system == "tidy"
    assert any("verbatim 1 would come first" in note for note in ranking.notes)


@pytest.mark.parametrize(("limit", "differs"), [(0.35, True), (0.9, False)])
def test_the_gate_says_where_a_rule_would_differ(english, limit, differs):
    settings(english, f"[[gate.protect]]\nmax_rate = {limit}\n")
    result = english.gate("tidy@1")
    assert result.outcome == "pass"
    assert any("As written" in caution for caution in result.cautions) == differs


def test_a_whole_call_counts_as_written_for_each_speaker(workspace):
    (workspace.folder / "ref.stm").write_text(
        "call 1 ann 0 2 um the colour is red\ncall 1 bob 2 4 that is fine\n"
    )
    (workspace.folder / "call.txt").write_text("the color is red that was fine")
    add(
        workspace,
        workspace.folder / "call.txt",
        reference=workspace.folder / "ref.stm",
        language="en",
        normalizer="fair",
    )
    counts = "select cluster, substitutions, forgiven_errors from base.counts order by cluster"
    assert workspace.sql(counts).rows() == [("ann", 0, 2), ("bob", 1, 0)]


def test_optional_marks_count_as_characters_as_written(workspace):
    said, written = "كَتَبَ الوَلَدُ", "كتب الولد"
    add(workspace, [{"reference": said, "hypothesis": written}], language="ar", normalizer="fair")
    run = one(workspace, "from run_scores")
    assert (run["micro_wer"], run["micro_cer"]) == (0, 0)
    assert run["micro_wer_as_written"] == 1
    assert run["micro_cer_as_written"] == jiwer.cer(said, written)


def test_forgetting_a_speaker_takes_their_stretches(workspace):
    add_all(workspace, run_of(rows(SAID, TIDY, count=2), normalizer="fair"))
    workspace.forget(speaker="en0", test_set="calls")
    assert workspace.sql("select distinct position from base.forgiven_stretches").rows() == [(1,)]
    assert one(workspace, "from run_scores")["errors_as_written"] == 4


def test_the_figures_as_written_survive_an_export_and_a_merge(english, workspace, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "out"
    english.export(folder)
    workspace.merge(folder)
    for query in (
        "select system, errors_as_written, char_errors_as_written from run_scores order by all",
        "select system, utterance_id, token, said, written from forgiven_stretches order by all",
    ):
        assert workspace.sql(query).equals(english.sql(query))


def test_a_card_number_is_masked_in_a_forgiven_stretch(workspace):
    card = {"reference": "it is four" + " one" * 15, "hypothesis": "it is 4111 1111 1111 1111"}
    add_all(workspace, run_of([card], language="en", normalizer="fair"))
    with workspace._database.reading() as store:
        masked = MaskedStore(store, Mask.of(store))
        stretches = masked.rows("select said, written from forgiven_stretches")
    assert {word for row in stretches for text in row.values() for word in text.split()} == {MASK}


HINDI = "मुझे कल bonjour दिल्ली जाना है"


@pytest.fixture(scope="module")
def hindi(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("hindi"))
    hypotheses = {
        "devanagari": "मुझे आज bonjour दिल्ली जाना है",
        "latin": "mujhe kal bonjour dilli jana hai",
        "deaf": "bonjour dilli",
    }
    runs = [run_of(rows(HINDI, text, "hi"), system=name) for name, text in hypotheses.items()]
    add_all(workspace, *runs)
    return workspace


def test_a_gap_of_script_has_no_winner_though_a_word_is_shared(hindi):
    for pair, sign in ((("devanagari@1", "latin@1"), 1), (("latin@1", "devanagari@1"), -1)):
        compared = hindi.compare(*pair)
        assert compared.overall.verdict == "unsettled"
        assert compared.overall.script_difference == pytest.approx(sign * 5 / 7)
        assert "failed requests" not in compared.sentence
        assert compared.failures is None
    assert one(hindi, "from run_scores where system = 'latin'")["other_script_share"] == 5 / 7


@pytest.mark.parametrize("mix", ["", "[weights]\nhi = 1\n"])
def test_a_ranking_has_no_best_where_script_explains_a_gap(hindi, mix):
    settings(hindi, mix)
    (ranking,) = hindi.rank(["devanagari@1", "latin@1"]).test_sets
    codes = [(system.standing, system.reason_code) for system in ranking.overall.systems]
    assert codes == [("unsettled", "lead_by_script"), ("unsettled", "other_script")]


def test_a_gap_of_dropped_words_keeps_its_winner(hindi):
    assert hindi.compare("devanagari@1", "deaf@1").overall.verdict == "worse"
