"""A comparison in words that claim no more than was measured."""

from collections.abc import Sequence

from typer_app.store.pairs import Difference
from typer_app.verdicts.comparability import Pair, Reason, gaps, is_vocabulary_effect
from typer_app.wording import (
    METRIC_NAMES,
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
    "within_floor": "differs by less than human transcribers do from",
}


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


def names(pair: Pair) -> tuple[str, str]:
    """What to call the baseline and the candidate."""
    before, after = pair.baseline, pair.candidate
    old, new = (f"{each.system} {each.version}" for each in (before, after))
    if is_vocabulary_effect(before, after):
        return "the same system without it", f"{new} with the vocabulary {after.custom_vocabulary}"
    if old == new and before.date != after.date:
        return f"{old} on {before.date}", f"{new} on {after.date}"
    return old, new


def not_comparable(pair: Pair, reason: Reason) -> str:
    old, new = names(pair)
    return f"{new} and {old} are not comparable: {reason.summary}."


def bounded(pair: Pair, overall: Difference, cause: str = "") -> str:
    old, new = names(pair)
    after = pair.candidate
    dates = " and ".join(sorted({str(pair.baseline.date), str(after.date)}))
    return (
        f"On {after.test_set}, with the language {after.language_mode} and the {after.normalizer} "
        f"normalizer, measured on {dates}, {new} {_RELATIONS[overall.verdict]} {old}: a "
        f"{METRIC_NAMES[overall.metric or 'wer']} of {percent(overall.candidate)} against "
        f"{percent(overall.baseline)}, {_gap(overall)}{cause}; {_against_floor(overall)}"
        f"{''.join(f'; {gap}' for gap in gaps(pair.baseline, after))}."
        + f" {capitalized(_on_size(overall))}"
        * overall.is_size_uncertain
    )


def exceptions(
    pair: Pair, overall: Difference, languages: Sequence[Difference], transcribed: Difference | None
) -> str | None:
    """`transcribed` is the difference without the baseline's failed requests."""
    found = [_worse_languages(overall, languages)]
    if transcribed and (transcribed.low or 0) > 0:
        found.append(
            f"{'It is also' if found[0] else 'But it is'} worse on the utterances that "
            f"{names(pair)[0]} transcribed: {percent(transcribed.candidate)} against "
            f"{percent(transcribed.baseline)}. For the others, the baseline has no transcript, or "
            "only a stand-in such as N/A."
        )
    return " ".join(filter(None, found)) or None


def _worse_languages(overall: Difference, languages: Sequence[Difference]) -> str | None:
    worse = [row for row in languages if row.verdict == "worse"]
    if not worse or len(languages) == 1:
        return None
    worse.sort(key=lambda row: -(row.difference or 0))
    listed = [
        f"{row.label} ({percent(row.baseline)} to {percent(row.candidate)}"
        f"{f' {METRIC_NAMES[row.metric]}' if row.metric and row.metric != overall.metric else ''})"
        for row in worse
    ]
    opening = "It is worse in" if overall.verdict == "worse" else "But it is worse in"
    return f"{opening} {joined(listed)}."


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
        f"{METRIC_NAMES[row.metric or 'wer']} is {percent(row.candidate_without_runaways)} "
        f"against {percent(row.baseline_without_runaways)}."
    )


def on_elements(pair: Pair, lost: Difference) -> str:
    old, new = names(pair)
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
    if row.interval_unit != "speaker":
        remarks.append("likely too narrow without speaker labels")
    if row.verdict == "within_noise" and not row.low <= 0 <= row.high:
        remarks.append("before allowing for the number of rows tested")
    return f"{gap} ({', '.join(remarks)})"


def _against_floor(row: Difference) -> str:
    if row.floor is None:
        return "no human floor was measured for this"
    size = "smaller" if abs(row.difference or 0) < row.floor else "larger"
    return f"that gap is {size} than the {percent(row.floor)} by which human transcribers disagree"
