"""Read many small scorings cheaply. Most of the cost of their queries is planning."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from copy import copy

from typer_app.store.connection import Store

_MOST_WORDS = 1_000_000  # with more, the work outweighs the planning, and would fill the memory
_MOST_UTTERANCES = 20_000
# The views that every scorecard reads.
_VIEWS = (
    "run_scores", "language_scores", "speaker_scores", "utterance_scores", "sound_scores",
    "element_scores", "element_totals", "element_survival", "elements",
    "error_causes", "runaway_scores",
)  # fmt: skip


@contextmanager
def shared_between_threads(store: Store) -> Iterator[None]:
    """Turn off DuckDB's threads if all scorings are small, since the caller's fill the cores."""
    sql = "select count(*) from base.counts group by scoring_id having count(*) > ? limit 1"
    if not store.values(sql, [_MOST_UTTERANCES]):
        store.execute("set threads = 1")
    try:
        yield
    finally:
        store.execute("reset threads")


@contextmanager
def own_cursor(store: Store) -> Iterator[Store]:
    """Open another cursor on the store, for one thread to use alone."""
    with closing(store.connection.cursor()) as cursor:
        cursor.execute("set enable_progress_bar = false")
        same_kind = copy(store)  # a store that masks its rows must go on doing so
        same_kind.connection = cursor
        yield same_kind


def precompute(store: Store, scoring_ids: Collection[int]) -> None:
    """Hide the views behind temporary tables. This cursor then knows only these scorings."""
    chosen = f"scoring_id in ({', '.join(map(str, sorted(scoring_ids)))})"
    # Unlike the list, a range reaches the tables through every join.
    chosen += f" and scoring_id between {min(scoring_ids)} and {max(scoring_ids)}"
    (words,) = store.values(f"select sum(words + insertions) from base.counts where {chosen}")
    if words <= _MOST_WORDS:
        for view in _VIEWS:
            store.prepare(f"create temporary table {view} as from {view} where {chosen}")
