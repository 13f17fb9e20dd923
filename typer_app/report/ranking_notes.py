"""The notes under a ranking: what else may have decided the order, and how it was measured."""

from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.interval_units import UNIT_NOTES
from typer_app.report.language_modes import mode_phrase
from typer_app.report.ranking_labels import MOST_NAMED, language_of, some_languages, some_systems
from typer_app.report.section import Term
from typer_app.store.catalog import Scoring
from typer_app.verdicts.rank import Contest, RankedSystem
from typer_app.wording import percent, with_commas


def on_reversals(languages: Sequence[Contest]) -> list[Text]:
    """Give both pairs of figures for each language in which failed requests decide the order."""
    if len(languages) < 2:
        return []
    unsettled = [contest for contest in languages if contest.reversing]
    if len(unsettled) > MOST_NAMED:
        return [
            message(
                "In {languages}, failed requests reverse the order, so no system is called the "
                "best there. Comparing the two systems gives both pairs of figures.",
                languages=some_languages(unsettled),
            )
        ]
    return [
        message(
            "In {language}, failed requests reverse the order, so no system is called the best: "
            "{rival} has {rival_rate} against {leader_rate} for {leader}, but {rival_transcribed} "
            "against {leader_transcribed} on the utterances that both transcribed.",
            language=language_of(contest),
            rival=rival.name,
            leader=contest.rated[0].name,
            rival_rate=percent(rival.rate),
            leader_rate=percent(contest.rated[0].rate),
            rival_transcribed=percent(rival.rate_where_transcribed),
            leader_transcribed=percent(rival.leader_where_transcribed),
        )
        for contest in unsettled
        for rival in contest.reversing
    ]


def on_skipped_utterances(languages: Sequence[Contest]) -> list[Text]:
    """Name the languages in which the order depends on what some system skipped."""
    unsettled = [contest for contest in languages if contest.better_on_more]
    if len(languages) < 2 or not unsettled:
        return []
    return [
        message(
            "In {languages}, no system is called the best: the order changes with the utterances "
            "that some system skipped.",
            languages=some_languages(unsettled),
        )
    ]


def on_other_scripts(languages: Sequence[Contest]) -> list[Text]:
    """Name the languages in which script explains a gap, and the systems that it holds back."""
    unsettled = [contest for contest in languages if contest.in_other_script]
    if len(languages) < 2 or not unsettled:
        return []
    rivals = {system.name: None for contest in unsettled for system in contest.in_other_script}
    return [
        message(
            "In {languages}, no system is called the best: most of the gap to {systems} is words "
            "in another script than the references.",
            languages=some_languages(unsettled),
            systems=some_systems(list(rivals)),
        )
    ]


def on_coverage(
    ranked: Sequence[Scoring], overall: Contest, languages: Sequence[Contest]
) -> list[Text]:
    """Say what each system did not transcribe, and what that does to the ranking."""
    scorings = {scoring.scoring_id: scoring for scoring in ranked}
    notes = []
    for system in overall.systems:
        scoring = scorings[system.scoring_id]
        lacking = [contest for contest in languages if not contest.of(system.scoring_id).is_covered]
        if not system.is_covered:
            notes.append(_on_lacking_languages(system, lacking, languages))
        elif scoring.missing and not lacking:
            notes.append(_on_missing_transcripts(system, scoring))
        if scoring.failed:
            notes.append(
                plural(
                    "{system} has {count} failed request; each counts as wholly wrong.",
                    "{system} has {count} failed requests; each counts as wholly wrong.",
                    scoring.failed,
                    system=system.name,
                )
            )
    return notes + _on_unranked_languages(languages)


def _on_lacking_languages(
    system: RankedSystem, lacking: list[Contest], languages: Sequence[Contest]
) -> Text:
    """Name the languages that a system lacks, or those that it covers if they are fewer."""
    covered = [contest for contest in languages if contest not in lacking]
    if not covered:
        return message("{system} has no output at all, so it is not ranked.", system=system.name)
    if len(covered) < len(lacking):
        return message(
            "{system} covers only {languages}, so it is ranked by language but not overall.",
            system=system.name,
            languages=some_languages(covered),
        )
    return message(
        "{system} has no output in {languages}, so it is ranked by language but not overall.",
        system=system.name,
        languages=some_languages(lacking),
    )


def _on_missing_transcripts(system: RankedSystem, scoring: Scoring) -> Text:
    if scoring.skips_missing:
        return plural(
            "{system} has no transcript for {count} utterance; it is left out for every system.",
            "{system} has no transcript for {count} utterances; they are left out for every "
            "system.",
            scoring.missing,
            system=system.name,
        )
    return plural(
        "{system} has no transcript for {count} utterance; it counts as wholly wrong.",
        "{system} has no transcript for {count} utterances; each counts as wholly wrong.",
        scoring.missing,
        system=system.name,
    )


def _on_unranked_languages(languages: Sequence[Contest]) -> list[Text]:
    without_output = [
        contest for contest in languages if not any(system.is_covered for system in contest.systems)
    ]
    unshared = [
        contest for contest in languages if not contest.rated and contest not in without_output
    ]
    notes = []
    if without_output:
        notes.append(
            message(
                "No system gave any output in {languages}, which no ranking includes.",
                languages=some_languages(without_output),
            )
        )
    if unshared:
        notes.append(
            message(
                "In {languages} no utterance was transcribed by every system, so none is ranked "
                "there. Rank fewer systems to compare them.",
                languages=some_languages(unshared),
            )
        )
    return notes


def on_confounders(ranked: Sequence[Scoring], names: dict[int, str]) -> list[Text]:
    """Say what, besides recognition, may have decided the order: spelling, or other conditions."""
    if len(ranked) < 2:
        return []
    notes = []
    spell_otherwise = [
        names[scoring.scoring_id]
        for scoring in ranked
        if any(warning["kind"] == "written_form" for warning in scoring.text_warnings)
    ]
    if spell_otherwise:
        notes.append(
            message(
                "For {systems}, some errors come from how words and numbers are written, "
                "not from what was heard. A normalizer that forgives them, such as fair, may "
                "change the order.",
                systems=some_systems(spell_otherwise),
            )
        )
    declared = {name for scoring in ranked for name in scoring.conditions} - {"price_per_hour"}
    differing = [
        name
        for name in sorted(declared)
        if len({scoring.conditions.get(name) for scoring in ranked}) > 1
    ]
    if differing:
        notes.append(
            message("These declared conditions also differ: {names}.", names=with_commas(differing))
        )
    return notes


def method(ranked: Sequence[Scoring], overall: Contest) -> Text:
    """Give the sample and the conditions that bound every claim."""
    first = ranked[0]
    parts = [_on_measurement(ranked)]
    if first.withdrawn_utterances:
        parts.append(message("The sample was amended on {date}.", date=first.amended_on))
    if len(overall.rated) > 1:
        if overall.floor is None:
            parts.append(message("No human floor was measured for the overall rate."))
        if overall.interval_unit and overall.interval_unit != "speaker":
            parts.append(UNIT_NOTES[overall.interval_unit])
    return sentences(*parts)


def _on_measurement(ranked: Sequence[Scoring]) -> Text:
    first = ranked[0]
    sample = first.test_set
    if first.revision > 1:
        sample = message("{test_set} revision {number}", test_set=sample, number=first.revision)
    is_mode_stated = all(scoring.language_mode_stated for scoring in ranked)
    mode = mode_phrase(first.language_mode, is_mode_stated)
    setup = [sentences(Term("mode", mode))]
    if first.custom_vocabulary:
        setup.append(message("vocabulary {name}", name=first.custom_vocabulary))
    values = {
        "sample": sample,
        "rules": Term("normalizer"),
        "normalizer": first.normalizer,
        "setup": with_commas(setup),
    }
    dates = sorted({scoring.date for scoring in ranked})
    if len(dates) == 1:
        return message(
            "Measured on {date} on {sample}, with the {rules:scoring rules} “{normalizer}” "
            "({setup}).",
            date=dates[0],
            **values,
        )
    return message(
        "Measured between {first} and {last} on {sample}, with the {rules:scoring rules} "
        "“{normalizer}” ({setup}).",
        first=dates[0],
        last=dates[-1],
        **values,
    )
