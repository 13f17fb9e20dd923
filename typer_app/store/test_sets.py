"""Write test sets, and read them back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.fingerprints import fingerprint
from typer_app.store.connection import Store

ATTRIBUTES = pl.Schema({"position": pl.Int32, "name": pl.String, "value": pl.String})
ABOUT = ("description", "transcribed_by", "instructions", "notice")


@dataclass(frozen=True)
class TestSet:
    """One revision of a test set. Without an id it is not stored yet."""

    test_set_id: int | None
    name: str
    revision: int
    utterances: pl.DataFrame
    attributes: pl.DataFrame
    about: Mapping[str, str | None] = field(default_factory=dict)  # by the names in ABOUT
    unsaved: frozenset[str] = frozenset()  # what differs from the stored one: columns and facts


def revision_ids(store: Store, name: str) -> dict[int, int]:
    """Give the id of each stored revision of a test set, by its number."""
    sql = "select revision, test_set_id from base.test_sets where name = ?"
    return {row["revision"]: row["test_set_id"] for row in store.rows(sql, [name])}


def stored_revision_ids(store: Store, name: str) -> dict[int, int]:
    """Give the revisions of a test set that must be stored, whether or not it has runs."""
    if ids := revision_ids(store, name):
        return ids
    names = store.values("select distinct name from base.test_sets order by name")
    raise ScorecardError(
        f"No test set is named {name!r}.",
        f"Ingest a run on it first. The stored ones are: {', '.join(names) or 'none'}.",
    )


def load(store: Store, test_set_id: int) -> TestSet:
    """Read a revision with its utterances and attributes."""
    (row,) = store.rows("from base.test_sets where test_set_id = ?", [test_set_id])
    utterances = store.frame(
        "select * exclude (test_set_id) from base.utterances where test_set_id = ?", [test_set_id]
    )
    attributes = store.frame(
        "select position, name, value from base.attributes"
        " where test_set_id = ? and run_id is null",
        [test_set_id],
    )
    if not utterances["position"].is_sorted():
        utterances = utterances.sort("position")
    about = {name: row[name] for name in ABOUT}
    return TestSet(test_set_id, row["name"], row["revision"], utterances, attributes, about)


def save(store: Store, test_set: TestSet) -> int:
    """Add a new revision, or write what a stored one has gained."""
    test_set_id = test_set.test_set_id
    if test_set_id is None:
        return _add(store, test_set)
    for name in test_set.unsaved.intersection(ABOUT):
        sql = f"update base.test_sets set {name} = ? where test_set_id = ?"
        store.execute(sql, [test_set.about[name], test_set_id])
    if test_set.unsaved.difference(ABOUT):
        store.execute("delete from base.utterances where test_set_id = ?", [test_set_id])
        store.append("utterances", test_set.utterances, test_set_id=test_set_id)
    return test_set_id


def _add(store: Store, test_set: TestSet) -> int:
    texts = test_set.utterances.select("id", "reference", "other_references")
    if texts["other_references"].null_count() == texts.height:
        texts = texts.drop("other_references")
    test_set_id = store.next_id()
    store.insert(
        "test_sets",
        test_set_id=test_set_id,
        name=test_set.name,
        revision=test_set.revision,
        fingerprint=fingerprint(texts),
        **test_set.about,
    )
    store.append("utterances", test_set.utterances, test_set_id=test_set_id)
    store.append("attributes", test_set.attributes, test_set_id=test_set_id)
    return test_set_id
