"""What a reader should know beside a decision of the gate. None of it changes the outcome."""

import datetime
from collections.abc import Iterator, Sequence

from typer_app.errors import ScorecardError
from typer_app.settings import Rule
from typer_app.store import Store, decisions
from typer_app.store.catalog import Scoring
from typer_app.store.queries.gate import Slice
from typer_app.verdicts import selection
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_baseline import Baseline
from typer_app.verdicts.gate_rules import narrowed
from typer_app.verdicts.note import Note
from typer_app.verdicts.selection import Selector


def about_dates(
    scorings: Sequence[Scoring], selector: Selector, candidate: Scoring
) -> Iterator[Note]:
    """Note where the run with the latest date, which is the one judged, was not ingested last.

    A mistyped date can make it the wrong run, so one in the future is refused.
    """
    last = max(selection.matching(scorings, selector), key=lambda run: run.run_id)
    if last.date < candidate.date:
        if candidate.date > datetime.date.today():
            raise ScorecardError(
                f"{candidate.run} has a run dated {candidate.date}, which is in the future, and it "
                f"would be judged in place of the run of {last.date} that was ingested after it.",
                f"Name the one that you mean with --date {last.date}, or delete the other: "
                f"scorecard remove {selection.arguments(candidate)}",
            )
        yield Note("later_ingest", {"date": str(candidate.date), "other_date": str(last.date)})
    yield from _about_future(candidate)


def about_revision(store: Store, candidate: Scoring) -> Iterator[Note]:
    """Note that the candidate is not on its test set's latest revision."""
    latest = decisions.latest_revisions(store)[candidate.test_set]
    if candidate.revision < latest:
        values = {"test_set": candidate.test_set, "revision": candidate.revision}
        yield Note("outdated", values | {"latest_revision": latest})


def about_baseline(
    history: Baselines, candidate: Scoring, baseline: Baseline, *, is_named: bool
) -> Iterator[Note]:
    """Note where the baseline may not be the run that the reader expects."""
    if not (run := baseline.usable):
        if baseline.scoring and not is_named:
            yield from _about_later_run(history, candidate, baseline.scoring)
        return
    yield from _about_future(run)
    if baseline.passed_over:
        yield Note("passed_over", {"run": run.run, "runs": baseline.passed_over})
    in_use = history.standings.in_use(candidate.system)
    if is_named and in_use and in_use.run not in (run.run, candidate.run):
        yield Note("not_in_use", {"run": run.run, "shipped": in_use.run})
    shipped = {shipment.run for shipment in history.standings.shipments(run.system)}
    if run.run not in shipped and history.standings.has_failed(run):
        yield Note("failed_baseline", {"run": run.run})
    if not is_named:
        yield from _about_later_run(history, candidate, run)


def _about_later_run(history: Baselines, candidate: Scoring, run: Scoring) -> Iterator[Note]:
    """Note that the version in use was measured again, which counts only once it is shipped."""
    in_use = history.standings.in_use(candidate.system)
    if not in_use or in_use.run != run.run or run.run == candidate.run:
        return
    latest = selection.run_like(history.scorings, run.version, candidate)
    if latest and latest.date > max(run.date, in_use.measured_on):
        dates = {"date": str(run.date), "other_date": str(latest.date)}
        yield Note("measured_since_shipped", {"run": run.run} | dates)


def about_missing_transcripts(candidate: Scoring, baseline: Scoring | None) -> Iterator[Note]:
    """Note the missing transcripts and the failed requests of both runs."""
    for run in filter(None, (candidate, baseline)):
        if run.missing:
            code = "missing_skipped" if run.skips_missing else "missing_deleted"
            yield Note(code, {"run": run.run, "utterances": run.missing})
        if run.failed:
            yield Note("failed_requests", {"run": run.run, "utterances": run.failed})


def about_rules(sample: Slice, rules: Sequence[Rule], uncovered: list[str]) -> Iterator[Note]:
    """Note the attributes that the run relabels, and the languages that no rule protects."""
    parts = [narrowed(sample, rule) for rule in rules]
    by_attribute = {part.dimension: part for part in parts if part.dimension}
    for attribute, part in by_attribute.items():
        if part.is_relabelled():
            yield Note("relabelled", {"attribute": attribute})
    if uncovered:
        yield Note("uncovered", {"languages": uncovered})


def _about_future(run: Scoring) -> Iterator[Note]:
    if run.date > datetime.date.today():
        yield Note("future_date", {"run": run.run, "date": str(run.date)})
