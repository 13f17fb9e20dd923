"""A comparison in words that claim no more than was measured."""

from collections.abc import Sequence

from typer_app import interval_units
from typer_app.language_modes import mode_phrase
from typer_app.store.catalog import Scoring
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.comparability import (
    Reason,
    RunPair,
    gaps,
    is_undisclosed,
    is_vocabulary_effect,
)
from typer_app.wording import (
    capitalized,
    counted,
    is_too_wide,
    joined,
    percent,
    points,
    signed_interval,
)

_RELATIONS = {
    "better": "is better than",
    "worse": "is worse than",
    "within_noise": "cannot be told apart from",
}
_MOST_LANGUAGES = 4  # that a sentence names


def method(bootstrap_seed: int | None, unit: str) -> str:
    if bootstrap_seed is None:
        how = f"Paired jackknife over {unit}s, with t and sign-flip tests"
    else:
        from typer_app.verdicts.bootstrap import RESAMPLES

        how = f"Paired percentile bootstrap of {unit}s"
        how += f" ({RESAMPLES:,} resamples, seed {bootstrap_seed})"
    return (
        f"{how}, 95% intervals. Verdicts are Holm-adjusted across the table's rows, so an "
        "interval that just excludes zero can still be within noise."
    )


def names(pair: RunPair) -> tuple[str, str]:
    """What to call the baseline and the candidate."""
    before, after = pair.baseline, pair.candidate
    old, new = (f"{each.system} {each.version}" for each in (before, after))
    if is_vocabulary_effect(before, after):
        return "the same system without it", f"{new} with the vocabulary {after.custom_vocabulary}"
    if old == new and before.date != after.date:
        return f"{old} on {before.date}", f"{new} on {after.date}"
    return old, new


def not_comparable(pair: RunPair, reason: Reason) -> str:
    old, new = names(pair)
    return f"{new} and {old} are not comparable: {reason.summary}."


def bounded(pair: RunPair, overall: Difference, cause: str = "") -> str:
    """Give the overall verdict with the sample, the conditions and the date that it holds for."""
    old, new = names(pair)
    after = pair.candidate
    is_stated = pair.baseline.language_mode_stated and after.language_mode_stated
    mode = mode_phrase(after.language_mode, is_stated)
    dates = " and ".join(sorted({str(pair.baseline.date), str(after.date)}))
    bounds = (
        f"On {after.test_set}, with the {mode} and the {after.normalizer} "
        f"normalizer, measured on {dates}"
    )
    figures = (
        f"a {overall.named_metric.name} of {percent(overall.candidate)} against "
        f"{percent(overall.baseline)}"
    )
    if overall.verdict == "unsettled":
        return (
            f"{bounds}, failed requests reverse the order of {new} and {old}, so neither is "
            f"called better. Counting those as errors, {new} has {figures}. On the utterances "
            f"that both transcribed, it has {_where_transcribed(overall)}."
        )
    if overall.verdict == "not_covered" and overall.difference is None:
        return f"{bounds}, there is no language in which both {new} and {old} gave any output."
    if overall.verdict == "not_covered":
        return (
            f"{bounds}, {new} and {old} do not cover the same languages, so neither is called "
            f"better overall. In those that both cover, {new} has {figures}, {_gap(overall)}."
        )
    if overall.verdict == "within_floor":
        relation = f"makes {'fewer' if (overall.difference or 0) < 0 else 'more'} errors than"
    else:
        relation = _RELATIONS[overall.verdict]
    remarks = "; ".join([_against_floor(overall), *gaps(pair.baseline, after)])
    sentence = f"{bounds}, {new} {relation} {old}: {figures}, {_gap(overall)}{cause}; {remarks}."
    if overall.is_size_uncertain:
        return f"{sentence} {capitalized(_on_size(overall))}"
    return sentence


def _where_transcribed(row: Difference) -> str:
    return (
        f"{percent(row.candidate_where_transcribed)} against "
        f"{percent(row.baseline_where_transcribed)}"
    )


def exceptions(
    pair: RunPair,
    overall: Difference,
    languages: Sequence[Difference],
    transcribed: Difference | None,
) -> str | None:
    """Say what the overall verdict hides. `transcribed` leaves out the baseline's failures."""
    parts = [_worse_languages(overall, languages)]
    if transcribed and (transcribed.low or 0) > 0:
        parts.append(
            f"{'It is also' if parts[0] else 'But it is'} worse on the utterances that "
            f"{names(pair)[0]} transcribed: {percent(transcribed.candidate)} against "
            f"{percent(transcribed.baseline)}. For the others, the baseline has no transcript, or "
            "only a stand-in such as N/A."
        )
    parts += [_unsettled_languages(languages), *_uncovered_languages(pair, languages)]
    return " ".join(filter(None, parts)) or None


def on_failures(overall: Difference) -> str | None:
    """Give the second pair of figures where failed requests reverse a gap or make most of it."""
    if overall.verdict == "unsettled":
        return (
            "Failed requests reverse the order. On the utterances that both transcribed, the "
            f"{overall.named_metric.name} is {_where_transcribed(overall)}."
        )
    if not overall.is_clear or overall.share_beyond_failures >= 0.5:
        return None
    return (
        "Most of the gap comes from failed requests. On the utterances that both transcribed, the "
        f"{overall.named_metric.name} is {_where_transcribed(overall)}."
    )


def _worse_languages(overall: Difference, languages: Sequence[Difference]) -> str | None:
    worse = [row for row in languages if row.verdict == "worse"]
    if not worse or len(languages) == 1:
        return None
    worse.sort(key=lambda row: -(row.difference or 0))
    listed = [
        f"{row.label} ({percent(row.baseline)} to {percent(row.candidate)}"
        f"{'' if row.named_metric == overall.named_metric else f' {row.named_metric.name}'})"
        for row in worse
    ]
    opening = "It is worse in" if overall.verdict == "worse" else "But it is worse in"
    return f"{opening} {joined(listed)}."


def _some_languages(rows: Sequence[Difference]) -> str:
    if len(rows) > _MOST_LANGUAGES:
        return counted(len(rows), "language")
    return joined([row.label for row in rows])


def _unsettled_languages(languages: Sequence[Difference]) -> str | None:
    rows = [row for row in languages if row.verdict == "unsettled"]
    if not rows or len(languages) == 1:
        return None
    return f"Failed requests reverse the order in {_some_languages(rows)}."


def _uncovered_languages(pair: RunPair, languages: Sequence[Difference]) -> list[str]:
    old, new = names(pair)
    lacking = [
        (new, [row for row in languages if row.candidate is None]),
        (old, [row for row in languages if row.baseline is None]),
    ]
    return [f"{name} has no output in {_some_languages(rows)}." for name, rows in lacking if rows]


def on_undisclosed(scorings: Sequence[Scoring], result: str) -> list[str]:
    """Say that a result, such as "ranking", cannot be reproduced if it has an unnamed version."""
    systems = sorted({scoring.system for scoring in scorings if is_undisclosed(scoring)})
    if not systems:
        return []
    return [
        f"The exact version of {joined(systems)} is not disclosed, so this {result} cannot be "
        "reproduced."
    ]


def on_undeclared(conditions: Sequence[str]) -> list[str]:
    """Name the conditions in `compare.must_match` that could not be checked."""
    if not conditions:
        return []
    return [f"These conditions must match, but no run here declares them: {joined(conditions)}."]


def uncertain_sizes(languages: Sequence[Difference]) -> str | None:
    rows = [row for row in languages if row.is_size_uncertain and len(languages) > 1]
    return " ".join(f"In {row.label}, {_on_size(row)}" for row in rows) or None


def _on_size(row: Difference) -> str:
    if not row.runaways:
        why = f"a few {row.interval_unit}s moved much further than the rest"
        return f"the direction is clear, but the size is uncertain: {why}."
    return (
        "the direction is clear, but runaways make the size uncertain. Without the "
        f"{counted(row.runaways, 'utterance')} with a loop or an added passage, the "
        f"{row.named_metric.name} is {percent(row.candidate_without_runaways)} "
        f"against {percent(row.baseline_without_runaways)}."
    )


def on_elements(pair: RunPair, lost: Difference) -> str:
    old, new = names(pair)
    if lost.verdict == "unsettled":
        return (
            f"Failed requests decide whether {new} loses more or fewer decisive elements than "
            f"{old}: {percent(lost.candidate)} against {percent(lost.baseline)} in all, but "
            f"{_where_transcribed(lost)} on the utterances that both transcribed."
        )
    more_or_fewer = "fewer" if (lost.difference or 0) < 0 else "more"
    finding = f"{new} loses {more_or_fewer} decisive elements than {old}"
    if lost.verdict == "within_noise":
        finding = f"This sample does not settle whether {new} loses more or fewer decisive "
        finding += f"elements than {old}"
    figures = f"{percent(lost.candidate)} against {percent(lost.baseline)}, {_gap(lost)}"
    return f"{finding}: {figures}; {_against_floor(lost)}."


def _gap(row: Difference) -> str:
    gap, units = "no difference", f"{row.interval_unit}s"
    if row.difference:
        gap = f"{points(row.difference)} {'lower' if row.difference < 0 else 'higher'}"
    if row.low is None or row.high is None:
        return f"{gap} (too few {units} to tell)"
    if is_too_wide(row.low, row.high):
        return f"{gap} (its {units} differ too much for this sample to give an interval)"
    remarks = [f"95% interval {signed_interval(row.low, row.high)}"]
    if row.interval_unit and row.interval_unit != "speaker":
        remarks.append(interval_units.remark(row.interval_unit))
    if row.verdict == "within_noise" and not row.low <= 0 <= row.high:
        remarks.append("before allowing for the number of rows tested")
    return f"{gap} ({', '.join(remarks)})"


def _against_floor(row: Difference) -> str:
    if row.floor is None:
        return "no human floor was measured for this"
    size = "smaller" if abs(row.difference or 0) < row.floor else "larger"
    return f"that gap is {size} than the {percent(row.floor)} by which human transcribers disagree"
