"""The answer of a ranking on one test set, in words that claim no more than was measured."""

from collections import defaultdict
from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.ranking_labels import MOST_NAMED, some_languages, some_rivals, some_systems
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Contest, RankedSystem
from typer_app.wording import percent, points


def answer(entrants: Entrants, overall: Contest, languages: Sequence[Contest]) -> Text:
    """Say who leads, and then whatever speaks against choosing it."""
    if not entrants.ranked:
        return message("No two systems were measured alike, so they are not ranked.")
    if not overall.rated:
        return _without_leader(overall, languages)
    leader = overall.rated[0]
    rate = overall.named_metric.per_hundred(leader.rate or 0)
    if len(entrants.everyone) == 1:
        return message(
            "Only {system} takes part, so there is no ranking. It made about {rate}.",
            system=leader.name,
            rate=rate,
        )
    if overall.in_other_script:
        return _on_other_script(overall)
    if overall.better_on_more:
        return _on_skipped_utterances(overall)
    if overall.is_unsettled:
        return _on_reversal(overall)
    ties = _on_ties(overall)
    doubts = ties + _better_elsewhere(leader, languages, is_first_doubt=not ties)
    lead = _on_lead(overall, rate, are_some_apart=bool(entrants.apart))
    return sentences(lead, *doubts) if doubts else sentences(lead, _on_those_behind(overall))


def _without_leader(overall: Contest, languages: Sequence[Contest]) -> Text:
    if not languages:
        return message("The references hold no words, so there is nothing to rank.")
    if not overall.systems:
        return message("No system gave any output, so there is nothing to rank.")
    if any(system.is_covered for system in overall.systems):
        return message(
            "No utterance was transcribed by every system, so there is no overall ranking."
        )
    return message("No system covers every language, so they are ranked only language by language.")


def _on_other_script(overall: Contest) -> Text:
    leader, rival = overall.rated[0], overall.in_other_script[0]
    return message(
        "No system is called the best, because a difference of script explains the gap between "
        "{leader} and {rivals}. The {metric} is {leader_rate} for {leader} and {rival_rate} for "
        "{rival}, but {points} of that gap are words in another script than the references, which "
        "count as wrong even where they were heard right.",
        leader=leader.name,
        rivals=some_rivals([system.name for system in overall.in_other_script]),
        rival=rival.name,
        metric=overall.named_metric.name,
        leader_rate=percent(leader.rate),
        rival_rate=percent(rival.rate),
        points=points(min(rival.script_difference or 0, rival.difference or 0)),
    )


def _on_skipped_utterances(overall: Contest) -> Text:
    return message(
        "No system is called the best. On the {shared} of {all} utterances that every system "
        "transcribed, {leader} has the lowest rate. But it is worse than {rivals} on all that they "
        "transcribed. To settle it, rank without the systems that skip utterances.",
        shared=overall.utterances,
        all=overall.utterances + overall.left_out,
        leader=overall.rated[0].name,
        rivals=some_rivals([system.name for system in overall.better_on_more]),
    )


def _on_reversal(overall: Contest) -> Text:
    """Give both pairs of figures, for the rival that gains most without failed requests."""

    def gap_where_transcribed(rival: RankedSystem) -> float:
        return (rival.rate_where_transcribed or 0) - (rival.leader_where_transcribed or 0)

    leader, rival = overall.rated[0], min(overall.reversing, key=gap_where_transcribed)
    return message(
        "No system is called the best, because failed requests reverse the order of {leader} and "
        "{rivals}. Counting those as errors, {leader} has a {metric} of {leader_rate} and {rival} "
        "of {rival_rate}. On the utterances that both transcribed, {leader} has "
        "{leader_transcribed} and {rival} {rival_transcribed}.",
        leader=leader.name,
        rivals=some_rivals([system.name for system in overall.reversing]),
        rival=rival.name,
        metric=overall.named_metric.name,
        leader_rate=percent(leader.rate),
        rival_rate=percent(rival.rate),
        leader_transcribed=percent(rival.leader_where_transcribed),
        rival_transcribed=percent(rival.rate_where_transcribed),
    )


def _on_lead(overall: Contest, rate: Text, *, are_some_apart: bool) -> Text:
    """Say who is best, among whom, and on how much of the sample."""
    best = [system.name for system in overall.standing("best")]
    values = {"systems": some_systems(best), "rate": rate, "rated": len(overall.rated)}
    if len(overall.rated) == 1:
        if overall.is_weighted:
            return message(
                "Only {systems} covers every language of the mix, with about {rate}.", **values
            )
        return message("Only {systems} covers every language, with about {rate}.", **values)
    # A system that is set apart may have a lower rate, so the lead is then not called the lowest.
    claim = _comes_first if are_some_apart else _has_lowest_rate
    lead = claim(overall, len(best), values)
    if not overall.left_out:
        return lead
    shared = message(
        "That is on the {shared} of {all} utterances that they all transcribed.",
        shared=overall.utterances,
        all=overall.utterances + overall.left_out,
    )
    return sentences(lead, shared)


def _has_lowest_rate(overall: Contest, leaders: int, values: dict[str, object]) -> Text:
    all_are_rated = len(overall.rated) == len(overall.systems)
    if overall.is_weighted and all_are_rated:
        return plural(
            "With about {rate}, {systems} has the lowest rate on the declared traffic mix.",
            "With about {rate}, {systems} share the lowest rate on the declared traffic mix.",
            leaders,
            **values,
        )
    if overall.is_weighted:
        return plural(
            "With about {rate}, {systems} has the lowest rate on the declared traffic mix of the "
            "{rated} systems that cover every language of the mix.",
            "With about {rate}, {systems} share the lowest rate on the declared traffic mix of the "
            "{rated} systems that cover every language of the mix.",
            leaders,
            **values,
        )
    if all_are_rated:
        return plural(
            "With about {rate}, {systems} has the lowest overall rate.",
            "With about {rate}, {systems} share the lowest overall rate.",
            leaders,
            **values,
        )
    return plural(
        "With about {rate}, {systems} has the lowest overall rate of the {rated} systems that "
        "cover every language.",
        "With about {rate}, {systems} share the lowest overall rate of the {rated} systems that "
        "cover every language.",
        leaders,
        **values,
    )


def _comes_first(overall: Contest, leaders: int, values: dict[str, object]) -> Text:
    all_are_rated = len(overall.rated) == len(overall.systems)
    if overall.is_weighted and all_are_rated:
        return plural(
            "With about {rate}, {systems} comes first among the {rated} systems that were measured "
            "alike, on the declared traffic mix.",
            "With about {rate}, {systems} come first among the {rated} systems that were measured "
            "alike, on the declared traffic mix.",
            leaders,
            **values,
        )
    if overall.is_weighted:
        return plural(
            "With about {rate}, {systems} comes first among the {rated} systems that were measured "
            "alike and cover every language of the mix, on the declared traffic mix.",
            "With about {rate}, {systems} come first among the {rated} systems that were measured "
            "alike and cover every language of the mix, on the declared traffic mix.",
            leaders,
            **values,
        )
    if all_are_rated:
        return plural(
            "With about {rate}, {systems} comes first among the {rated} systems that were measured "
            "alike.",
            "With about {rate}, {systems} come first among the {rated} systems that were measured "
            "alike.",
            leaders,
            **values,
        )
    return plural(
        "With about {rate}, {systems} comes first among the {rated} systems that were measured "
        "alike and cover every language.",
        "With about {rate}, {systems} come first among the {rated} systems that were measured "
        "alike and cover every language.",
        leaders,
        **values,
    )


def _on_ties(overall: Contest) -> list[Text]:
    """Name the systems that are not clearly behind, with one sentence for each kind of reason."""
    tied = overall.standing("tied")
    under_floor = [system for system in tied if system.reason_code == "under_floor"]
    clear_alone = [system for system in tied if system.reason_code == "clear_only_alone"]
    clear_on_more = [system for system in tied if system.reason_code == "clear_on_more"]
    explained = under_floor + clear_alone + clear_on_more + overall.running_away
    in_noise = [system for system in tied if system not in explained]

    def named(systems: list[RankedSystem]) -> Text:
        return some_rivals([system.name for system in systems])

    ties = []
    if in_noise:
        ties.append(
            plural(
                "But {systems} cannot be told apart from it overall.",
                "But {systems} cannot be told apart from them overall.",
                len(overall.standing("best")),
                systems=named(in_noise),
            )
        )
    if overall.running_away:
        ties.append(
            message(
                "The gap to {systems} rests on a few loops or added passages.",
                systems=named(overall.running_away),
            )
        )
    if clear_alone:
        ties.append(
            message(
                "With this many systems in the ranking, {systems} may be behind only by chance.",
                systems=named(clear_alone),
            )
        )
    if clear_on_more:
        ties.append(
            message(
                "That part does not show the gap to {systems}, which a comparison of the two on "
                "all that they transcribed does.",
                systems=named(clear_on_more),
            )
        )
    if under_floor:
        ties.append(
            plural(
                "Overall, {systems} is {gap} behind, which is less than human transcribers "
                "disagree.",
                "Overall, {systems} are up to {gap} behind, which is less than human transcribers "
                "disagree.",
                len(under_floor),
                systems=named(under_floor),
                gap=points(max(system.difference or 0 for system in under_floor)),
            )
        )
    return ties


def _better_elsewhere(
    leader: RankedSystem, languages: Sequence[Contest], *, is_first_doubt: bool
) -> list[Text]:
    """Name the winners of the languages in which the overall leader is clearly behind."""
    if len(languages) < 2:
        return []
    won_by: dict[str, list[Contest]] = defaultdict(list)
    for contest in languages:
        if contest.of(leader.scoring_id).standing == "behind":
            won_by[contest.systems[0].name].append(contest)
    if len(won_by) > MOST_NAMED:
        lost = some_languages([contest for won in won_by.values() for contest in won])
        if is_first_doubt:
            return [message("But other systems are better in {languages}.", languages=lost)]
        return [message("Other systems are better in {languages}.", languages=lost)]
    doubts: list[Text] = []
    for name, won in won_by.items():
        values = {"system": name, "languages": some_languages(won, most=4)}
        if is_first_doubt and not doubts:
            doubts.append(message("But {system} is better in {languages}.", **values))
        else:
            doubts.append(message("In {languages}, {system} is better.", **values))
    return doubts


def _on_those_behind(overall: Contest) -> Text | None:
    behind = overall.standing("behind")
    if not behind:
        return None
    if len(behind) == 1:
        return message("{system} is clearly behind.", system=behind[0].name)
    return plural(
        "The other {count} is clearly behind.", "The other {count} are clearly behind.", len(behind)
    )
