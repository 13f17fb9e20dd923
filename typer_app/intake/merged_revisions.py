"""Tell which of another store's test set revisions are ours too, and make the two agree."""

from dataclasses import replace

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake import attributes, revisions
from typer_app.intake.joining import left_join
from typer_app.speakers import canonical_speaker, names_nobody
from typer_app.store import Store, clusters, runs, test_sets, transfer
from typer_app.store.test_sets import TestSet
from typer_app.store.transfer import Transfer
from typer_app.wording import quoted

# Stored counts rest on these, so one store cannot take them from the other.
_COUNTED = (
    *("reference", "other_references", "language", "reference_language", "speaker_language"),
    *("recording", "duration", "elements", "turns"),
)


def pair_revisions(both: Transfer) -> None:
    """Pair revisions by what they hold, since two stores may have numbered them apart."""
    for name in both.theirs.values("select distinct name from base.test_sets order by name"):
        free, ahead = _revisions(both.ours, name), 0  # how far our numbers are ahead of theirs
        taken = dict(free)
        for number, theirs in _revisions(both.theirs, name).items():
            expected = number + ahead
            # Revisions only follow one another, so an earlier one of ours is the last resort.
            likeliest = sorted(free, key=lambda ours: (ours < expected, ours))
            twin = next((free[at] for at in likeliest if not _difference(free[at], theirs)), None)
            if twin:
                ahead = free.pop(twin.revision).revision - number
                _reconcile(both, theirs, twin)
            elif expected in taken:
                raise _conflict(taken[expected], theirs)
            else:
                sql = "update base.test_sets set revision = ? where test_set_id = ?"
                both.theirs.execute(sql, [expected, theirs.test_set_id])
            both.pair("test_set_id", theirs.test_set_id or 0, twin.test_set_id if twin else None)


def _revisions(store: Store, name: str) -> dict[int, TestSet]:
    ids = test_sets.revision_ids(store, name)
    return {number: test_sets.load(store, ids[number]) for number in sorted(ids)}


def _difference(ours: TestSet, theirs: TestSet) -> tuple[str, str] | None:
    """Find a column and an utterance in which two revisions differ, in any order of rows."""
    if lone := set(ours.utterances["id"]) ^ set(theirs.utterances["id"]):
        return "id", min(lone)
    here, there = (_comparable(side.utterances) for side in (ours, theirs))
    differs = {column: here[column].ne_missing(there[column]) for column in _COUNTED}
    # A speaker whom only one store names is a gap to fill.
    differs["speaker"] = (here["speaker"] != there["speaker"]).fill_null(False)
    for column, rows in differs.items():
        if rows.any():
            return column, here["id"].filter(rows)[0]
    return None


def _comparable(utterances: pl.DataFrame) -> pl.DataFrame:
    """Leave out what no count depends on, such as the times of turns."""
    labels = utterances["speaker"].drop_nulls().unique()
    people = {label: None if names_nobody(label) else canonical_speaker(label) for label in labels}
    turn = pl.element().struct
    return utterances.sort("id").with_columns(
        pl.col("reference").str.strip_chars(),
        pl.col("speaker").replace(people),
        pl.col("turns").list.eval(pl.struct(turn.field("speaker"), turn.field("start"))),
    )


def _conflict(ours: TestSet, theirs: TestSet) -> ScorecardError:
    column, utterance = _difference(ours, theirs) or ("revision", ours.utterances["id"][0])
    cause = "utterance {id} has another {column} there"
    if column == "id":
        cause = "only one of them has utterance {id}"
    return ScorecardError(
        f"Revision {ours.revision} of the test set {quoted(ours.name)} differs between the stores: "
        f"{cause.format(id=quoted(utterance), column=column)}. Nothing was merged.",
        "Ingest the other store's files here instead, so that they are scored on this store's "
        "references, or give that test set another name. If this store began from that one's "
        "later revision, merge this one into it.",
    )


def _reconcile(both: Transfer, theirs: TestSet, ours: TestSet) -> None:
    """Fill our gaps from their revision, then make theirs a copy of ours, so its runs fit here."""
    given = revisions.as_transcripts(theirs)
    ours, _ = revisions.settle(given, ours.name, ours, revise=False)
    about = {name: text for name, text in theirs.about.items() if text and not ours.about[name]}
    ours = revisions.described(ours, about)
    our_id, their_id = test_sets.save(both.ours, ours), theirs.test_set_id or 0
    if ours.unsaved - about.keys():
        clusters.regroup(both.ours, our_id)
    if not theirs.utterances.equals(ours.utterances):
        moves = left_join(theirs.utterances.select("id", old="position"), ours.utterances, "id")
        transfer.move_positions(both.theirs, their_id, moves.select("old", "position").rows())
        columns = frozenset(ours.utterances.columns)
        test_sets.save(both.theirs, replace(theirs, utterances=ours.utterances, unsaved=columns))
        clusters.regroup(both.theirs, their_id)
    _share_attributes(both, test_sets.load(both.theirs, their_id), ours)


def _share_attributes(both: Transfer, theirs: TestSet, ours: TestSet) -> None:
    """Take the attributes that we lack. Where values differ, their runs keep theirs."""
    differing = attributes.not_shared(theirs.attributes, ours.attributes)
    sql = "select distinct name from base.attributes where test_set_id = ?"
    is_known = pl.col("name").is_in(both.ours.values(sql, [ours.test_set_id]))
    both.ours.append("attributes", differing.filter(~is_known), test_set_id=ours.test_set_id or 0)
    for run in runs.stored_runs(both.theirs):
        if run.test_set_id == theirs.test_set_id:
            transfer.add_own_attributes(both.theirs, run, differing.filter(is_known))
