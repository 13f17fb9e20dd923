"""The `rank` command."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from typer_app import wording
from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.document import Blocks, Grid
from typer_app.cli.options import Text, Texts, argument, option
from typer_app.report.section import Bullets, Heading, Paragraph

if TYPE_CHECKING:
    from typer_app.report.ranking import Ranking
    from typer_app.report.ranking_across import Across, Overall, Rankings
    from typer_app.verdicts.rank import Contest, RankedSystem

_ORDER = ("best", "unsettled", "tied", "within_floor", "behind", "not_covered")
_MEANINGS = {
    "tied": "Tied means that the gap to the best may be chance, allowing for the number of systems "
    "and languages.",
    "within_floor": "Within the human floor means that the gap is real, but less than human "
    "transcribers disagree.",
}


def rank(
    context: typer.Context,
    runs: Annotated[
        Texts, argument("[RUN]...", "SYSTEM@VERSION or SYSTEM. Default: each system's latest.")
    ] = None,
    test_set: Annotated[Texts, option("NAME", "Rank on this test set. Default: all.")] = None,
    normalizer: o.UnderNormalizer = None,
    language_mode: Annotated[Text, option("forced|detected", "Only runs in this mode.")] = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Which system is best, overall and in each language, and which are tied with it?

    \b
    scorecard rank
    scorecard rank whisper@small whisper@medium whisper@large --test-set calls
    """
    with console.opened(context) as workspace:
        result = workspace.rank(
            runs or (), test_set=test_set or (), normalizer=normalizer, language_mode=language_mode
        )
    console.report(result, _blocks(result), as_json, markdown)


def _blocks(result: Rankings) -> Blocks:
    if result.across:
        yield from _across(result.across)
    for each in result.test_sets:
        yield from _on_test_set(each)


def _on_test_set(ranking: Ranking) -> Blocks:
    yield Heading(f"Systems on {ranking.test_set}")
    yield Paragraph(ranking.notice, tone="notice")
    yield Paragraph(ranking.sentence, tone="lead")
    yield from (Paragraph(alert, tone="alert") for alert in ranking.alerts)
    yield ranking.unranked_table
    yield Bullets([remedy for each in ranking.unranked for remedy in each.remedies])
    yield Bullets(ranking.notes)
    yield ranking.overall_table
    if len(ranking.languages) > 1:
        yield Heading("By language")
        yield from _by_language(ranking.languages)
    yield ranking.concern_section
    yield ranking.trade_off_section
    yield Paragraph(ranking.method, tone="aside")


def _by_language(languages: list[Contest]) -> Iterator[Grid | Paragraph]:
    headings = [f"{contest.language_name}, {contest.label}" for contest in languages]
    if len(languages[0].systems) == 1:
        rates = [wording.percent(contest.systems[0].rate) for contest in languages]
        yield Grid(["Language", "Rate"], list(map(list, zip(headings, rates, strict=True))), "lr")
        return
    rows = []
    for heading, contest in zip(headings, languages, strict=True):
        for label, places in groupby(
            sorted(contest.systems, key=_order), lambda place: place.label
        ):
            rows.append([heading, label, ", ".join(map(_with_rate, places))])
            heading = ""
    yield Grid(["Language", "Standing", "Systems"], rows, "lll")
    shown = {place.kind for contest in languages for place in contest.systems}
    yield Paragraph(" ".join(_MEANINGS[kind] for kind in _MEANINGS if kind in shown), tone="aside")


def _order(place: RankedSystem) -> int:
    return _ORDER.index(place.kind)


def _with_rate(place: RankedSystem) -> str:
    return place.name if place.rate is None else f"{place.name} {wording.percent(place.rate)}"


def _across(across: Across) -> Blocks:
    from typer_app.verdicts.rank import standing_label

    def cell(system: Overall, test_set: str) -> str:
        rate = wording.percent(system.rates.get(test_set))
        if not (standing := across.standing(system, test_set)):
            return rate
        label = standing_label(standing, system.rows[test_set]["verdict"])
        return label if standing == "not_covered" else f"{rate} {label}"

    headers = [f"{name}, {across.named_metrics[name].label}" for name in across.test_sets]
    rows = [
        [each.name]
        + [wording.percent(each.average)] * across.has_average
        + [cell(each, name) for name in across.test_sets]
        for each in across.systems
    ]
    leading = ["System"] + ["Average"] * across.has_average
    yield Heading("Across test sets")
    yield Paragraph(across.sentence, tone="lead")
    yield Grid(leading + headers, rows, "lr"[: len(leading)] + "l" * len(headers))
    yield Bullets(across.notes)
