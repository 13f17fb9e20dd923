import datetime

import pytest
from support import add, add_all, base_tables, one, random_rows, run_of, settings, speakers, table

from typer_app import ScorecardError

pytestmark = pytest.mark.slow

ROWS = [
    {"reference": "Good morning.", "hypothesis": "good evening", "language": "en"},
    {"reference": "Merci bien", "hypothesis": "merci", "language": "fr"},
]


def test_the_same_content_changes_nothing_and_other_content_needs_replace(workspace):
    add_all(workspace, run_of(ROWS))
    before = base_tables(workspace)
    assert add(workspace, ROWS).status == "unchanged"
    other = [ROWS[0], ROWS[1] | {"hypothesis": "merci bien"}]
    with pytest.raises(ScorecardError, match="--replace"):
        add(workspace, other)
    assert base_tables(workspace) == before
    assert add(workspace, other, replace=True).status == "replaced"
    assert one(workspace, "from run_scores")["errors"] == 1


def test_other_references_are_refused_or_make_a_revision(workspace):
    add_all(workspace, run_of(ROWS))
    before = one(workspace, "from run_scores")
    fixed = [ROWS[0] | {"reference": "Good evening."}, ROWS[1]]
    with pytest.raises(ScorecardError, match=r"(?s)u0.*Good morning.*Good evening.*--revise"):
        add(workspace, fixed, "2")
    card = add(workspace, fixed, "2", revise=True).scorecard
    assert (card.scoring.revision, card.total["errors"]) == (2, 1)
    assert one(workspace, "from run_scores where version = '1'") == before


def test_a_later_run_needs_only_its_hypotheses(workspace):
    add_all(workspace, run_of(ROWS))
    card = add(workspace, table(ROWS).select("id", "hypothesis").reverse(), "2").scorecard
    assert {row["language"]: row["errors"] for row in card.languages} == {"en": 1, "fr": 1}


@pytest.mark.parametrize(("missing", "counts"), [("empty", (6, 4)), ("skip", (4, 2))])
def test_missing_empty_and_extra_hypotheses_are_counted(workspace, missing, counts):
    references = table([{"reference": "a b"}] * 3)
    heard = table([{"hypothesis": "a b"}, {"hypothesis": ""}, {"id": "x", "hypothesis": "c"}])
    with pytest.raises(ScorecardError, match="u2"):
        add(workspace, heard, reference=references, missing="error")
    result = add(workspace, heard, reference=references, missing=missing)
    total = result.scorecard.total
    assert (total["missing"], total["empty"], total["extra"]) == (1, 1, 1)
    assert (total["words"], total["errors"]) == counts


def test_spellings_of_a_language_meet_and_unknown_labels_are_kept(workspace):
    labels = ["French", "fra", "FR", "ary+fr", "fr+ary", "Shop talk"]
    add(workspace, [ROWS[0] | {"language": label} for label in labels])
    rows = workspace.sql("select language, utterances from language_scores").rows()
    assert dict(rows) == {"fr": 3, "ary+fr": 2, "Shop talk": 1}


def test_every_field_survives_as_text(workspace):
    path = workspace.folder / "run.csv"
    path.write_text("id,reference,hypothesis,language,speaker\n007,null,NA,no,001\n")
    add(workspace, path)
    columns = "utterance_id, reference, hypothesis, language, speaker"
    row = workspace.sql(f"select {columns} from utterance_scores").row(0)
    assert row == ("007", "null", "NA", "no", "001")


def test_an_omitted_date_is_todays_and_says_so(workspace):
    result = add(workspace, ROWS, date=None)
    assert result.scorecard.scoring.date == datetime.date.today()
    assert any("dated today" in note for note in result.notes)


def test_dates_are_year_first(workspace):
    dates = ["2026-3-1", "2026/03/01", "20260301", datetime.date(2026, 3, 1)]
    add_all(workspace, *(run_of(ROWS, str(at), date=date) for at, date in enumerate(dates)))
    assert workspace.sql("select date from scorings").rows() == [(dates[-1],)] * 4


@pytest.mark.parametrize(
    "options",
    [
        {"date": "01/03/2026"},
        {"date": "2026-02-30"},
        {"columns": {"hypothesis": "absent"}},
        {"normalizer": "absent"},
        {"aligner": "absent"},
        {"language_mode": "auto"},
        {"system": " "},
        {"version": 1.10},
    ],
)
def test_bad_options_store_nothing(workspace, options):
    with pytest.raises(ScorecardError):
        add(workspace, ROWS, **options)
    assert not (workspace.folder / "data" / "results.duckdb").exists()


def test_a_measure_that_fails_leaves_no_store_or_the_one_that_was_there(workspace):
    unspoken = [ROWS[0] | {"elements": "name:Awa"}, ROWS[1]]
    with pytest.raises(ScorecardError, match="'Awa' is not in the reference"):
        add(workspace, unspoken, test_set="other")
    assert not workspace._database.path.exists()
    add(workspace, ROWS)
    before = base_tables(workspace)
    with pytest.raises(ScorecardError, match="'Awa' is not in the reference"):
        add(workspace, unspoken, test_set="other")
    assert base_tables(workspace) == before


def test_a_dry_run_writes_nothing(workspace):
    result = add(workspace, ROWS, dry_run=True)
    assert (result.utterances, result.preview[0]["reference"]) == (2, "Good morning.")
    assert not list(workspace.folder.iterdir())


def test_a_scored_alignment_keeps_its_operations(workspace):
    alignment = [{"op": "D", "ref": "a", "hyp": None}, {"op": "I", "ref": None, "hyp": "b"}]
    card = add(workspace, [{"alignment": alignment}]).scorecard
    assert workspace.sql("select op from alignments order by step")["op"].to_list() == ["D", "I"]
    assert any("the other tool's" in note for note in card.cautions)


def test_rescoring_leaves_earlier_scorings_as_they_were(workspace):
    add_all(workspace, run_of(ROWS))
    before = one(workspace, "from run_scores")
    workspace.rescore(normalizer="none")
    assert one(workspace, "from run_scores where is_primary") == before
    workspace.rescore("asr@1", normalizer="none", primary=True)
    rates = workspace.sql("select normalizer, is_primary, micro_wer from run_scores order by all")
    assert rates.rows() == [("fair", False, 0.5), ("none", True, 1.0)]
    assert workspace.show("asr@1").scoring.normalizer == "none"


def test_rescoring_equals_ingesting_under_that_normalizer(workspace):
    normalizers = {"1": "none", "2": "nko-toneless"}
    add_all(workspace, *(run_of(random_rows(3), v, normalizer=n) for v, n in normalizers.items()))
    workspace.rescore("asr@1", normalizer="nko-toneless", primary=True)
    first, second = (workspace.show(run) for run in ("asr@1", "asr@2"))
    assert (first.total, first.languages) == (second.total, second.languages)


def test_slices_follow_the_declared_convention(workspace):
    settings(workspace, "[scoring]\nslice_by = 'speaker'\n[languages.bm]\nprimary_metric = 'cer'")
    card = add(workspace, speakers([1, 2], language="fr", speaker_language="Bambara")).scorecard
    assert [(row["language"], row["primary_metric"]) for row in card.languages] == [("bm", "cer")]
    assert card.scoring.slice_by == "speaker"


def test_an_undisclosed_version_cannot_be_reproduced(workspace):
    assert "cannot be reproduced" in add(workspace, ROWS, "undisclosed").scorecard.cautions[0]
