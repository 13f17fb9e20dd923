"""Why a rate changed: by which causes, in how few utterances, and in which groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from typer_app.settings import Settings
from typer_app.store import Store
from typer_app.store.queries import causes as cause_queries
from typer_app.store.queries.causes import CauseChange, ChangedGroup, Concentration
from typer_app.store.queries.compare import Difference
from typer_app.store.query import QueryResult
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.excerpts import Excerpt, excerpt

MOST = 0.8  # of a change, which the utterances that changed most must make up
FEW = 0.1  # of the utterances; a change that needs more of them is spread out
MOST_PLACES = 3
WORTH_NAMING = 0.2  # of all that moved the same way as the whole

# A cause is over half of what moved that way, or else the largest, or else second to `other`.
Extent = Literal["mostly", "above_all", "partly"]


@dataclass(frozen=True)
class MainCause:
    """The cause, other than `other`, with the largest part in a row's change."""

    row: Difference
    cause: str
    difference: float
    extent: Extent

    @property
    def language(self) -> str | None:
        return self.row.language


@dataclass(frozen=True)
class ExplainedComparison(Comparison):
    """A comparison with the reasons for its change. report/explanation.py puts them in words."""

    causes: list[CauseChange] = field(default_factory=list)  # they sum to the overall difference
    # Of the overall change if it is clear, then of each language that is worse.
    main_causes: list[MainCause] = field(default_factory=list)
    concentration: Concentration | None = None  # None unless the overall change is clear
    places: list[ChangedGroup] = field(default_factory=list)
    cause_table: QueryResult | None = field(default=None, repr=False)
    # Of each language that is worse, by its tag.
    language_cause_tables: dict[str, QueryResult] = field(default_factory=dict, repr=False)
    excerpts: dict[int, Excerpt] = field(default_factory=dict, repr=False)  # of `changed`

    @property
    def overall_cause(self) -> MainCause | None:
        return next((main for main in self.main_causes if main.row.scope == "micro"), None)

    @property
    def language_causes(self) -> list[MainCause]:
        return [main for main in self.main_causes if main.row.scope != "micro"]

    @property
    def leading_cause(self) -> MainCause | None:
        """Choose the cause that matters most: in a better release, that of a worse language."""
        if self.main_causes and self.overall.verdict == "worse":
            return self.main_causes[0]
        return max(self.main_causes, key=lambda main: main.difference, default=None)


def explained(
    store: Store,
    comparison: Comparison,
    dimensions: Sequence[str] | None = None,
    edges: Sequence[float] = Settings().scoring.duration_buckets,
) -> ExplainedComparison:
    """Trace a comparison's change to its causes, its utterances and its groups.

    Groups are looked for among the languages and these dimensions, or else all dimensions.
    `edges` cut the duration buckets.
    """
    result = ExplainedComparison(**vars(comparison))
    if not comparison.comparable:
        return result
    ids, overall = (result.baseline.scoring_id, result.candidate.scoring_id), result.overall
    worse = {row.language or "": row for row in result.worse_languages}
    table, by_language = cause_queries.cause_changes(store, *ids, list(worse))
    causes = table.records(CauseChange)
    of_languages = [
        main
        for tag, row in worse.items()
        if (main := main_cause(row, by_language[tag].records(CauseChange)))
    ]
    result = replace(
        result,
        causes=causes,
        cause_table=table,
        language_cause_tables=by_language,
        main_causes=of_languages,
        excerpts=_excerpts(store, comparison),
    )
    # A gap that may be noise, or that names no winner, has no cause to name.
    if not overall.is_clear or not overall.difference:
        return result

    of_whole = main_cause(overall, causes)
    searched = ["duration", *cause_queries.sample_attributes(store, *ids)]
    searched = [name for name in searched if dimensions is None or name in dimensions]
    direction = 1 if overall.difference > 0 else -1
    places = cause_queries.places(store, *ids, direction, searched, edges)
    return replace(
        result,
        main_causes=[of_whole, *of_languages] if of_whole else of_languages,
        concentration=cause_queries.concentration(store, *ids, MOST),
        places=_first_of_each_dimension(places)[:MOST_PLACES],
    )


def main_cause(row: Difference, causes: Sequence[CauseChange]) -> MainCause | None:
    """Find the cause that stands out in a row's change, if one does."""
    # Against the net change, two causes could each be more than half.
    same_way = [change for change in causes if change["difference"] * (row.difference or 0) > 0]
    ranked = sorted(same_way, key=lambda change: -abs(change["difference"]))
    top = next((change for change in ranked if change["cause"] != "other"), None)
    if top is None:
        return None
    share = top["difference"] / sum(change["difference"] for change in same_way)
    if share < WORTH_NAMING:
        return None
    extent: Extent = "partly"
    if share > 0.5:
        extent = "mostly"
    elif top is ranked[0]:
        extent = "above_all"
    return MainCause(row, top["cause"], top["difference"], extent)


def concentrated_in(spread: Concentration, overall: Difference) -> Concentration | None:
    """Give the few utterances that account for a change, or None if it is spread out."""
    if spread.utterances <= FEW * spread.of_utterances:
        return spread
    if spread.largest / (overall.difference or 1) >= WORTH_NAMING:
        return replace(spread, utterances=1, difference=spread.largest)
    return None


def _first_of_each_dimension(places: list[ChangedGroup]) -> list[ChangedGroup]:
    firsts: dict[str, ChangedGroup] = {}
    for place in places:
        firsts.setdefault(place.dimension, place)
    return list(firsts.values())


def _excerpts(store: Store, comparison: Comparison) -> dict[int, Excerpt]:
    """Find the passage that differs in each of the utterances that changed most, by position."""
    positions = [row["position"] for row in comparison.changed]
    baseline, candidate = (
        cause_queries.alignments(store, scoring.scoring_id, positions)
        for scoring in (comparison.baseline, comparison.candidate)
    )
    return {
        position: excerpt(
            baseline[position],
            candidate[position],
            row["candidate_errors"] > row["baseline_errors"],
        )
        for position, row in zip(positions, comparison.changed, strict=True)
    }
