"""Systems by test sets, and the answer to `rank` as a whole."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from typer_app.errors import ScorecardError
from typer_app.report.ranking import Ranking, ranking
from typer_app.report.ranking_sentences import some
from typer_app.report.weights import Weights
from typer_app.store import Store
from typer_app.store.queries import rank as queries
from typer_app.store.queries.rank import OnTestSet, Standing
from typer_app.store.query import QueryResult
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import names_of
from typer_app.verdicts.sentences import on_undisclosed
from typer_app.wording import Metric, joined, percent

_NONE_REMEDY = "`scorecard list` shows the runs, and `scorecard ingest` adds one."


@dataclass(frozen=True)
class Overall:
    """One version's overall rate on each test set where it is ranked."""

    system: str
    version: str
    average: float | None  # the plain mean, if it has a rate on all of them
    rates: dict[str, float | None]
    standings: dict[str, Standing]
    name: str = field(repr=False)
    rows: dict[str, OnTestSet] = field(repr=False)


@dataclass(frozen=True)
class Across:
    sentence: str
    test_sets: list[str]
    metrics: dict[str, str]  # by test set
    systems: list[Overall]  # the lowest average first
    notes: list[str]
    result: QueryResult = field(repr=False)
    named_metrics: dict[str, Metric] = field(repr=False)

    @property
    def is_contest(self) -> bool:
        return sum(each.average is not None for each in self.systems) > 1

    @property
    def has_average(self) -> bool:
        return any(each.average is not None for each in self.systems)

    def standing(self, system: Overall, test_set: str) -> Standing | None:
        """A system that is alone on a test set is not called its best."""
        has_rivals = sum(test_set in each.standings for each in self.systems) > 1
        return system.standings.get(test_set) if has_rivals else None


@dataclass(frozen=True)
class Rankings:
    test_sets: list[Ranking]
    across: Across | None  # with two test sets or more


def rankings(store: Store, fields: Sequence[Entrants], mix: Weights) -> Rankings:
    if not fields:
        raise ScorecardError("No stored run fits, so there is nothing to rank.", _NONE_REMEDY)
    return Rankings([ranking(store, each, mix) for each in fields], across(store, fields, mix))


def across(store: Store, fields: Sequence[Entrants], mix: Weights) -> Across | None:
    ranked = [scoring for each in fields for scoring in each.ranked]
    if len({each.test_set for each in ranked}) < 2:
        return None
    ids, names = [each.scoring_id for each in ranked], names_of(ranked)
    result = queries.ACROSS.run(store, scorings=ids, weights=queries.as_mix(mix))
    by_version: dict[tuple[str, str], dict[str, OnTestSet]] = defaultdict(dict)
    for row in result.records(OnTestSet):
        by_version[row["system"], row["version"]][row["test_set"]] = row
    systems = [_overall(rows, names) for rows in by_version.values()]
    metrics = dict(sorted((row["test_set"], row["primary_metric"]) for row in result.rows))
    if len(metrics) < 2:
        return None
    named = {
        row["test_set"]: Metric.of(row["primary_metric"], row["word_unit"]) for row in result.rows
    }
    sentence = _answer(systems, named, is_whole=not any(each.apart for each in fields))
    notes = on_undisclosed(ranked, "ranking") + _notes(fields, metrics, result)
    return Across(sentence, list(metrics), metrics, systems, notes, result, named)


def _overall(rows: dict[str, OnTestSet], names: dict[int, str]) -> Overall:
    first = next(iter(rows.values()))
    return Overall(
        first["system"],
        first["version"],
        first["average"],
        rates={name: row["rate"] for name, row in rows.items()},
        standings={name: row["standing"] for name, row in rows.items()},
        name=names[first["scoring_id"]],
        rows=rows,
    )


def _answer(systems: list[Overall], metrics: dict[str, Metric], *, is_whole: bool) -> str:
    complete = [each for each in systems if each.average is not None]
    every = "both test sets" if len(metrics) == 2 else f"all {len(metrics)} test sets"
    if not complete:
        return f"No system is ranked on {every}, so there is no average. Choose by test set."
    leader = complete[0]
    if unsettled := _unsettled_test_sets(complete):
        return (
            f"No system is put first over {every}, because failed requests reverse the order on "
            f"{some(unsettled, 'test set')}."
        )
    kinds = joined(sorted({metric.name for metric in metrics.values()}, reverse=True))
    figure = f"an average {kinds} of {percent(leader.average)}"
    if len(complete) == 1:
        opening = f"Only {leader.name} is ranked on {every}, with {figure}."
    else:
        first = [each.name for each in complete if each.average == leader.average]
        among = f"the {len(complete)} systems that are ranked on {every}"
        claim = f"over {every}" if is_whole and complete == systems else f"among {among}"
        verb = "comes" if len(first) == 1 else "come"
        opening = f"With {figure}, {some(first, 'system')} {verb} first {claim}."
    if len(systems) == 1:
        return f"{leader.name} has {figure} over {every}. No other system is ranked."
    if behind := [name for name, standing in leader.standings.items() if standing == "behind"]:
        return f"{opening} But {leader.name} is clearly behind on {some(behind, 'test set')}."
    if close := [each.name for each in complete[1:] if "behind" not in each.standings.values()]:
        verb = "is" if len(close) == 1 else "are"
        return (
            f"{opening} But {some(close, 'other system')} {verb} not clearly behind on any either."
        )
    return f"{opening} It is not clearly behind on any."


def _unsettled_test_sets(complete: list[Overall]) -> list[str]:
    """List the test sets where failed requests decide the order of systems that have an average."""
    return [
        name
        for name in complete[0].standings
        if sum(system.standings[name] == "unsettled" for system in complete) > 1
    ]


def _notes(fields: Sequence[Entrants], metrics: dict[str, str], result: QueryResult) -> list[str]:
    notes = [
        f"Not ranked on {each.test_set}, having been measured differently: "
        f"{', '.join(f'{scoring.system} {scoring.version}' for scoring, _ in each.apart)}."
        for each in fields
        if each.apart
    ]
    if weighted := sorted({row["test_set"] for row in result.rows if row["is_weighted"]}):
        notes.append(f"The rates on {some(weighted, 'test set')} use the declared traffic mix.")
    if all(row["average"] is None for row in result.rows):
        return notes
    if left_out := [each.test_set for each in fields if each.test_set not in metrics]:
        notes.append(f"The average leaves out {some(left_out, 'test set')}, with no ranking.")
    notes.append(
        "The average is the plain mean, so each test set counts once, whatever its size. It has "
        "no interval: whether a gap is real is judged on each test set."
    )
    return notes
