"""Read many small scorings cheaply. Most of the cost of their queries is planning."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy

from typer_app.store.connection import Store
from typer_app.store.schema import statement

_MOST_WORDS_EACH = 250_000  # in larger scorings, the work outweighs the planning
_MOST_WORDS_KEPT = 1_000_000  # more would fill the memory
_MOST_UTTERANCES = 20_000
# The views that every scorecard reads. They have few rows, so those of many scorings fit.
_TOTALS = (
    "run_scores", "language_scores", "speaker_scores", "sound_scores",
    "element_scores", "element_totals", "element_survival", "error_causes", "runaway_scores",
)  # fmt: skip
# The views that a page reads to quote transcripts.
_TEXTS = ("utterance_scores", "elements", "confusion_occurrences")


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


def precompute_totals(store: Store, scoring_ids: Collection[int]) -> None:
    """Hide the views of totals behind tables. This cursor then knows only these scorings."""
    if _words(store, scoring_ids) <= _MOST_WORDS_EACH * len(scoring_ids):
        _hide(store, _TOTALS, scoring_ids)


def precompute_texts(store: Store, scoring_ids: Collection[int]) -> None:
    """Hide the views that hold text behind tables of these scorings, until `forget_texts`."""
    if _words(store, scoring_ids) <= _MOST_WORDS_KEPT:
        store.prepare(statement("precompute_spans").replace("$chosen", _chosen(scoring_ids)))
        _hide(store, _TEXTS, scoring_ids)


def forget_texts(store: Store) -> None:
    """Drop what `precompute_texts` made, if anything, so that other scorings' text can be read."""
    store.prepare("drop macro table if exists temp._spans_with_text")
    for table in ("precomputed_spans", *_TEXTS):
        store.prepare(f"drop table if exists temp.{table}")


def _hide(store: Store, views: Sequence[str], scoring_ids: Collection[int]) -> None:
    for view in views:
        store.prepare(f"create temporary table {view} as from {view} where {_chosen(scoring_ids)}")


def _words(store: Store, scoring_ids: Collection[int]) -> int:
    sql = f"select sum(words + insertions) from base.counts where {_chosen(scoring_ids)}"
    return int(store.values(sql)[0])


def _chosen(scoring_ids: Collection[int]) -> str:
    listed = f"scoring_id in ({', '.join(map(str, sorted(scoring_ids)))})"
    # Unlike the list, a range reaches the tables through every join.
    return f"{listed} and scoring_id between {min(scoring_ids)} and {max(scoring_ids)}"
