"""A system over its versions, and one version over time."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.settings import CompareSettings
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries.compare import Difference, Verdict, as_differences, differences
from typer_app.verdicts import selection
from typer_app.verdicts.comparability import Aspect, differing, reasons_against
from typer_app.verdicts.compare import Comparison, compare
from typer_app.verdicts.overtaken import current


@dataclass(frozen=True)
class TrendPoint:
    """The run that stands for one version in a system's trend."""

    scoring: Scoring
    break_before: list[Aspect]  # what changed, so that no line may join it to the point before
    is_in_use: bool = False
    skipped_before: int = 0  # versions that are left out between it and the point before


@dataclass(frozen=True)
class Drift:
    """A version set against its own last measurement."""

    comparison: Comparison
    moved: list[Difference]  # the overall row and the languages, where they changed beyond noise

    @property
    def drifted(self) -> bool:
        return bool(self.moved)


def trend(
    scorings: Sequence[Scoring], system: str, test_set: str | None = None
) -> list[TrendPoint]:
    """Choose one run for each version, oldest first.

    The latest version's run is raw and forced if it has such a one. Each earlier version's is the
    one measured most like the next.
    """
    runs = [
        run
        for run in current([scoring for scoring in scorings if scoring.system == system])
        if run.is_primary and test_set in (None, run.test_set)
    ]
    first_arrivals = {scoring.run_id: scoring.arrival for scoring in reversed(scorings)}
    versions = selection.versions(runs, system)
    version_before = dict(zip(versions[1:], versions, strict=False))
    measured = {(run.version, run.test_set) for run in runs}

    def suitability(run: Scoring) -> tuple[object, ...]:
        is_raw, is_forced = run.custom_vocabulary is None, run.language_mode == "forced"
        has_past = (version_before.get(run.version), run.test_set) in measured
        return is_raw, is_forced, run.date, has_past, first_arrivals[run.run_id]

    chosen: list[Scoring] = []
    for version in reversed(versions):
        of_version = [run for run in runs if run.version == version]
        if chosen:
            of_version = selection.most_like(of_version, chosen[0])
        chosen.insert(0, max(of_version, key=suitability))
    return [
        TrendPoint(run, differing(previous, run) if previous else [])
        for previous, run in zip([None, *chosen], chosen, strict=False)
    ]


def recent(points: Sequence[TrendPoint], most: int, shipped: Scoring | None) -> list[TrendPoint]:
    """Keep the latest versions, and the version in use however old it is.

    That version is shown by `shipped`, the run that candidates are set against.
    """
    kept: list[TrendPoint] = []
    skipped = 0
    for index, point in enumerate(points):
        scoring = point.scoring
        is_in_use = shipped is not None and scoring.run == shipped.run
        if index < len(points) - most and not is_in_use:
            skipped += 1
            continue
        if shipped and is_in_use and point != points[-1] and shipped.sample == scoring.sample:
            scoring = shipped
        changed = differing(kept[-1].scoring, scoring) if kept else []
        kept.append(TrendPoint(scoring, changed, is_in_use, skipped if kept else 0))
        skipped = 0
    return kept


def step_verdicts(
    store: Store, before: Scoring, after: Scoring, settings: CompareSettings
) -> dict[str, Verdict]:
    """Give the verdicts of `compare` on one step, by language, and for `micro` and `macro`."""
    if reasons_against(before, after, settings):
        return {}
    rows = as_differences(differences(store, before.scoring_id, after.scoring_id))
    return {str(row.language or row.scope): row.verdict for row in rows}


def drift(store: Store, scorings: Sequence[Scoring], scoring: Scoring) -> Drift | None:
    """Compare a run with the last time that its version was measured in the same way, if any."""
    earlier = [
        selection.scored_like(scorings, run, scoring)
        for run in scorings
        if run.is_primary and run.run == scoring.run and run.date < scoring.date
    ]
    alike = [run for run in earlier if not differing(run, scoring)]
    if not alike:
        return None
    comparison = compare(store, alike[-1], scoring, CompareSettings(), with_utterances=False)
    if not comparison.comparable:
        return None
    rows = [comparison.overall, *comparison.separate_languages]
    return Drift(comparison, [row for row in rows if _has_moved(row)])


def _has_moved(row: Difference) -> bool:
    """Tell whether a rate changed. A language that was run on neither date did not.

    The human floor is beside the point here: a fixed version should not move at all.
    """
    is_never_run = row.baseline is None and row.candidate is None
    return row.verdict != "within_noise" and not is_never_run
