"""The gate's decisions, which are written once and never changed."""

import json
from dataclasses import dataclass
from typing import Literal

from typer_app.store.connection import Row, Store
from typer_app.store.query import Query, QueryResult

# What has changed since a decision was made, so that it no longer stands.
Change = Literal["scoring", "baseline", "sample", "speakers", "revision", "removal", "shipped"]
_FINDINGS = Query(
    "gate",
    "slice, rule, outcome, reason",
    "gate_findings\nwhere decision_id = {decision}",
    "place",
    unlisted="place",
)


@dataclass(frozen=True)
class StoredDecision:
    decision_id: int
    scoring_id: int
    fields: Row  # the decision's JSON


@dataclass(frozen=True)
class GatedScoring:
    """A row of gate_standings."""

    scoring_id: int
    decision_id: int | None
    changed: Change | None


def add(store: Store, run_id: int, decision: Row) -> int:
    """Store a decision on a run, and give its id."""
    decision_id = store.next_id()
    store.insert(
        "gate_decisions",
        decision_id=decision_id,
        run_id=run_id,
        decided_on=decision["decided_on"],
        outcome=decision["outcome"],
        policy=json.dumps(decision["policy"], ensure_ascii=False),
        decision=json.dumps(decision, ensure_ascii=False),
    )
    return decision_id


def stored(store: Store) -> list[StoredDecision]:
    """Read every decision, oldest first. After a merge, that is not the order of the ids."""
    if not _has_decisions(store):
        return []
    rows = store.rows(
        "select decision_id, scoring_id, decision, decided_on, outcome from steps.placed_decisions"
        " natural join base.gate_decisions order by decided_on, decision_id, scoring_id"
    )
    return [
        StoredDecision(
            row["decision_id"],
            row["scoring_id"],
            {"outcome": row["outcome"], "decided_on": str(row["decided_on"])}
            | json.loads(row["decision"]),
        )
        for row in rows
    ]


def gated_scorings(store: Store) -> list[GatedScoring]:
    """List the scorings of every run that the gate has seen."""
    if not _has_decisions(store):
        return []
    rows = store.rows("select scoring_id, decision_id, changed from gate_standings")
    return [GatedScoring(**row) for row in rows]


def _has_decisions(store: Store) -> bool:
    """Tell cheaply whether the gate was ever run, since its views are slow to plan."""
    return bool(store.row("from base.gate_decisions limit 1"))


def latest_revisions(store: Store) -> dict[str, int]:
    """Give the latest revision of each test set, by its name."""
    rows = store.rows("select name, max(revision) as revision from base.test_sets group by name")
    return {row["name"]: row["revision"] for row in rows}


def findings_table(store: Store, decision_id: int) -> QueryResult:
    """Read a decision's rows of gate_findings, for a page's download and its SQL."""
    return _FINDINGS.run(store, decision=decision_id)
