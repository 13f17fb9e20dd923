"""The wording of receipts, from records alone."""

import datetime
from dataclasses import replace
from pathlib import Path

import pytest

from typer_app.intake.forget import ForgetOutcome
from typer_app.intake.merging import MergeOutcome
from typer_app.intake.receipt import Receipt
from typer_app.intake.removing import Removal
from typer_app.report import receipts, store_changes
from typer_app.results.ingest import IngestedRuns

DAY = datetime.date(2026, 3, 1)
RUN = Receipt(
    status="stored",
    system="atlas",
    version="1",
    date=DAY,
    test_set="calls",
    language_mode="forced",
    custom_vocabulary=None,
    is_human=False,
    utterances=1200,
    missing=2,
    extra=1,
    inputs=[{"name": "a.csv", "format": "csv", "columns": {"id": "id", "hypothesis": "text"}}],
    attributes=["accent"],
    notes=[],
    preview=[],
)
AMOUNT = "1,200 utterances (hypotheses: 2 missing, 0 empty, 0 failed, 1 extra)"


@pytest.mark.parametrize(
    ("status", "would_be", "sentence"),
    [
        ("stored", None, "Stored {}."),
        ("replaced", None, "Replaced the earlier content with {}."),
        ("rescored", None, "The run was stored already. Added this scoring of its {}."),
        ("unchanged", None, "Nothing changed in the run: these {} were stored already."),
        ("dry_run", "stored", "Dry run: nothing was stored. It would store {}."),
        ("dry_run", "unchanged", "Dry run: these {} are stored already, so nothing would change."),
    ],
)
def test_a_receipt_says_what_was_read_and_what_became_of_it(status, would_be, sentence):
    assert receipts.of_run(replace(RUN, status=status, would_be=would_be)).items == [
        "Read a.csv as csv: id, hypothesis = text.",
        "Attributes to slice by: accent.",
        sentence.format(AMOUNT),
    ]


def test_several_runs_are_summed_and_a_note_names_its_run():
    result = IngestedRuns.of([RUN, replace(RUN, system="boreal", status="unchanged", notes=["N."])])
    assert (result.status, result.utterances, result.missing) == ("stored", 1200, 4)
    assert result.notes == ["boreal@1: N."]
    assert result.blocks[-1].text == "2 runs: 1 stored and 1 unchanged."
    assert result.next_commands == ("rank --test-set calls", "build")


@pytest.mark.parametrize(
    ("kind", "facts", "sentence"),
    [
        ("run", {}, "atlas@1 on calls, vocabulary none, dated 2026-03-01"),
        (
            "run",
            {"revisions": [1, 2], "language_mode": "detected", "custom_vocabulary": "names"},
            "atlas@1 on calls (revisions 1 and 2), language detected, vocabulary names, dated "
            "2026-03-01",
        ),
        ("transcription", {"system": "B", "version": None}, "B on calls, dated 2026-03-01"),
        ("spot_check", {}, "the spot check of atlas@1, dated 2026-03-01"),
        ("revision", {"revisions": [2]}, "revision 2 of calls"),
    ],
)
def test_a_removal_names_what_is_gone(kind, facts, sentence):
    gone = Removal(
        kind=kind, system="atlas", version="1", date=DAY, test_set="calls", revisions=[1]
    )
    assert store_changes.on_removal(replace(gone, **facts)) == f"Removed {sentence}."


def test_a_merge_names_only_what_it_added():
    merged = MergeOutcome(["atlas@2 on calls"], 1, [], 0, 2, 0, 0, 0, [], withdrawn_utterances=1)
    assert list(store_changes.on_merge(merged, Path("job"), [Path("site")])) == [
        "Added 1 run and 2 scorings from job.",
        "  atlas@2 on calls",
        "This store already had 1 run of that one.",
        "Withdrew 1 utterance here, which the other store has forgotten.",
        "Cleared the site in site. Build it and publish it again.",
    ]


def test_forgetting_says_where_their_words_may_still_be():
    gone = ForgetOutcome(2, ["calls"], 0, ["old.backup"], [], {"call-1": 3})
    assert list(store_changes.on_forgetting(gone, [])) == [
        "Withdrew 2 utterances from calls.",
        "The store keeps 3 other utterances of 'call-1', in which someone may say their name. To "
        "take a whole recording, run `scorecard forget --recording ID`.",
        "Deleted the backup old.backup.",
        "Input files, exports and published copies of the site still hold their words.",
    ]
