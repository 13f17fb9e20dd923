"""Keep the stored counts in the clusters that their test set's utterances give."""

import polars as pl

from typer_app.measures.clusters import TEXT_COLUMNS, Clusters, clusters_of
from typer_app.measures.words import one_row_per_cluster
from typer_app.store.connection import Store

_TABLES = ("counts", "element_results")


def regroup(store: Store, test_set_id: int) -> None:
    """Regroup every scoring of a revision.

    Runs are paired by cluster, so this must follow every change to a revision's utterances.
    Nothing is scored again, and no utterance's counts change.
    """
    utterances = store.frame(
        f"select position, turns, {', '.join(TEXT_COLUMNS)} from base.utterances"
        " where test_set_id = ? order by position",
        [test_set_id],
    )
    scoring_ids = store.values(
        "select scoring_id from base.scorings inner join base.runs using (run_id)"
        " where test_set_id = ? order by scoring_id",
        [test_set_id],
    )
    clusters = clusters_of(utterances)
    changes = [
        _regroup_table(store, table, scoring_id, clusters)
        for scoring_id in scoring_ids
        for table in _TABLES
    ]
    if any(changes):
        # A failure rests on a figure alone, and every other outcome on an interval.
        store.execute(
            "update base.gate_decisions set is_regrouped = true where outcome != 'fail'"
            " and run_id in (select run_id from base.runs where test_set_id = ?)",
            [test_set_id],
        )


def attributes_of_all_runs(store: Store, test_set_id: int) -> pl.DataFrame:
    """Give a revision's attributes, with those that only a run brought."""
    return store.frame(
        "select position, name, first(value order by run_id nulls first) as value"
        " from base.attributes where test_set_id = ? and value is not null group by all",
        [test_set_id],
    )


def _regroup_table(store: Store, table: str, scoring_id: int, clusters: Clusters) -> bool:
    of_scoring = f"from base.{table} where scoring_id = {scoring_id:d}"
    stored = store.frame(of_scoring).sort("position", maintain_order=True)
    # In a whole call, only the stored cluster says whose turn a row was counted in.
    speakers = stored["cluster"].set(stored["cluster_kind"] != "speaker", None)
    regrouped = stored.with_columns(clusters.of(stored["position"], speakers))
    if regrouped.equals(stored):
        return False
    store.execute(f"delete {of_scoring}")
    store.append(table, one_row_per_cluster(regrouped) if table == "counts" else regrouped)
    return True
