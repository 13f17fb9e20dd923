"""A ranking in words that claim no more than was measured."""

from collections import defaultdict
from collections.abc import Sequence

from typer_app import interval_units
from typer_app.language_modes import mode_phrase
from typer_app.store.catalog import Scoring
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Contest, RankedSystem
from typer_app.wording import counted, joined, percent, points

_NAMED = 3


def some(names: Sequence[str], noun: str, most: int = _NAMED) -> str:
    """The names, or their number if there are many."""
    return joined(names) if len(names) <= most else counted(len(names), noun)


def answer(entrants: Entrants, overall: Contest, languages: Sequence[Contest]) -> str:
    """Who leads, then whatever speaks against choosing it."""
    if not entrants.ranked:
        return "No two systems were measured alike, so they are not ranked."
    if not overall.rated:
        return _without_leader(overall, languages)
    leader = overall.rated[0]
    rate = f"about {overall.named_metric.per_hundred(leader.rate or 0)}"
    if len(entrants.everyone) == 1:
        return f"Only {leader.name} takes part, so there is no ranking. It made {rate}."
    if overall.is_unsettled:
        return _on_reversal(overall)
    buts = _ties(overall) + _better_elsewhere(leader, languages)
    if buts:
        return f"{_leads(entrants, overall, rate)} But {_clauses(buts)}."
    if not (behind := overall.standing("behind")):
        return _leads(entrants, overall, rate)
    others = f"{behind[0].name} is" if len(behind) == 1 else f"The other {len(behind)} are"
    return f"{_leads(entrants, overall, rate)} {others} clearly behind."


def _on_reversal(overall: Contest) -> str:
    """Give both pairs of figures, for the rival that gains most without failed requests."""
    leader = overall.rated[0]
    rivals = [place for place in overall.rated if place.verdict == "unsettled"]
    rival = min(
        rivals,
        key=lambda place: (
            (place.rate_where_transcribed or 0) - (place.leader_where_transcribed or 0)
        ),
    )
    return (
        f"No system is called the best, because failed requests reverse the order of {leader.name} "
        f"and {some([place.name for place in rivals], 'other system')}. Counting those as errors, "
        f"{leader.name} has a {overall.named_metric.name} of {percent(leader.rate)} and "
        f"{rival.name} of {percent(rival.rate)}. On the utterances that both transcribed, "
        f"{leader.name} has {percent(rival.leader_where_transcribed)} and {rival.name} "
        f"{percent(rival.rate_where_transcribed)}."
    )


def _without_leader(overall: Contest, languages: Sequence[Contest]) -> str:
    if not languages:
        return "The references hold no words, so there is nothing to rank."
    if not overall.systems:
        return "No system gave any output, so there is nothing to rank."
    if any(each.is_covered for each in overall.systems):
        return "No utterance was transcribed by every system, so there is no overall ranking."
    return "No system covers every language, so they are ranked only language by language."


def _leads(entrants: Entrants, overall: Contest, rate: str) -> str:
    best, count = overall.standing("best"), len(overall.rated)
    needed = "every language of the mix" if overall.is_weighted else "every language"
    if count == 1:
        return f"Only {best[0].name} covers {needed}, with {rate}."
    limits = ["were measured alike"] * bool(entrants.apart)
    limits += [f"cover {needed}"] * (count < len(overall.systems))
    among = f"the {count} systems that {' and '.join(limits)}"
    kind = "rate on the declared traffic mix" if overall.is_weighted else "pooled rate"
    if entrants.apart:
        # A system that is set apart may have a lower rate.
        claim = f"{'comes' if len(best) == 1 else 'come'} first among {among}"
        claim += ", on the declared traffic mix" * overall.is_weighted
    else:
        claim = f"{'has' if len(best) == 1 else 'share'} the lowest {kind}"
        claim += f" of {among}" * bool(limits)
    if overall.left_out:
        whole = overall.utterances + overall.left_out
        claim += (
            f", on the {overall.utterances:,} of {whole:,} utterances that they all transcribed"
        )
    return f"With {rate}, {some([each.name for each in best], 'system')} {claim}."


def _ties(overall: Contest) -> list[tuple[str, str]]:
    """List who is not clearly behind, as a subject and what is said of it."""
    tied = overall.standing("tied")
    it = "it" if len(overall.standing("best")) == 1 else "them"
    in_floor = [place for place in tied if place.reason_code == "under_floor"]
    only_alone = [place for place in tied if place.reason_code == "clear_only_alone"]
    in_noise = [place for place in tied if place not in in_floor + only_alone]
    is_behind = "is" if len(in_floor) == 1 else "are"
    gap = points(max((place.difference or 0 for place in in_floor), default=0))
    size = gap if len(in_floor) == 1 else f"up to {gap}"
    findings = [
        (in_noise, f"cannot be told apart from {it} overall"),
        (only_alone, "may be behind only by chance, with this many systems in the ranking"),
        (in_floor, f"{is_behind} {size} behind, which is less than human transcribers disagree"),
    ]
    return [
        (some([place.name for place in places], "other system"), finding)
        for places, finding in findings
        if places
    ]


def _better_elsewhere(leader: RankedSystem, languages: Sequence[Contest]) -> list[tuple[str, str]]:
    won = defaultdict(list)
    for row in languages if len(languages) > 1 else []:
        if row.of(leader.scoring_id).standing == "behind":
            won[row.systems[0].name].append(str(row.language_name))
    if len(won) > _NAMED:
        lost = [language for own in won.values() for language in own]
        return [("other systems", f"are better in {some(lost, 'language')}")]
    return [(name, f"is better in {some(own, 'language', 4)}") for name, own in won.items()]


def _clauses(findings: list[tuple[str, str]]) -> str:
    by_subject = defaultdict(list)
    for subject, finding in findings:
        by_subject[subject].append(finding)
    return "; ".join(f"{subject} {', and '.join(own)}" for subject, own in by_subject.items())


def reversals(languages: Sequence[Contest]) -> list[str]:
    """Give both pairs of figures for each language in which failed requests decide the order."""
    if len(languages) < 2:
        return []
    unsettled = [row for row in languages if row.is_unsettled]
    if len(unsettled) > _NAMED:
        return [
            f"In {len(unsettled)} languages, failed requests reverse the order, so no system is "
            "called the best there. Comparing the two systems gives both pairs of figures."
        ]
    sentences = []
    for row in unsettled:
        sentences += [
            f"In {row.language_name}, failed requests reverse the order, so no system is called "
            f"the best: {rival.name} has {percent(rival.rate)} against "
            f"{percent(row.rated[0].rate)} for {row.rated[0].name}, but "
            f"{percent(rival.rate_where_transcribed)} against "
            f"{percent(rival.leader_where_transcribed)} on the utterances that both transcribed."
            for rival in row.rated
            if rival.verdict == "unsettled"
        ]
    return sentences


def gaps(ranked: Sequence[Scoring], overall: Contest, languages: Sequence[Contest]) -> list[str]:
    """What each system did not transcribe, and what that does to the ranking."""
    sentences = []
    for place in overall.systems:
        scoring = next(each for each in ranked if each.scoring_id == place.scoring_id)
        lacking = [row for row in languages if not row.of(place.scoring_id).is_covered]
        if not place.is_covered:
            sentences.append(_not_covered(place, lacking, languages))
        elif scoring.missing and not lacking:
            effect = "each counts as wholly wrong"
            if scoring.skips_missing:
                effect = "they are left out for every system"
            missing = counted(scoring.missing, "utterance")
            sentences.append(f"{place.name} has no transcript for {missing}; {effect}.")
        if scoring.failed:
            failed = counted(scoring.failed, "failed request")
            sentences.append(f"{place.name} has {failed}; each counts as wholly wrong.")
    if unheard := [row for row in languages if not any(each.is_covered for each in row.systems)]:
        names = some([str(row.language_name) for row in unheard], "language")
        sentences.append(f"No system gave any output in {names}, which no ranking includes.")
    if unshared := [row for row in languages if not row.rated and row not in unheard]:
        names = some([str(row.language_name) for row in unshared], "language")
        sentences.append(
            f"In {names} no utterance was transcribed by every system, so none is ranked there. "
            "Rank fewer systems to compare them."
        )
    return sentences


def _not_covered(place: RankedSystem, lacking: list[Contest], languages: Sequence[Contest]) -> str:
    covered = [str(row.language_name) for row in languages if row not in lacking]
    gap = f"has no output in {some([str(row.language_name) for row in lacking], 'language')}"
    if not covered:
        return f"{place.name} has no output at all, so it is not ranked."
    if len(covered) < len(lacking):
        gap = f"covers only {some(covered, 'language')}"
    return f"{place.name} {gap}, so it is ranked by language but not overall."


def caveats(ranked: Sequence[Scoring], names: dict[int, str]) -> list[str]:
    """What else than hearing may have decided the order."""
    if len(ranked) < 2:
        return []
    sentences = []
    spelling = [
        names[each.scoring_id]
        for each in ranked
        if any(warning["kind"] == "written_form" for warning in each.text_warnings)
    ]
    if spelling:
        sentences.append(
            f"For {some(spelling, 'system')}, some errors come from how numbers, spaces or letters "
            "are written, not from what was heard. A normalizer that forgives them, such as "
            "lenient, may change the order."
        )
    declared = {key for each in ranked for key in each.conditions} - {"price_per_hour"}
    differing = [k for k in sorted(declared) if len({s.conditions.get(k) for s in ranked}) > 1]
    if differing:
        sentences.append(f"These declared conditions also differ: {', '.join(differing)}.")
    return sentences


def method(ranked: Sequence[Scoring], overall: Contest) -> str:
    """The sample and the conditions that bound every claim."""
    first = ranked[0]
    earliest, latest = min(each.date for each in ranked), max(each.date for each in ranked)
    when = f"on {latest}" if earliest == latest else f"between {earliest} and {latest}"
    sample = first.test_set + f" revision {first.revision}" * (first.revision > 1)
    mode = mode_phrase(first.language_mode, all(run.language_mode_stated for run in ranked))
    sentence = f"Measured {when} on {sample}, with the {mode}"
    sentence += f", the vocabulary {first.custom_vocabulary}" * bool(first.custom_vocabulary)
    sentence += f" and the {first.normalizer} normalizer."
    if first.withdrawn_utterances:
        sentence += f" The sample was amended on {first.amended_on}."
    if len(overall.rated) < 2:
        return sentence
    if overall.floor is None:
        sentence += " No human floor was measured for the overall rate."
    if overall.interval_unit and overall.interval_unit != "speaker":
        sentence += f" {interval_units.caution(overall.interval_unit)}"
    return sentence
