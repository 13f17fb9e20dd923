"""Why a rate changed: by which causes, in how few utterances, and in which groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import groupby

from typer_app.measures.causes.kinds import CAUSE_LABELS
from typer_app.settings import Settings
from typer_app.store import Store
from typer_app.store.queries import causes as cause_queries
from typer_app.store.queries.causes import CauseChange, ChangedGroup, Concentration
from typer_app.store.queries.compare import Difference
from typer_app.store.query import QueryResult
from typer_app.verdicts import sentences
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.excerpts import Excerpt, excerpt
from typer_app.wording import counted, percent, points

MOST = 0.8  # of a change, which the utterances that changed most must make up
FEW = 0.1  # of the utterances; a change that needs more of them is spread out
MOST_PLACES = 3
WORTH_NAMING = 0.2  # of all that moved the same way as the whole
_NOWHERE = "No language, duration or other group can be shown to have changed more than the rest."


@dataclass(frozen=True)
class MainCause:
    """The cause, other than `other`, with the largest part in a row's change."""

    label: str  # of the row
    language: str | None
    cause: str
    difference: float
    phrase: str  # such as "mostly from added passages"


@dataclass(frozen=True)
class ExplainedComparison(Comparison):
    causes: list[CauseChange] = field(default_factory=list)  # they sum to the overall difference
    # Of the overall change if it is clear, then of each language that is worse.
    main_causes: list[MainCause] = field(default_factory=list)
    concentration: Concentration | None = None
    places: list[ChangedGroup] = field(default_factory=list)
    explanation: list[str] = field(default_factory=list)  # the three above in sentences
    cause_table: QueryResult | None = field(default=None, repr=False)
    excerpts: dict[int, Excerpt] = field(default_factory=dict, repr=False)  # of `changed`


def explained(
    store: Store,
    comparison: Comparison,
    dimensions: Sequence[str] | None = None,
    edges: Sequence[float] = Settings().scoring.duration_buckets,
) -> ExplainedComparison:
    """Beside the languages, the change is looked for in these dimensions, or else in all.

    `edges` are those of the duration buckets.
    """
    known = {each.name: getattr(comparison, each.name) for each in fields(comparison)}
    result = ExplainedComparison(**known)
    if not comparison.comparable:
        return result
    ids, overall = (result.baseline.scoring_id, result.candidate.scoring_id), result.overall
    several = result.languages if len(result.languages) > 1 else []
    worse = {row.language or "": row for row in several if row.verdict == "worse"}
    table, by_language = cause_queries.cause_changes(store, *ids, list(worse))
    causes = table.records(CauseChange)
    own = [main for tag, row in worse.items() if (main := _main_cause(row, by_language[tag]))]
    result = replace(
        result,
        causes=causes,
        cause_table=table,
        main_causes=own,
        explanation=[_on_language(main, worse[main.language or ""]) for main in own],
        excerpts=_excerpts(store, comparison),
    )
    # A gap that may be noise, or that names no winner, has no cause to name.
    if not overall.is_clear or not overall.difference:
        return result
    main = _main_cause(overall, causes)
    clause = (
        f"{main.phrase} ({points(main.difference)})" if main else "with no one cause standing out"
    )
    spread = cause_queries.concentration(store, *ids, MOST)
    searched = ["duration", *cause_queries.sample_attributes(store, *ids)]
    searched = [name for name in searched if dimensions is None or name in dimensions]
    direction = 1 if overall.difference > 0 else -1
    places = _best_of_each(cause_queries.places(store, *ids, direction, searched, edges))
    return replace(
        result,
        sentence=sentences.bounded(result, overall, f", {clause}"),
        main_causes=[main, *own] if main else own,
        concentration=spread,
        places=places,
        explanation=[
            _on_concentration(spread, overall),
            *([_on_place(place, result) for place in places] or [_NOWHERE]),
            *result.explanation,
        ],
    )


def _main_cause(row: Difference, causes: Sequence[CauseChange]) -> MainCause | None:
    # Against the net change, two causes could each be more than half.
    same_way = [each for each in causes if each["difference"] * (row.difference or 0) > 0]
    whole = sum(each["difference"] for each in same_way)
    ranked = sorted(same_way, key=lambda each: -abs(each["difference"]))
    top = next((each for each in ranked if each["cause"] != "other"), None)
    if top is None or (share := top["difference"] / whole) < WORTH_NAMING:
        return None
    extent = "mostly" if share > 0.5 else "above all" if top is ranked[0] else "partly"
    fewer = "fewer errors due to " * (top["difference"] < 0)
    phrase = f"{extent} from {fewer}{CAUSE_LABELS[top['cause']]}"
    return MainCause(row.label, row.language, top["cause"], top["difference"], phrase)


def _best_of_each(places: list[ChangedGroup]) -> list[ChangedGroup]:
    """The group with the largest part of the change in each dimension."""
    by_dimension = groupby(sorted(places, key=lambda p: p.dimension), lambda p: p.dimension)
    best = [next(group) for _, group in by_dimension]
    return sorted(best, key=places.index)[:MOST_PLACES]


def _excerpts(store: Store, comparison: Comparison) -> dict[int, Excerpt]:
    positions = [row["position"] for row in comparison.changed]
    before, now = (
        cause_queries.alignments(store, scoring.scoring_id, positions)
        for scoring in (comparison.baseline, comparison.candidate)
    )
    return {
        at: excerpt(before[at], now[at], row["candidate_errors"] > row["baseline_errors"])
        for at, row in zip(positions, comparison.changed, strict=True)
    }


def _part(part: float, whole: Difference) -> str:
    """Such as "4.5 of the 5.4 points". It exceeds the whole if the rest went the other way."""
    size = abs(whole.difference or 0)
    if points(part) == points(size):
        return f"all {points(size)}"
    if abs(part) > size:
        return f"{points(part)}, more than the whole change of {points(size)}"
    return f"{points(part).removesuffix(' points')} of the {points(size)}"


def _on_concentration(spread: Concentration, overall: Difference) -> str:
    moved = f"{spread.worse:,} got worse and {spread.better:,} better"
    everything = counted(spread.of_utterances, "utterance")
    if spread.utterances > FEW * spread.of_utterances:
        if spread.largest / (overall.difference or 1) < WORTH_NAMING:
            return f"The change is spread out: of {everything}, {moved}."
        spread = replace(spread, utterances=1, difference=spread.largest)
    few = "one utterance" if spread.utterances == 1 else f"{spread.utterances:,} utterances"
    return (
        f"The {few} that changed most {'accounts' if spread.utterances == 1 else 'account'} for "
        f"{_part(spread.difference, overall)}. Of all {everything}, {moved}."
    )


def _on_place(place: ChangedGroup, comparison: Comparison) -> str:
    where = f"where {place.dimension} is {place.value}"
    if place.dimension == "language":
        names = {row.language: row.label for row in comparison.languages}
        where = f"in {names.get(place.value, place.value)}"
    overall = comparison.overall
    return (
        f"The change is larger {where}: that is {percent(place.share, 0)} of the "
        f"{overall.named_metric.unit} and {_part(place.difference, overall)}."
    )


def _on_language(main: MainCause, row: Difference) -> str:
    unit = " in characters" * (row.metric == "cer")
    return f"{row.label} is worse{unit}, {main.phrase}: {_part(main.difference, row)}."
