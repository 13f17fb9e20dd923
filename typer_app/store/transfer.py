"""Copy rows from one open store to another, under new ids. Tables are found by their ids."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

import polars as pl

from typer_app.store import schema, shipments
from typer_app.store.connection import Row, Store
from typer_app.store.runs import StoredRun

# The ids by which a row belongs to something. A row with several belongs to the last of them.
OWNERS = ("test_set_id", "run_id", "scoring_id", "spot_check_id", "shipment_id")
_IDS = (*OWNERS, "arrival")
_IDS_IN_A_DECISION = ("scoring_id", "baseline_scoring_id")
_LAPSES = ("is_reopened", "is_regrouped")  # set after a decision is made, and never cleared
_SCORINGS_OF = "select scoring_id from base.scorings inner join base.runs using (run_id)"


class Transfer:
    """Two stores in a merge, and which of their ids name the same thing.

    `theirs` is a private copy of the other store, so it may be changed to fit `ours`.
    """

    def __init__(self, theirs: Store, ours: Store) -> None:
        self.theirs, self.ours = theirs, ours
        self.ids: dict[int, int] = {}  # from theirs to ours, for what both stores have
        self.new: dict[str, list[int]] = {owner: [] for owner in OWNERS}  # by their ids
        self.new_decisions: list[Row] = []

    def pair(self, owner: str, their_id: int, our_id: int | None) -> None:
        """Record what something of theirs is here, or that it is new."""
        if our_id is None:
            self.new[owner].append(their_id)
        else:
            self.ids[their_id] = our_id

    def pair_shipments(self) -> None:
        """Pair shipments by version and time."""
        here = {(ours.run, ours.shipped_at): ours for ours in shipments.stored(self.ours)}
        for theirs in shipments.stored(self.theirs):
            ours = here.get((theirs.run, theirs.shipped_at))
            self.pair("shipment_id", theirs.shipment_id, ours.shipment_id if ours else None)
            # Where one store corrected a run's language mode, the merge has it in both modes.
            if ours and theirs.accepted_runs != ours.accepted_runs:
                added = [run for run in theirs.accepted_runs if run not in ours.accepted_runs]
                shipments.set_accepted(self.ours, ours, [*ours.accepted_runs, *added])

    def pair_decisions(self) -> None:
        """Pair decisions that say the same, one for one. Runs and scorings are paired first."""
        here: dict[tuple[int | None, int | None, str], list[int]] = defaultdict(list)
        withdrawn = {}
        for row in _decisions(self.ours):
            here[row["run_id"], _scoring_of(row), _gist(row)].append(row["decision_id"])
        for row in self.ours.rows("from base.test_sets"):
            withdrawn[row["test_set_id"]] = row["withdrawn_utterances"]
        for row in _decisions(self.theirs):
            scoring = self.ids.get(_scoring_of(row)) if _scoring_of(row) else 0
            if twins := here[self.ids.get(row["run_id"]), scoring, _gist(row)]:
                self._pass_on_lapses(row, twins.pop(0))
                continue
            # A decision stands while its count of withdrawn utterances is its revision's.
            there = row.pop("withdrawn_there")
            gap = withdrawn.get(self.ids.get(row.pop("test_set_id")), there) - there
            if row["decision"].get("withdrawn_utterances") is not None:
                row["decision"]["withdrawn_utterances"] += gap
            self.new_decisions.append(row)

    def copy(self) -> None:
        """Add all that is new. Ids keep their order, by which the gate tells what came first."""
        for their_id in sorted(set(self._ids_to_come()) - self.ids.keys()):
            self.ids[their_id] = self.ours.next_id()
        owners = {table: owner for owner in OWNERS for table in schema.tables(self.theirs, owner)}
        del owners["gate_decisions"]
        for table, owner in owners.items():
            for their_id in sorted(self.new[owner]):
                self._copy_rows(table, f"{owner} = {their_id:d}")
        for their_id in self.new["test_set_id"]:
            self._copy_rows("attributes", f"test_set_id = {their_id:d} and run_id is null")
        for row in self.new_decisions:
            ids = {name: self.ids[row[name]] for name in ("decision_id", "run_id")}
            inside = {name: self.ids[id_] for name, id_ in _ids_inside(row).items()}
            decision = json.dumps(row["decision"] | inside, ensure_ascii=False)
            self.ours.insert("gate_decisions", **row | ids | {"decision": decision})

    def _ids_to_come(self) -> Iterator[int]:
        """Include ids of what has been removed, so that they come to mean nothing here either."""
        for ids in self.new.values():
            yield from ids
        sql = "select arrival from base.scorings where list_contains(?::integer[], scoring_id)"
        yield from filter(None, self.theirs.values(sql, [self.new["scoring_id"]]))
        for row in self.new_decisions:
            yield from (row["decision_id"], *_ids_inside(row).values())

    def _copy_rows(self, table: str, condition: str) -> None:
        rows = self.theirs.frame(f"from base.{table} where {condition}")
        if "position" in rows:
            rows = rows.sort("position", maintain_order=True)
        ids = (pl.col(name).replace(self.ids) for name in _IDS if name in rows)
        self.ours.append(table, rows.with_columns(ids))

    def _pass_on_lapses(self, theirs: Row, our_id: int) -> None:
        for lapse in filter(theirs.get, _LAPSES):
            update = f"update base.gate_decisions set {lapse} = true"
            self.ours.execute(f"{update} where decision_id = ? and {lapse} is null", [our_id])


def move_positions(store: Store, test_set_id: int, moves: Iterable[tuple[int, int]]) -> None:
    """Give a revision's utterances other positions, in every table. A move is (from, to)."""
    old, new = map(list, zip(*moves, strict=True))
    ids_of = {
        "test_set_id": "select $3",
        "run_id": "select run_id from base.runs where test_set_id = $3",
        "scoring_id": f"{_SCORINGS_OF} where test_set_id = $3",
    }
    # An attribute has both a run and a test set, and must move only once.
    keys = {
        table: key for key in reversed(ids_of) for table in schema.tables(store, key, "position")
    }
    for table, key in keys.items():
        store.execute(
            f"update base.{table} set position = moves.new"
            " from (select unnest($1::integer[]) as old, unnest($2::integer[]) as new) as moves"
            f" where position = moves.old and {key} in ({ids_of[key]})",
            [old, new, test_set_id],
        )


def add_own_attributes(store: Store, run: StoredRun, attributes: pl.DataFrame) -> None:
    """Give a run these attributes as its own, except those that it has already."""
    (names,) = store.values("select own_attributes from base.runs where run_id = ?", [run.run_id])
    added = attributes.filter(~pl.col("name").is_in(names))
    store.append("attributes", added, test_set_id=run.test_set_id, run_id=run.run_id)
    names = sorted({*names, *added["name"]})
    store.execute("update base.runs set own_attributes = ? where run_id = ?", [names, run.run_id])


def _decisions(store: Store) -> list[Row]:
    rows = store.rows(schema.statement("decisions_to_merge"))
    return [row | {"decision": json.loads(row["decision"])} for row in rows]


def _ids_inside(row: Row) -> dict[str, int]:
    return {name: id_ for name in _IDS_IN_A_DECISION if (id_ := row["decision"].get(name))}


def _scoring_of(row: Row) -> int:
    """Give the scoring that a decision was made on, or 0 if format 1 recorded none."""
    return _ids_inside(row).get("scoring_id", 0)


def _gist(row: Row) -> str:
    """Give what a decision says, without the numbers that differ from store to store."""
    local = dict.fromkeys([*_IDS_IN_A_DECISION, "withdrawn_utterances"])
    content = [str(row["decided_on"]), row["outcome"], row["decision"] | local]
    return json.dumps(content, sort_keys=True)
