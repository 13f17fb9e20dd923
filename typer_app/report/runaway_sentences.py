"""Explain the verdicts that a few runaways set at odds with the figures beside them."""

from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.labels import row_label
from typer_app.report.ranking_labels import MOST_NAMED, language_of, some_languages, some_systems
from typer_app.report.unit_names import UNIT_PLURALS
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.rank import Contest, RankedSystem
from typer_app.wording import percent


def on_overall(overall: Difference) -> Text | None:
    """Say why the overall verdict is clearer than its interval, or less clear than its gap."""
    if overall.rests_on_runaways:
        opening = message("Runaways make most of that gap, and they are too few to settle it.")
        return sentences(opening, _without_runaways(overall))
    if not overall.is_size_uncertain:
        return None
    if overall.runaways:
        opening = message("The direction is clear, but runaways make the size uncertain.")
        return sentences(opening, _without_runaways(overall))
    return message(
        "The direction is clear, but the size is uncertain: a few {units} moved much further than "
        "the rest.",
        units=UNIT_PLURALS[overall.interval_unit or "speaker"],
    )


def on_languages(comparison: Comparison) -> Text | None:
    """Say the same of each language of a comparison."""
    return sentences(*map(_on_language, comparison.separate_languages)) or None


def _on_language(row: Difference) -> Text | None:
    language = row_label(vars(row))
    if row.rests_on_runaways:
        opening = message(
            "In {language}, the {metric} is {after} against {before}, but runaways make most of "
            "that gap, and they are too few to settle it.",
            language=language,
            metric=row.named_metric.name,
            before=percent(row.baseline),
            after=percent(row.candidate),
        )
        return sentences(opening, _without_runaways(row))
    if not row.is_size_uncertain:
        return None
    if row.runaways:
        opening = message(
            "In {language}, the direction is clear, but runaways make the size uncertain.",
            language=language,
        )
        return sentences(opening, _without_runaways(row))
    return message(
        "In {language}, the direction is clear, but the size is uncertain: a few {units} moved "
        "much further than the rest.",
        language=language,
        units=UNIT_PLURALS[row.interval_unit or "speaker"],
    )


def _without_runaways(row: Difference) -> Text:
    return plural(
        "Without the {count} utterance with a loop or an added passage, the {metric} is {after} "
        "against {before}.",
        "Without the {count} utterances with a loop or an added passage, the {metric} is {after} "
        "against {before}.",
        row.runaways or 0,
        metric=row.named_metric.name,
        before=percent(row.baseline_without_runaways),
        after=percent(row.candidate_without_runaways),
    )


def on_ranking(languages: Sequence[Contest]) -> list[Text]:
    """Explain the wide gaps in single languages that are not called behind."""
    if len(languages) < 2:  # the overall ranking has said it
        return []
    found = [(contest, system) for contest in languages for system in contest.running_away]
    if len(found) <= MOST_NAMED:
        return [
            message("{name}: {value}", name=language_of(contest), value=_on_rival(contest, system))
            for contest, system in found
        ]
    return [
        message(
            "In {languages}, a few utterances with a loop or an added passage make most of the gap "
            "to {systems}. They are too few to settle it.",
            languages=some_languages([contest for contest in languages if contest.running_away]),
            systems=some_systems(list(dict.fromkeys(system.name for _, system in found))),
        )
    ]


def _on_rival(contest: Contest, system: RankedSystem) -> Text | None:
    """Give a system's rate with and without the runaways that make most of its gap."""
    if not (calm := system.without_runaways):
        return None
    return plural(
        "{system} has {rate} against {leader_rate}, but {count} utterance with a loop or an added "
        "passage makes most of that gap, and is too little to settle it. Without it, the rates are "
        "{calm_rate} and {calm_leader_rate}.",
        "{system} has {rate} against {leader_rate}, but {count} utterances with a loop or an added "
        "passage make most of that gap, and are too few to settle it. Without them, the rates are "
        "{calm_rate} and {calm_leader_rate}.",
        calm.runaways,
        system=system.name,
        rate=percent(system.rate),
        leader_rate=percent(contest.rated[0].rate),
        calm_rate=percent(calm.candidate_without_runaways),
        calm_leader_rate=percent(calm.baseline_without_runaways),
    )
