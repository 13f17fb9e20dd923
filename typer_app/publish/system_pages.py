"""A system's page, with its trend over the versions, and its badge."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from typer_app.publish import addresses, charts, latest, listing
from typer_app.publish.cache import Cache
from typer_app.publish.charts import PlottedRate
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.publish.templating import rendered
from typer_app.report import chart_labels
from typer_app.report.labels import language_and_metric
from typer_app.report.languages import NO_OUTPUT
from typer_app.report.trends import break_label, on_change
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.verdicts.compare import compare
from typer_app.verdicts.overtaken import current
from typer_app.verdicts.trends import TrendPoint, recent, step_verdicts, trend

_IN_TREND = 30


def part(source: Source, cache: Cache, system: str) -> CachedPages:
    """Make a system's page. Its comparisons are cached apart, so each is made only once."""
    scorings = [scoring for scoring in source.scorings if scoring.system == system]
    checks = [check for check in source.spot_checks if check.system == system]
    lead = _lead(source, cache, scorings)
    lines = _lines(scorings, system)
    changes = [_changes(source, cache, shown(source, points, _IN_TREND), lead) for points in lines]

    def make() -> CachedPages:
        address = addresses.of_system(system)
        files = Page(address, system, is_searched=True).render(
            source,
            "system.html",
            latest=lead,
            trends=[
                _trend(source, points, change)
                for points, change in zip(lines, changes, strict=True)
            ],
            **listing.lists(source, current(scorings), checks),
        )
        badge = rendered(source.templates, "badge.svg", run=lead, check=checks and checks[-1])
        return CachedPages(files | {f"{address}/badge.svg": badge})

    return cache.part(make, scorings, checks, lead, listing.state(source, scorings), "system")


def shown(source: Source, points: Sequence[TrendPoint], most: int) -> list[TrendPoint]:
    """Keep the latest versions, and the version in use."""
    return recent(points, most, source.baselines.in_use(points[-1].scoring))


def _lead(source: Source, cache: Cache, scorings: list[Scoring]) -> Values | None:
    """Choose the run that a system's page opens with, and add the gate's word on its version."""
    if not scorings:
        return None
    leading = trend(scorings, scorings[0].system)[-1].scoring
    ruling = source.gate_statuses.of_version(leading)
    return latest.summary(source, cache, leading) | {"standing": ruling, "gate": ruling.outcome}


def _lines(scorings: list[Scoring], system: str) -> list[list[TrendPoint]]:
    """Choose the trends to show: the main one, and each test set's if it has other runs."""
    main = trend(scorings, system)
    lines = [main] if main else []
    in_main = [point.scoring for point in main]
    for test_set in sorted({scoring.test_set for scoring in scorings}):
        points = trend(scorings, system, test_set)
        has_new_runs = any(point.scoring not in in_main for point in points)
        if has_new_runs and len(points) > 1:
            lines.append(points)
    if any(len(points) == len(main) for points in lines[1:]) and _changes_test_set(main):
        del lines[0]  # one test set has every version
    return lines


def _changes_test_set(points: Sequence[TrendPoint]) -> bool:
    return len({point.scoring.test_set for point in points}) > 1


def _changes(
    source: Source, cache: Cache, points: Sequence[TrendPoint], lead: Values | None
) -> Values:
    """Judge each step of a trend. Word the last step, and the whole way since the last break."""

    def judged(make: Callable[..., CachedPages], *pair: Scoring) -> Values:
        return cache.part(partial(make, source, *pair), pair, make.__name__).summary

    steps = [judged(_step, before.scoring, after.scoring) for before, after in pairwise(points)]
    start = max((at for at, point in enumerate(points) if point.break_before), default=0)
    *earlier, newest = [point.scoring for point in points[start:]]
    baselines = {scoring.scoring_id: scoring for scoring in (*earlier[-1:], *earlier[:1])}
    if lead and lead["change"] and lead["scoring_id"] == newest.scoring_id:
        baselines.pop(lead["baseline_id"], None)  # the page opens with that comparison
    told = [judged(_sentence, baseline, newest)["sentence"] for baseline in baselines.values()]
    return {"steps": [{}, *steps], "sentences": told}


def _step(source: Source, before: Scoring, after: Scoring) -> CachedPages:
    return CachedPages(summary=step_verdicts(source.store, before, after, source.settings.compare))


def _sentence(source: Source, before: Scoring, after: Scoring) -> CachedPages:
    compared = compare(source.store, before, after, source.settings.compare, with_utterances=False)
    return CachedPages(summary={"sentence": on_change(compared)})


def _trend(source: Source, every: Sequence[TrendPoint], changes: Values) -> Values:
    points, steps = shown(source, every, _IN_TREND), changes["steps"]
    scorings = [point.scoring for point in points]
    rates = listing.rates(source, scorings)
    lines: dict[str, list[PlottedRate]] = {}
    metric = _pooled_metric(source, points)["label"]
    if len(points) > 1:
        lines[chart_labels.pooled_trend(metric)] = _marked(
            average(source, points, "micro"), steps, "micro"
        )
    if len(points) > 1 and len(rates["languages"]) > 1:
        lines[chart_labels.average_trend(metric)] = _marked(
            average(source, points, "macro"), steps, "macro"
        )
        for tag, language in list(rates["languages"].items())[: charts.MOST_ROWS]:
            rows = [rates["grid"][scoring.scoring_id].get(tag, {}) for scoring in scorings]
            lines[language_and_metric(language)] = _marked(
                _estimates(points, rows, language["primary_metric"]), steps, tag
            )
    return (
        rates
        | changes
        | {
            "versions": len(every),
            "points": points,
            "test_sets": list(dict.fromkeys(scoring.test_set for scoring in scorings)),
            "charts": {
                title: charts.trend(title, line, source.locale) for title, line in lines.items()
            },
        }
    )


def _marked(line: list[PlottedRate], steps: list[Values], row: str) -> list[PlottedRate]:
    """Give each point the verdict on the step that leads to it, in one row of the comparison."""
    return [replace(rate, verdict=step.get(row)) for rate, step in zip(line, steps, strict=True)]


def average(source: Source, points: Sequence[TrendPoint], kind: str) -> list[PlottedRate]:
    """Give each version's `micro` or `macro` rate."""
    totals = [source.summaries[point.scoring.scoring_id]["total"] for point in points]
    return _estimates(points, totals, f"{kind}_{_pooled_metric(source, points)['column']}")


def _pooled_metric(source: Source, points: Sequence[TrendPoint]) -> Values:
    """Take the latest version's metric for the whole line."""
    return dict(source.summaries[points[-1].scoring.scoring_id]["total"]["metric"])


def _estimates(points: Sequence[TrendPoint], rows: Sequence[Row], column: str) -> list[PlottedRate]:
    estimates = []
    for point, row in zip(points, rows, strict=True):
        why_no_rate = row.get("lack") or ("" if row.get("has_output", True) else NO_OUTPUT)
        figures = {} if why_no_rate else row
        estimate = PlottedRate(
            point.scoring.version,
            figures.get(column),
            figures.get(f"{column}_low"),
            figures.get(f"{column}_high"),
            floor=row.get("floor") if row.get("primary_metric") == column else None,
            text=why_no_rate,
            break_before=break_label(point),
            is_in_use=point.is_in_use,
            follows_gap=point.skipped_before > 0,
        )
        estimates.append(estimate)
    return estimates
