"""The systems measured on one test set, side by side per language."""

from collections.abc import Sequence

from typer_app.publish import addresses, listing
from typer_app.publish.page import Page
from typer_app.publish.scorecard_pages import change_tables
from typer_app.publish.source import Part, Source
from typer_app.store.catalog import Scoring
from typer_app.verdicts import comparability, selection, trends
from typer_app.verdicts.compare import compare


def entrants(source: Source, test_set: str) -> list[Scoring]:
    """Each system's latest version, with a custom vocabulary only if it has no raw run."""
    own = [each for each in source.scorings if each.test_set == test_set]
    found = []
    for system in sorted({each.system for each in own}):
        raw = [each for each in own if each.system == system and not each.custom_vocabulary]
        found.append(trends.trend(raw or own, system)[-1].scoring)
    newest = max(found, key=lambda each: (each.date, each.run_id))
    return [selection.scored_like(own, each, newest) for each in found]


def rivals_part(source: Source, scorings: Sequence[Scoring]) -> Part:
    days = source.settings.compare.same_period_days
    totals = {each.scoring_id: source.summaries[each.scoring_id]["total"] for each in scorings}

    def peers(one: Scoring) -> list[Scoring]:
        return [each for each in scorings if not comparability.reasons_against(one, each, days)]

    def standing(one: Scoring) -> tuple[int, float]:
        total = totals[one.scoring_id]
        return -len(peers(one)), total[f"micro_{total['primary_metric'] or 'wer'}"] or 0

    anchor = min(scorings, key=standing)
    shown = peers(anchor)
    comparisons = [
        compare(source.store, anchor, each, days, with_utterances=False)
        for each in scorings
        if each is not anchor
    ]
    rates = listing.rates(source, shown)
    page = Page(
        addresses.of_test_set(anchor.test_set), anchor.test_set, anchor.notice, is_searched=True
    )
    files = page.render(
        source.templates,
        "test_set.html",
        site=source,
        anchor=anchor,
        shown=shown,
        totals=totals,
        charts=[],
        comparisons=[(each, change_tables(each)) for each in comparisons],
        verdicts={
            (each.candidate.scoring_id, row.language): row.verdict
            for each in comparisons
            for row in each.languages
        },
        **rates,
    )
    return Part(files)
