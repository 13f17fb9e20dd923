"""The systems on several test sets side by side, with their plain average."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.comparability import on_undisclosed
from typer_app.report.ranking_labels import some_rivals, some_systems, some_test_sets
from typer_app.report.weights import Weights
from typer_app.store import Store
from typer_app.store.queries import rank as queries
from typer_app.store.query import QueryResult
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Kind, kind_of, names_of
from typer_app.verdicts.rank_across import RankedVersion, ranked_versions, unsettled_test_sets
from typer_app.verdicts.runaways import TiedByRunaways
from typer_app.wording import Metric, joined, percent, with_commas


@dataclass(frozen=True)
class Across:
    """The table of systems by test sets, with its answer and its notes."""

    sentence: Text
    test_sets: list[str]
    metrics: dict[str, str]  # by test set
    systems: list[RankedVersion]  # the lowest average first
    notes: list[str]
    result: QueryResult
    named_metrics: dict[str, Metric]  # by test set

    @property
    def is_contest(self) -> bool:
        """Tell whether two systems or more have an average."""
        return sum(system.average is not None for system in self.systems) > 1

    @property
    def has_average(self) -> bool:
        return any(system.average is not None for system in self.systems)

    def standing(self, system: RankedVersion, test_set: str) -> Kind | None:
        """Give a system's standing on a test set. One that is alone there is not called best."""
        has_rivals = sum(test_set in other.rows for other in self.systems) > 1
        return system.rows[test_set]["kind"] if has_rivals and test_set in system.rows else None


def across(store: Store, by_test_set: Sequence[Entrants], mix: Weights) -> Across | None:
    """Set the ranked systems side by side, if two test sets or more have a ranking."""
    ranked = [scoring for entrants in by_test_set for scoring in entrants.ranked]
    if len({scoring.test_set for scoring in ranked}) < 2:
        return None
    ids = [scoring.scoring_id for scoring in ranked]
    result = queries.ACROSS.run(store, scorings=ids, weights=queries.as_mix(mix))
    metrics = dict(sorted((row["test_set"], row["primary_metric"]) for row in result.rows))
    if len(metrics) < 2:
        return None
    named_metrics = {
        row["test_set"]: Metric.of(row["primary_metric"], row["word_unit"]) for row in result.rows
    }
    runaways = TiedByRunaways(store, ids, queries.as_mix(mix))
    for test_set in metrics:
        rows = [row for row in result.rows if row["test_set"] == test_set]
        calm = runaways.among(rows)
        for row in rows:
            row["kind"] = kind_of(
                row["standing"], row["verdict"], runs_away=row["scoring_id"] in calm
            )
    systems = ranked_versions(result.rows, names_of(ranked))
    are_some_apart = any(entrants.apart for entrants in by_test_set)
    return Across(
        sentence=_answer(systems, named_metrics, are_some_apart=are_some_apart),
        test_sets=list(metrics),
        metrics=metrics,
        systems=systems,
        notes=[*on_undisclosed(ranked, "ranking"), *_notes(by_test_set, result)],
        result=result,
        named_metrics=named_metrics,
    )


def _answer(
    systems: list[RankedVersion], metrics: dict[str, Metric], *, are_some_apart: bool
) -> Text:
    """Say who has the lowest average, and then whatever speaks against choosing it."""
    test_sets = _all_test_sets(len(metrics))
    averaged = [system for system in systems if system.average is not None]
    if not averaged:
        return message(
            "No system is ranked on {test_sets}, so there is no average. Choose by test set.",
            test_sets=test_sets,
        )
    if unsettled := unsettled_test_sets(averaged):
        return message(
            "No system is put first over {test_sets}, because the order is unsettled on "
            "{unsettled}.",
            test_sets=test_sets,
            unsettled=some_test_sets(unsettled),
        )
    leaders = [system.name for system in averaged if system.average == averaged[0].average]
    by_label = {metric.label: metric.name for metric in metrics.values()}
    values = {
        "systems": some_systems(leaders),
        "test_sets": test_sets,
        "metric": joined([by_label[label] for label in sorted(by_label, reverse=True)]),
        "average": percent(averaged[0].average),
    }
    if len(systems) == 1:
        return message(
            "{systems} has an average {metric} of {average} over {test_sets}. No other system is "
            "ranked.",
            **values,
        )
    if len(averaged) == 1:
        lead = message(
            "Only {systems} is ranked on {test_sets}, with an average {metric} of {average}.",
            **values,
        )
    elif are_some_apart or len(averaged) < len(systems):
        lead = plural(
            "With an average {metric} of {average}, {systems} comes first among the {averaged} "
            "systems that are ranked on {test_sets}.",
            "With an average {metric} of {average}, {systems} come first among the {averaged} "
            "systems that are ranked on {test_sets}.",
            len(leaders),
            averaged=len(averaged),
            **values,
        )
    else:
        lead = plural(
            "With an average {metric} of {average}, {systems} comes first over {test_sets}.",
            "With an average {metric} of {average}, {systems} come first over {test_sets}.",
            len(leaders),
            **values,
        )
    return sentences(lead, _on_each_test_set(averaged))


def _all_test_sets(count: int) -> Text:
    if count == 2:
        return message("both test sets")
    return plural("all {count} test set", "all {count} test sets", count)


def _on_each_test_set(averaged: list[RankedVersion]) -> Text:
    """Say whether the lowest average is borne out on the single test sets."""
    leader, *rivals = averaged
    if leader.behind_on:
        return message(
            "But {system} is clearly behind on {test_sets}.",
            system=leader.name,
            test_sets=some_test_sets(leader.behind_on),
        )
    if close := [rival.name for rival in rivals if not rival.behind_on]:
        return plural(
            "But {systems} is not clearly behind on any either.",
            "But {systems} are not clearly behind on any either.",
            len(close),
            systems=some_rivals(close),
        )
    return message("It is not clearly behind on any.")


def _notes(by_test_set: Sequence[Entrants], result: QueryResult) -> list[Text]:
    notes = [_on_those_apart(entrants) for entrants in by_test_set if entrants.apart]
    if weighted := sorted({row["test_set"] for row in result.rows if row["is_weighted"]}):
        notes.append(
            message(
                "The rates on {test_sets} use the declared traffic mix.",
                test_sets=some_test_sets(weighted),
            )
        )
    if all(row["average"] is None for row in result.rows):
        return notes
    shown = {row["test_set"] for row in result.rows}
    if left_out := [
        entrants.test_set for entrants in by_test_set if entrants.test_set not in shown
    ]:
        notes.append(
            message(
                "The average leaves out {test_sets}, with no ranking.",
                test_sets=some_test_sets(left_out),
            )
        )
    notes.append(
        message(
            "The average is the plain mean, so each test set counts once, whatever its size. It "
            "has no interval: whether a gap is real is judged on each test set."
        )
    )
    return notes


def _on_those_apart(entrants: Entrants) -> Text:
    names = [f"{scoring.system} {scoring.version}" for scoring, _ in entrants.apart]
    return message(
        "Not ranked on {test_set}, having been measured differently: {systems}.",
        test_set=entrants.test_set,
        systems=with_commas(names),
    )
