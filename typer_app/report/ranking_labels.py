"""The short words of a ranking: standings, their reasons, and lists of names."""

from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.labels import language_label
from typer_app.report.unit_names import UNIT_PLURALS
from typer_app.verdicts.rank import Contest, Kind, RankedSystem, ReasonCode
from typer_app.wording import VERDICT_LABELS, joined, percent

MOST_NAMED = 3  # a sentence counts the names of a longer list
_STANDINGS: dict[Kind, Text] = {
    "best": message("best"),
    "tied": message("tied"),
    "within_floor": VERDICT_LABELS["within_floor"],
    "behind": message("behind"),
    "unsettled": VERDICT_LABELS["unsettled"],
    "not_covered": VERDICT_LABELS["not_covered"],
}
_REASONS_WITHOUT_VALUES: dict[ReasonCode, Text] = {
    "no_shared_utterance": message("no utterance was transcribed by every system"),
    "no_output": message("no output in this language"),
    "lacks_languages": message("no output in some languages"),
    "lead_unsettled": message("the lowest rate only when failed requests count as errors"),
    "other_script": message("most of the gap is words that it wrote in another script"),
    "lead_by_script": message("the lowest rate only when another script counts as wrong"),
    "better_on_more": message("better than the first on all that the two transcribed"),
    "lead_by_sample": message("the lowest rate only on what every system transcribed"),
    "clear_on_more": message("the two differ on all that they transcribed, but not on this part"),
    "clear": message("clearly more errors than the best"),
    "clear_only_alone": message(
        "compared alone the two differ, but among all these systems the gap may be chance"
    ),
    "adjusted": message("within noise, allowing for the number of systems and languages tested"),
    "noise": message("the gap is within noise"),
}


def standing_label(kind: Kind) -> Text:
    return _STANDINGS[kind]


def reason(contest: Contest, system: RankedSystem) -> Text | None:
    """Say in a few words why a system is not the best, to stand beside its standing."""
    units = UNIT_PLURALS[system.interval_unit or contest.interval_unit or "speaker"]
    match system.reason_code:
        case None:
            return None
        case "order_reversed":
            return message(
                "failed requests reverse the order: {rate} against {leader_rate} where both "
                "transcribed",
                rate=percent(system.rate_where_transcribed),
                leader_rate=percent(system.leader_where_transcribed),
            )
        case "clear_but_uneven":
            return message(
                "the direction is clear, but a few {units} make the size uncertain", units=units
            )
        case "under_floor":
            return message(
                "the gap is real, but less than the {floor} by which people disagree",
                floor=percent(system.floor),
            )
        case "runaways" if system.without_runaways:
            return message(
                "{rate} without a few loops or added passages",
                rate=percent(system.without_runaways.candidate_without_runaways),
            )
        case "too_few":
            return message("too few {units} to tell", units=units)
    return _REASONS_WITHOUT_VALUES[system.reason_code]


def rate_label(contest: Contest) -> Text:
    """Head a column of a contest's rates, as in WER or Weighted WER."""
    metric = contest.named_metric.label
    return message("Weighted {metric}", metric=metric) if contest.is_weighted else sentences(metric)


def language_of(contest: Contest) -> Text:
    """Name a contest's language."""
    return language_label(contest.language, contest.language_name)


def some_systems(names: Sequence[str]) -> Text:
    """Name a few systems, or count many."""
    if len(names) <= MOST_NAMED:
        return joined(names)
    return plural("{count} system", "{count} systems", len(names))


def some_rivals(names: Sequence[str]) -> Text:
    """Name a few of the leader's rivals, or count many."""
    if len(names) <= MOST_NAMED:
        return joined(names)
    return plural("{count} other system", "{count} other systems", len(names))


def some_languages(contests: Sequence[Contest], most: int = MOST_NAMED) -> Text:
    """Name the languages of a few contests, or count many."""
    if len(contests) <= most:
        return joined([language_of(contest) for contest in contests])
    return plural("{count} language", "{count} languages", len(contests))


def some_test_sets(names: Sequence[str]) -> Text:
    """Name a few test sets, or count many."""
    if len(names) <= MOST_NAMED:
        return joined(names)
    return plural("{count} test set", "{count} test sets", len(names))
