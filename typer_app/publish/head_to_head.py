"""What a ranking's page needs to set any two systems side by side, as `compare` does.

There is a verdict for each pair and language, so they are packed. A row has, by each system's
number, a `cell`: its rate, its interval, and a letter for the verdict against each system in turn.
The letter is kept with the system that has the lower rate. Where a pair's figures are not those of
the two cells, as when a third system skipped some utterances, they are in the row's `pairs`.
"""

import json
from collections import defaultdict

from typer_app.messages import ENGLISH, Locale, message
from typer_app.publish.context import Source
from typer_app.report.ranking import Ranking
from typer_app.report.ranking_labels import language_of
from typer_app.store.queries import rank as queries
from typer_app.store.queries.rank import Duel
from typer_app.verdicts.rank import Contest
from typer_app.wording import NOTHING, interval, percent

LETTERS = {
    "worse": "w",
    "within_floor": "f",
    "within_noise": "n",
    "unsettled": "u",
    "script": "s",  # unsettled too, but not by failed requests
    "not_covered": "c",
}


def as_json(source: Source, ranked: Ranking, locale: Locale = ENGLISH) -> str:
    """Pack the systems' names, and a row for the overall ranking and for each language."""
    ids = [system.scoring_id for system in ranked.overall.systems]
    mix = queries.as_mix(source.settings.weights)
    duels: dict[str | None, list[Duel]] = defaultdict(list)
    for duel in queries.HEAD_TO_HEAD.run(source.store, scorings=ids, weights=mix).records(Duel):
        duels[duel["language"]].append(duel)
    languages = ranked.languages if len(ranked.languages) > 1 else []
    rows = [
        _row(contest, duels[contest.language], ids, locale)
        for contest in [ranked.overall, *languages]
    ]
    names = [ranked.names[scoring_id] for scoring_id in ids]
    return json.dumps({"systems": names, "rows": rows}, ensure_ascii=False, separators=(",", ":"))


def _row(contest: Contest, duels: list[Duel], ids: list[int], locale: Locale) -> dict[str, object]:
    numbers = {scoring_id: number for number, scoring_id in enumerate(ids)}
    # `compare` pools the languages, so a rate on a traffic mix is not one of its figures.
    rated = [] if contest.is_weighted else contest.rated
    rates = {
        system.scoring_id: (
            percent(system.rate).in_locale(locale),
            interval(system.low, system.high).in_locale(locale),
        )
        for system in rated
    }
    cell_rates = [rates.get(scoring_id, (NOTHING, "")) for scoring_id in ids]
    letters = [[" "] * len(ids) for _ in ids]
    pairs = {}
    for duel in duels:
        lower, higher = numbers[duel["scoring_id"]], numbers[duel["rival_id"]]
        letters[lower][higher] = LETTERS["script" if duel["script_difference"] else duel["verdict"]]
        figures = _figures(duel, locale)
        if figures != [cell_rates[lower][0], cell_rates[higher][0]]:
            pairs[f"{lower} {higher}"] = figures
    name = language_of(contest) if contest.language else message("Overall")
    return {
        "name": name.in_locale(locale),
        "metric": contest.named_metric.label,
        "cells": [
            [*rate, "".join(verdicts).rstrip()]
            for rate, verdicts in zip(cell_rates, letters, strict=True)
        ],
        "pairs": pairs,
    }


def _figures(duel: Duel, locale: Locale) -> list[str]:
    """Write the two rates, then those on what both transcribed if they reverse the order."""
    rates = [duel["rate"], duel["rival_rate"]]
    if duel["verdict"] == "unsettled" and not duel["script_difference"]:
        rates += [duel["rate_where_transcribed"], duel["rival_rate_where_transcribed"]]
    return [percent(rate).in_locale(locale) for rate in rates]
