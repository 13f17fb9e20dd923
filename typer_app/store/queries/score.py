"""The queries behind the short answer of `score`."""

from dataclasses import dataclass

from typer_app.alignment import Alignment
from typer_app.store.connection import Row, Store
from typer_app.store.query import run_statement

WORST = 5
# These columns say which run a row is of, and a run that is not kept has no name.
_NAMING = "system, version, date, test_set, language_mode, is_primary, custom_vocabulary"


@dataclass(frozen=True)
class WorstUtterance:
    """One of the utterances with most errors."""

    utterance_id: str
    """Its id, or else its number from 1."""
    language: str
    """Its language's tag."""
    reference: str
    """What was said."""
    hypothesis: str | None
    """What the system wrote."""
    metric: str
    """The metric that judges its language, such as `wer` or `cer`."""
    errors: int
    """Its word errors."""
    words: int
    """The words of its reference."""
    char_errors: int
    """Its character errors."""
    ref_tokens: str
    """The normalized reference."""
    hyp_tokens: str
    """The normalized hypothesis, with the reference's form wherever something was forgiven."""
    ops: str
    """A letter for each step of [the alignment](alignment.md)."""

    @property
    def alignment(self) -> Alignment:
        return Alignment.of_row(vars(self))


def rows_of(store: Store, view: str, scoring_id: int, order: str = "all") -> list[Row]:
    """Read one scoring's rows of a view, without the columns that name its run."""
    return store.rows(
        f"select * exclude (scoring_id, {_NAMING}) from {view}"
        f" where scoring_id = {scoring_id:d} order by {order}"
    )


def worst_utterances(store: Store, scoring_id: int) -> list[WorstUtterance]:
    """Read the utterances with most errors, each by its language's own metric."""
    rows = run_statement(store, "worst_overall", scoring=scoring_id, most=WORST)
    return [WorstUtterance(**row) for row in rows]
