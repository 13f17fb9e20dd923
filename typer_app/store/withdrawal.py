"""Delete utterances from every table, and the spot checks' calls that hold their words.

The caller rewrites the file, since deleted text lingers in it.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.store import clusters, forgetting, removal, schema
from typer_app.store.connection import Row, Store
from typer_app.store.forgetting import EVERYWHERE, Mark
from typer_app.text.words import split_unspaced

UtteranceKey = tuple[int, int]  # a test set revision's id, and a position in it

_THEIR_RUNS = "from withdrawn inner join base.runs using (test_set_id)"
_THEIR_SCORINGS = f"{_THEIR_RUNS} inner join base.scorings using (run_id)"


@dataclass(frozen=True)
class Call:
    """One call of one spot check."""

    spot_check_id: int
    spot_check: str
    name: str
    elements: list[str]
    nearest: list[str | None]  # what the system wrote for each


@dataclass(frozen=True)
class Withdrawn:
    """What `withdraw` deleted, and what it left in doubt."""

    rows: list[Row]  # one for each revision that had the utterance
    spot_check_items: int
    kept_spot_checks: list[str]  # with a call named like theirs, that holds none of its words

    @property
    def utterances(self) -> int:
        return len({(row["test_set"], row["id"]) for row in self.rows})


def calls(store: Store) -> list[Call]:
    """List the calls of every spot check."""
    return [Call(**row) for row in store.rows(schema.statement("spot_check_calls"))]


def rows_at(store: Store, places: Sequence[UtteranceKey]) -> list[Row]:
    """List these utterances in every revision, and keep them in the temporary table `withdrawn`."""
    columns = [[place[0] for place in places], [place[1] for place in places]]
    store.execute(schema.statement("withdrawn_utterances"), columns)
    return store.rows("from withdrawn")


def withdraw(
    store: Store, places: Sequence[UtteranceKey], named_calls: Sequence[Call], day: datetime.date
) -> Withdrawn:
    """Delete these utterances from every revision, and these calls, and remember their digests."""
    rows = rows_at(store, places)
    call_texts = {
        row["call"]: row["text"] for row in store.rows(schema.statement("withdrawn_calls"))
    }
    gone, kept = list(named_calls), set()
    # A spot check belongs to no test set, so a call is theirs only if its words say so.
    for call in calls(store):
        if call.name in call_texts and call not in named_calls:
            if _has_a_passage(call, call_texts[call.name]):
                gone.append(call)
            else:
                kept.add(call.spot_check)
    _delete_calls(store, gone)
    _delete_utterances(store, day)
    forgetting.remember(
        store,
        {
            Mark(EVERYWHERE, "call", forgetting.call_digest(call.name, call.elements))
            for call in gone
        }
        | {mark for row in rows for mark in marks_of(row)},
    )
    return Withdrawn(rows, sum(len(call.elements) for call in gone), sorted(kept))


def left_of_their_recordings(store: Store) -> dict[str, int]:
    """Count the utterances that remain in each recording that `withdraw` took a part of."""
    rows = store.rows(
        "select recording, count(distinct id) as utterances from base.utterances"
        " semi join withdrawn using (test_set_id, recording) group by all order by all"
    )
    return {row["recording"]: row["utterances"] for row in rows}


def marks_of(row: Row) -> list[Mark]:
    """Give the digests that keep a withdrawn utterance out of its test set."""
    marks = [Mark(row["test_set"], "words", forgetting.words_digest(row["id"], row["reference"]))]
    if row["recording"] is not None:
        marks.append(Mark(row["test_set"], "recording", forgetting.digest(row["recording"])))
    return marks


def _has_a_passage(call: Call, text: str) -> bool:
    """Tell whether a call quotes whole words of a text. Without spaces, each letter is a word."""
    spaced = _spaced(text)
    passages = (_spaced(passage or "") for passage in (*call.elements, *call.nearest))
    return any(passage.strip() and passage in spaced for passage in passages)


def _spaced(text: str) -> str:
    return f" {' '.join(forgetting.words(split_unspaced(text)))} "


def _delete_calls(store: Store, gone: Sequence[Call]) -> None:
    for call in gone:
        sql = "delete from base.spot_check_items where spot_check_id = ? and call = ?"
        store.execute(sql, [call.spot_check_id, call.name])
    emptied = "from base.spot_checks anti join base.spot_check_items using (spot_check_id)"
    for row in store.rows(emptied):
        removal.remove_spot_check(store, row["spot_check_id"])


def _delete_utterances(store: Store, day: datetime.date) -> None:
    store.execute(schema.statement("amend_test_sets"), [day])
    for key, source in (
        ("scoring_id", _THEIR_SCORINGS),
        ("run_id", _THEIR_RUNS),
        ("test_set_id", "from withdrawn"),
    ):
        for table in schema.tables(store, key, "position"):
            places = f"(select {key}, position {source}) as theirs"
            store.execute(
                f"delete from base.{table} as stored using {places}"
                f" where stored.{key} = theirs.{key} and stored.position = theirs.position"
            )
    store.execute(schema.statement("amend_scorings"))
    _remove_what_is_empty(store)
    amended = "select test_set_id from base.test_sets semi join withdrawn using (test_set_id)"
    for test_set_id in store.values(amended):
        clusters.regroup(store, test_set_id)


def _remove_what_is_empty(store: Store) -> None:
    """Remove the runs and revisions that held only the withdrawn words."""
    counted = "select run_id from base.scorings semi join base.counts using (scoring_id)"
    if run_ids := store.values(f"select run_id {_THEIR_RUNS} except {counted}"):
        removal.remove_runs(store, run_ids)
    emptied = "select test_set_id from base.test_sets anti join base.utterances using (test_set_id)"
    for test_set_id in store.values(emptied):
        removal.remove_revision(store, test_set_id)
