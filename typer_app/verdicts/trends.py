"""A system over its versions, and one version over time."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.settings import CompareSettings
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries.compare import Difference
from typer_app.verdicts import selection
from typer_app.verdicts.comparability import differing
from typer_app.verdicts.compare import Comparison, compare
from typer_app.verdicts.overtaken import current
from typer_app.wording import joined, percent


@dataclass(frozen=True)
class TrendPoint:
    scoring: Scoring
    break_before: str | None  # why the line must not join it to the point before
    is_in_use: bool = False
    skipped_before: int = 0  # versions that are left out between it and the point before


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
        for each in current([run for run in scorings if run.system == system])
        if each.is_primary and test_set in (None, each.test_set)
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


def recent(points: Sequence[TrendPoint], most: int, shipped: Scoring | None) -> list[TrendPoint]:
    """Keep the latest versions, and the version in use however old it is.

    That version is shown by `shipped`, the run that candidates are set against.
    """
    kept: list[TrendPoint] = []
    skipped = 0
    for at, point in enumerate(points):
        scoring = point.scoring
        is_in_use = shipped is not None and scoring.run == shipped.run
        if at < len(points) - most and not is_in_use:
            skipped += 1
            continue
        if shipped and is_in_use and point != points[-1] and shipped.sample == scoring.sample:
            scoring = shipped
        change = _change(kept[-1].scoring, scoring) if kept else None
        kept.append(TrendPoint(scoring, change, is_in_use, skipped if kept else 0))
        skipped = 0
    return kept


def _change(before: Scoring, after: Scoring) -> str | None:
    changed = differing(before, after)
    return f"{joined(changed)} changed" if changed else None


def _has_moved(row: Difference) -> bool:
    """Tell whether a rate changed. A language that was run on neither date did not."""
    is_never_run = row.baseline is None and row.candidate is None
    return row.verdict != "within_noise" and not is_never_run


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
    result = compare(store, same[-1], scoring, CompareSettings(), with_utterances=False)
    if not result.comparable:
        return None
    # The floor is beside the point here: a fixed version should not move at all.
    rows = result.languages if len(result.languages) > 1 else []
    moved = [row for row in (result.overall, *rows) if _has_moved(row)]
    shown = [
        f"{row.named_metric.mark(row.label)} went from {percent(row.baseline)} to "
        f"{percent(row.candidate)}"
        if row.difference is not None
        else f"{row.label} has output on only one of the two dates"
        for row in moved or [result.overall]
    ]
    finding = "It has drifted" if moved else "No drift was found"
    opening = f"This version was also measured on {same[-1].date}."
    ending = "" if moved else ", which is within noise"
    also = f" This also differed: {'; '.join(result.confounders)}." * bool(result.confounders)
    return Drift(result, bool(moved), f"{opening} {finding}: {joined(shown)}{ending}.{also}")
