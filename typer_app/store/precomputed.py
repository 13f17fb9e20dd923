"""Compute the views of several small scorings at once, since planning is most of their cost."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from typer_app.store.connection import Store

_MOST_WORDS = 1_000_000  # with more, the work outweighs the planning, and would fill the memory
# Those that every scorecard reads.
_VIEWS = (
    "run_scores", "language_scores", "speaker_scores", "utterance_scores", "sound_scores",
    "element_scores", "element_totals", "element_survival", "elements",
    "error_causes", "runaway_scores", "likely_confusions", "confusion_occurrences",
)  # fmt: skip


@contextmanager
def own_cursor(store: Store) -> Iterator[Store]:
    """For one thread."""
    with closing(store.connection.cursor()) as cursor:
        cursor.execute("set enable_progress_bar = false")
        yield Store(cursor)


def precompute(store: Store, scoring_ids: Collection[int]) -> None:
    """Hide the views behind temporary tables. This cursor then knows only these scorings."""
    chosen = f"scoring_id in ({', '.join(map(str, sorted(scoring_ids)))})"
    (words,) = store.values(f"select sum(words + insertions) from base.counts where {chosen}")
    if words <= _MOST_WORDS:
        for view in _VIEWS:
            store.execute(f"create temporary table {view} as from {view} where {chosen}")
