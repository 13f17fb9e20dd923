"""What a second ingest, or a second scoring, keeps of the first."""

import polars as pl
import pytest
from support import add, add_all, base_tables, run_of, settings, speakers, table

from typer_app import ScorecardError
from typer_app.intake import attributes
from typer_app.publish.addresses import of_scorings
from typer_app.store import catalog
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_status import GateStatuses

pytestmark = pytest.mark.slow

ROWS = [
    {"reference": "one (uh) two three", "hypothesis": "one two tree"},
    {"reference": "four five", "hypothesis": "four five"},
]


def scorings(workspace):
    with workspace._database.reading() as store:
        return catalog.scorings(store)


def places(workspace):
    found = scorings(workspace)
    addresses = of_scorings(found)
    return [
        (s.version, s.normalizer, s.is_primary, s.arrival, addresses[s.scoring_id]) for s in found
    ]


def test_replacing_keeps_each_scorings_place_and_address(workspace):
    add_all(workspace, run_of(speakers([1, 2]), "1"), run_of(speakers([3, 4]), "2"))
    workspace.rescore("asr@1", normalizer="none", primary=True)
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.5")
    workspace.gate("asr@1")
    before = places(workspace)
    (receipt,) = add_all(workspace, run_of(speakers([10, 20]), "1", replace=True))
    assert places(workspace) == before
    (later,) = (each for each in scorings(workspace) if each.version == "2")
    with workspace._database.reading() as store:
        stored = catalog.scorings(store)
        assert Baselines(stored, GateStatuses(store, stored)).dated(later).version == "1"
    errors = workspace.sql("select errors from run_scores where version = '1'")
    assert errors["errors"].to_list() == [30, 30]
    assert any("1 gate decision" in note for note in receipt.notes)

    add_all(workspace, run_of(speakers([10, 20]), "1", replace=True, normalizer="nko"))
    assert [place[1:3] for place in places(workspace) if place[0] == "1"] == [
        ("nko", True),
        ("none", False),
    ]


def test_replacing_says_when_a_scoring_cannot_be_made_again(workspace):
    said = [{"reference": "a", "hypothesis": "b"}]
    add_all(workspace, run_of(said))
    add_all(workspace, run_of([said[0] | {"alignment": [{"op": "S", "ref": "a", "hyp": "b"}]}]))
    (receipt,) = add_all(workspace, run_of([said[0] | {"hypothesis": "c"}], replace=True))
    assert any("dropped with its page" in note for note in receipt.notes)
    assert len(scorings(workspace)) == 1


def test_rescoring_keeps_the_aligner_and_optional_words_unless_they_are_given(workspace):
    add_all(workspace, run_of(ROWS, aligner="sclite", optional_words=True))
    query = """
        select s.aligner, optional_words, errors
        from run_scores join scorings as s using (scoring_id) where s.is_primary
    """
    workspace.rescore(normalizer="nko", primary=True)
    assert workspace.sql(query).rows() == [("sclite", True, 1)]
    workspace.rescore(normalizer="nko", optional_words=False, primary=True)
    assert workspace.sql(query).rows() == [("sclite", False, 2)]


@pytest.mark.parametrize(
    ("given", "own"),
    [
        (["Mobile", "LAND_LINE"], []),
        (["Mobile", None], []),
        (["Mobile", "satellite"], ["mobile", "satellite"]),
    ],
)
def test_another_spelling_or_a_blank_moves_no_row_out_of_its_slice(given, own):
    def of(values):
        frame = pl.DataFrame({"attribute:line": values})
        return attributes.of(frame.with_columns(position=pl.int_range(2, dtype=pl.Int32)))

    assert attributes.not_shared(of(given), of(["mobile", "land line"]))["value"].to_list() == own


def test_an_attribute_named_duration_stays_apart_from_the_buckets(workspace):
    rows = [row | {"seconds": "3", "duration": "short"} for row in ROWS]
    add_all(workspace, run_of(rows, columns={"duration": "seconds"}))
    shares = "select dimension, word_share from slice_scores where language is null order by all"
    assert workspace.sql(shares).rows() == [("duration", 1), ("duration column", 1)]


def test_elements_may_come_as_a_data_frame(workspace):
    elements = pl.DataFrame({"id": ["u0", "u1"], "type": "name", "text": ["three", "five"]})
    add_all(workspace, run_of(ROWS, elements=elements))
    names = "select text, outcome from elements where element_type = 'name' order by all"
    assert workspace.sql(names).rows() == [("five", "intact"), ("three", "lost")]


def test_a_later_run_adds_audio_and_times_without_a_revision(workspace):
    def timed(folder):
        return [
            row | {"audio": f"{folder}/{at}.wav", "start": at, "end": at + 1, "duration": 1}
            for at, row in enumerate(ROWS)
        ]

    def stored():
        tables = base_tables(workspace)
        assert tables["test_sets"] == before["test_sets"]
        return [(row["audio"], row["end"]) for row in tables["utterances"]]

    add_all(workspace, run_of([row | {"duration": 1} for row in ROWS]))
    before = base_tables(workspace)
    (receipt,) = add_all(workspace, run_of(timed("old"), "2"))
    assert stored() == [("old/0.wav", 1), ("old/1.wav", 2)]
    assert not any("keeps its own" in note for note in receipt.notes)
    (receipt,) = add_all(workspace, run_of(timed("new"), "3"))
    assert any("keeps its own audio paths" in note for note in receipt.notes)
    add_all(workspace, run_of(timed("new"), "4", revise=True))
    assert stored() == [("new/0.wav", 1), ("new/1.wav", 2)]


def test_further_references_belong_to_the_revision(workspace):
    add_all(workspace, run_of(ROWS, normalizer="standard"))
    both = table([row | {"reference": [row["reference"], row["hypothesis"]]} for row in ROWS])
    with pytest.raises(ScorecardError, match="further references"):
        add(workspace, both, "2")
    add_all(workspace, run_of(both, "2", revise=True), run_of(both.drop("reference"), "3"))
    workspace.rescore("asr@3", normalizer="none")
    rows = workspace.sql("select version, errors from run_scores order by all").rows()
    assert rows == [("1", 2), ("2", 0), ("3", 0), ("3", 0)]


def test_a_test_set_keeps_its_version_of_a_preset_until_all_its_runs_move(workspace):
    def signatures():
        return {scoring.signature for scoring in scorings(workspace) if scoring.is_primary}

    add_all(workspace, run_of(ROWS, normalizer="standard@1"))
    old = signatures()
    add_all(workspace, run_of(ROWS, "2"), run_of(ROWS, "3"))
    assert signatures() == old
    workspace.rescore("asr@3", normalizer="standard", primary=True)
    assert signatures() == old
    workspace.rescore(test_set="calls", normalizer="standard", primary=True)
    add_all(workspace, run_of(ROWS, "4"), run_of(ROWS, test_set="new", normalizer="standard"))
    assert len(signatures() - old) == len(signatures()) == 1
