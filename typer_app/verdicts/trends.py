"""A system over its versions, and one version over time."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.verdicts import selection
from typer_app.verdicts.comparability import differing
from typer_app.verdicts.compare import Comparison, compare
from typer_app.wording import joined, percent


@dataclass(frozen=True)
class TrendPoint:
    scoring: Scoring
    break_before: str | None  # why the line must not join it to the point before


@dataclass(frozen=True)
class Drift:
    comparison: Comparison
    drifted: bool
    sentence: str


def trend(
    scorings: Sequence[Scoring], system: str, test_set: str | None = None
) -> list[TrendPoint]:
    """One run per version, oldest first: raw and forced if there is one, else the nearest."""
    own = [
        each
        for each in scorings
        if each.is_primary and each.system == system and test_set in (None, each.test_set)
    ]
    arrivals = {each.run_id: each.arrival for each in reversed(scorings)}
    order = selection.versions(own, system)

    def leading(each: Scoring) -> tuple[object, ...]:
        is_raw, is_forced = each.custom_vocabulary is None, each.language_mode == "forced"
        before = order[: order.index(each.version)][-1:]
        has_past = any(s.version in before and s.test_set == each.test_set for s in own)
        return is_raw, is_forced, each.date, has_past, arrivals[each.run_id]

    chosen: list[Scoring] = []
    for version in reversed(order):
        runs = [each for each in own if each.version == version]
        runs = selection.most_like(runs, chosen[0]) if chosen else runs
        chosen.insert(0, max(runs, key=leading))
    return [
        TrendPoint(after, _change(before, after) if before else None)
        for before, after in zip([None, *chosen], chosen, strict=False)
    ]


def _change(before: Scoring, after: Scoring) -> str | None:
    changed = differing(before, after)
    return f"{joined(changed)} changed" if changed else None


def drift(store: Store, scorings: Sequence[Scoring], scoring: Scoring) -> Drift | None:
    """Against the last time that the same version was measured in the same way."""
    earlier = [
        selection.scored_like(scorings, each, scoring)
        for each in scorings
        if each.is_primary and each.run == scoring.run and each.date < scoring.date
    ]
    same = [each for each in earlier if not differing(each, scoring)]
    if not same:
        return None
    result = compare(store, same[-1], scoring, same_period_days=0, with_utterances=False)
    if not result.comparable:
        return None
    # The floor is beside the point here: a fixed version should not move at all.
    rows = result.languages if len(result.languages) > 1 else []
    moved = [row for row in (result.overall, *rows) if row.verdict != "within_noise"]
    shown = [
        f"{row.label}{' (CER)' * (row.metric == 'cer')} went from {percent(row.baseline)} to "
        f"{percent(row.candidate)}"
        for row in moved or [result.overall]
    ]
    finding = "It has drifted" if moved else "No drift was found"
    opening = f"This version was also measured on {same[-1].date}."
    ending = "" if moved else ", which is within noise"
    also = f" This also differed: {'; '.join(result.confounders)}." * bool(result.confounders)
    return Drift(result, bool(moved), f"{opening} {finding}: {joined(shown)}{ending}.{also}")
