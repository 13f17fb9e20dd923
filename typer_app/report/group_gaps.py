"""The gaps between the groups of one dimension, in words."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.labels import group_label, language_label
from typer_app.report.unit_names import UNIT_PLURALS
from typer_app.store.queries.groups import Gap
from typer_app.verdicts.group_gaps import GapSummary, summary
from typer_app.wording import Metric, joined, points

METHOD = message(
    "Each group is paired with the largest one in the same language, with verdicts adjusted for "
    "the number of gaps. Groups also differ in what they said and how they were recorded, so a "
    "gap does not show what causes it."
)
_POOLED = message(
    "The rates below pool the languages, so they also differ by which ones a group speaks."
)
_MOST_NAMED = 3


def on_gaps(
    gaps: Sequence[Gap], *, pools_languages: bool, word_units: Mapping[str, str] | None = None
) -> Text | None:
    """Say what one dimension's gaps show.

    `word_units` has each language's word unit, which decides what its rate is called.
    """
    if not gaps:
        return None
    judged = summary(gaps)
    if judged.tested:
        findings = _findings(judged, pools_languages, word_units or {})
    else:
        findings = message(
            "No gap can be judged: that takes three {units} in each group of one language.",
            units=UNIT_PLURALS[judged.interval_unit],
        )
    return sentences(findings, _POOLED if pools_languages else None)


def _findings(judged: GapSummary, pools_languages: bool, word_units: Mapping[str, str]) -> Text:
    named, unnamed = judged.clear[:_MOST_NAMED], judged.clear[_MOST_NAMED:]
    alike = groupby(
        named, lambda gap: (gap["language"], gap["metric"], gap["against"], gap["difference"] > 0)
    )
    parts = [_on_alike(list(gaps), pools_languages, word_units) for _, gaps in alike]
    if unnamed:
        parts.append(
            plural(
                "{count} more gap is larger than noise.",
                "{count} more gaps are larger than noise.",
                len(unnamed),
            )
        )
    if not named and pools_languages:
        parts.append(
            message(
                "Within each language, this sample shows no gap larger than noise, though there "
                "may be one."
            )
        )
    elif not named:
        parts.append(
            message("This sample shows no gap larger than noise, though there may be one.")
        )
    if judged.untested:
        parts.append(
            plural(
                "{count} gap has too few {units} to be judged.",
                "{count} gaps have too few {units} to be judged.",
                judged.untested,
                units=UNIT_PLURALS[judged.interval_unit],
            )
        )
    if judged.lacks_speaker_labels:
        parts.append(message("Without speaker labels, a gap may come from a few people."))
    return sentences(*parts)


def _on_alike(gaps: Sequence[Gap], pools_languages: bool, word_units: Mapping[str, str]) -> Text:
    """Word gaps that go the same way from one group of one language."""
    first = gaps[0]
    language, is_higher = first["language"], first["difference"] > 0
    units = [word_units.get(language)] if language else list(word_units.values())
    groups = [
        message(
            "{group} (by {points})",
            group=group_label(gap["value"]),
            points=points(gap["difference"]),
        )
        for gap in gaps
    ]
    values = {
        "language": language_label(language),
        "against": group_label(first["against"]),
        "metric": Metric.pooled(first["metric"], units).name,
        "groups": joined(groups),
    }
    if not language:
        higher = message(
            "Averaged over the languages, compared with {against}, the {metric} is higher for "
            "{groups}.",
            **values,
        )
        lower = message(
            "Averaged over the languages, compared with {against}, the {metric} is lower for "
            "{groups}.",
            **values,
        )
    elif pools_languages:
        higher = message(
            "In {language}, compared with {against}, the {metric} is higher for {groups}.", **values
        )
        lower = message(
            "In {language}, compared with {against}, the {metric} is lower for {groups}.", **values
        )
    else:
        higher = message("Compared with {against}, the {metric} is higher for {groups}.", **values)
        lower = message("Compared with {against}, the {metric} is lower for {groups}.", **values)
    return higher if is_higher else lower
