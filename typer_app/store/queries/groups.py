"""Queries on groups of utterances: by duration, by an attribute, or by two crossed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from typer_app.store.connection import Store
from typer_app.store.queries.compare import Verdict
from typer_app.store.query import Query, run_statement

DURATION = "duration"
CROSS = " × "
_ARGUMENTS = "list_value{dimensions}, list_value{edges})"
RATES = Query(
    "breakdown",
    "language, dimension, value, word_share,\n"
    "  utterances, speakers, words, errors, substitutions, deletions, insertions,\n"
    "  wer, wer_low, wer_high, chars, char_errors, cer, cer_low, cer_high",
    f"group_scores({{scoring}}, {_ARGUMENTS}\nwhere clusters >= {{fewest}}",
    "place, words desc, value, language",
    unlisted="*",
)
GAPS = Query(
    "gaps",
    "language, dimension, value, against, metric, rate, against_rate,\n"
    "  difference, low, high, p_value, verdict",
    f"group_gaps({{scoring}}, {_ARGUMENTS}\nwhere clusters >= {{fewest}}",
    "language nulls first, metric, place, value",
    unlisted="interval_unit, place",
)
CHANGES = Query(
    "group-change",
    "dimension, value, metric, baseline, candidate, difference, low, high, p_value, verdict,\n"
    "  baseline_where_transcribed, candidate_where_transcribed",
    f"paired_group_differences({{baseline}}, {{candidate}}, {_ARGUMENTS}",
    "place, size desc, value",
    unlisted="clusters, interval_unit",
)


class Gap(TypedDict):
    """A group's rate minus that of the largest group in the same language."""

    language: str | None  # None where the gap is averaged over the languages
    dimension: str
    value: str
    against: str
    metric: str
    rate: float
    against_rate: float
    difference: float
    low: float | None
    high: float | None
    p_value: float | None  # Holm-adjusted across the dimension's gaps
    verdict: Verdict
    interval_unit: str
    place: int | None  # orders ranges


@dataclass(frozen=True)
class Dimension:
    """Something that a scoring can be broken down by."""

    name: str
    groups: int
    longest: int  # of its values, in characters
    is_numeric: bool


def dimensions(store: Store, scoring_id: int, edges: Sequence[float]) -> list[Dimension]:
    """List what a scoring can be broken down by: duration if any is known, then its attributes."""
    has_attributes = store.row("select 1 from base.attributes limit 1")  # quicker than planning
    rows = (
        run_statement(store, "attribute_dimensions", scoring=scoring_id) if has_attributes else []
    )
    timed = f"from base.counts where scoring_id = {scoring_id:d} and duration is not null limit 1"
    duration = [Dimension(DURATION, len(edges) + 1, 0, False)] if store.row(timed) else []
    return duration + [Dimension(**row) for row in rows]
