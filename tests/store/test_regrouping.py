"""Stored runs follow the clusters of their test set, and stay paired with new ones."""

import gzip
from pathlib import Path

import duckdb
import pytest
from support import add_all, one, random_rows, run_of, utterance

pytestmark = pytest.mark.slow

FORMAT_2 = Path(__file__).parent / "formats" / "2" / "results.duckdb.gz"
COUNTS = """select scoring_id, position, sum(words), sum(substitutions), sum(deletions),
    sum(insertions), sum(char_errors) from base.counts group by all order by all"""
# The fixture's first test set, as its release would have stored it from other files.
_ITS_ROWS = """
    create temporary table its as
    select scoring_id, utterances.* from base.utterances as utterances
    join base.runs using (test_set_id) join base.scorings using (run_id)
    join base.test_sets using (test_set_id) where name = 'calls';
"""
_UNLABELLED = """
    update base.utterances set speaker = null where test_set_id in (select test_set_id from its);
    update base.counts set cluster = its.id, cluster_kind = 'utterance' from its
    where (counts.scoring_id, counts.position) = (its.scoring_id, its.position);
"""
_AS_ATTRIBUTE = """
    insert into base.attributes
    select distinct test_set_id, null::integer, position, 'speaker name', speaker from its;
"""
_MISSPELLED = """
    update base.utterances set speaker = upper(speaker)
    where position % 2 = 1 and test_set_id in (select test_set_id from its);
    update base.counts set cluster = upper(cluster)
    where position % 2 = 1 and scoring_id in (select scoring_id from its);
"""


@pytest.mark.parametrize(
    ("change", "is_labelled"),
    [(_UNLABELLED, False), (_UNLABELLED + _AS_ATTRIBUTE, True), (_MISSPELLED, True)],
    ids=["no labels", "speaker_name", "two spellings"],
)
def test_an_upgrade_regroups_the_stored_runs(workspace, change, is_labelled):
    (file := workspace.folder / "data" / "results.duckdb").parent.mkdir()
    file.write_bytes(gzip.decompress(FORMAT_2.read_bytes()))
    with duckdb.connect(file) as old:
        old.execute(_ITS_ROWS + change)
        before = old.sql(COUNTS).fetchall()
    assert workspace.sql(COUNTS).rows() == before
    rows = random_rows(0, 24, 9)
    add_all(workspace, run_of([row | {"speaker": None} for row in rows], "3"))
    totals = workspace.sql(
        "select speakers, words, scoring_id from run_scores"
        " where test_set = 'calls' and is_primary and language_mode = 'forced'"
        " and version in ('1', '3') order by version"
    )
    people = len({row["speaker"] for row in rows}) if is_labelled else None
    assert totals["speakers"].to_list() == [people] * 2
    paired = one(
        workspace,
        "select sum(candidate_size)::bigint as words from _scoped_counts({}, {})".format(
            *totals["scoring_id"]
        )
        + " where slice.scope = 'micro'",
    )
    assert paired["words"] == totals["words"][1]


def test_two_spellings_in_one_call_are_counted_once_in_a_comparison(workspace, tmp_path):
    header = "token|speaker|ts|endTs|punctuation|case|tags|wer_tags\n"
    (folder := tmp_path / "calls").mkdir()
    for call in range(3):
        turns = zip(["one", "two", "three"], ["Ann", "Bob", "ann"], strict=True)
        lines = [f"{word}|{name}|||||[]|[]\n" for word, name in turns]
        (folder / f"call{call}.nlp").write_text(header + "".join(lines))
    for version, word in (("1", "three"), ("2", "tree")):
        rows = [{"id": f"call{call}", "hypothesis": f"one two {word}"} for call in range(3)]
        add_all(workspace, run_of(rows, version, reference=folder))
    assert workspace.sql("select distinct words from base.counts order by 1")[
        "words"
    ].to_list() == [1, 2]
    assert workspace.compare("asr@1", "asr@2").overall.difference == pytest.approx(1 / 3)


def test_runs_from_before_and_after_forgetting_stay_paired(workspace):
    rows = [utterance(10, 1, id=f"g{at // 4}-{at}", speaker=None) for at in range(16)]
    rows[0]["speaker"] = "Ann"
    rows[1]["speaker"] = "Ann"
    add_all(workspace, run_of(rows, "1"))
    workspace.forget("ann", test_set="calls")
    add_all(workspace, run_of(rows, "2"))
    assert workspace.compare("asr@1", "asr@2").overall.clusters == 4
