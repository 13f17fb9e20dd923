"""Which groups a user means, and what the gaps between groups allow one to say."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from typer_app.errors import ScorecardError
from typer_app.languages import language_name
from typer_app.store.queries.groups import CROSS, Dimension, Gap
from typer_app.wording import Metric, counted, joined, points, quoted

CAVEAT = (
    "Each group is paired with the largest one in the same language, with verdicts adjusted for "
    "the number of gaps. Groups also differ in what they said and how they were recorded, so a "
    "gap does not show what causes it."
)
_POOLED = "The rates below pool the languages, so they also differ by which ones a group speaks."
_MOST_TOLD = 3


def named(by: Sequence[str], known: Sequence[Dimension]) -> list[str]:
    """The dimensions that `--by` names. Two names with a comma between them are crossed."""
    names = [each.name for each in known]
    found = []
    for given in (each.strip().lower() for each in by):
        parts = [given] if given in names else given.replace(CROSS, ",").split(",")
        parts = list(dict.fromkeys(part.strip() for part in parts))
        if unknown := [part for part in parts if part not in names]:
            remedy = f"It has: {', '.join(names)}." if names else "Add attributes with --metadata."
            raise ScorecardError(f"This run has no attribute {quoted(unknown[0])}.", remedy)
        if len(parts) > 2:
            remedy = f"Name two, as in --by {parts[0]},{parts[1]}"
            raise ScorecardError("No more than two attributes can be crossed.", remedy)
        found.append(CROSS.join(parts))
    return list(dict.fromkeys(found))


def crossing(dimensions: Sequence[str]) -> list[str]:
    """Exactly two dimensions are also shown crossed."""
    is_pair = len(dimensions) == 2 and not any(CROSS in name for name in dimensions)
    return [CROSS.join(dimensions)] if is_pair else []


def is_clear(gap: Gap) -> bool:
    return gap["verdict"] != "within_noise"


def sentence(
    gaps: Sequence[Gap], *, names_language: bool, word_units: Mapping[str, str] | None = None
) -> str | None:
    """Tell one dimension's gaps, the average and then the surest first.

    `word_units` has each language's, which decides what its rate is called.
    """
    if not gaps:
        return None
    tested = [gap for gap in gaps if gap["low"] is not None]
    clear = sorted(filter(is_clear, gaps), key=lambda gap: (bool(gap["language"]), -_least(gap)))
    unit = gaps[0]["interval_unit"]
    if not tested:
        unjudged = f"No gap can be judged: that takes three {unit}s in each group of one language."
        return unjudged + f" {_POOLED}" * names_language
    alike = groupby(
        clear[:_MOST_TOLD], lambda gap: (gap["language"], gap["metric"], gap["against"])
    )
    parts = [_told(list(group), names_language, word_units or {}) for _, group in alike]
    if more := len(clear[_MOST_TOLD:]):
        parts.append(f"{counted(more, 'more gap is', 'more gaps are')} larger than noise.")
    if not clear and names_language:
        parts.append(
            "Within each language, this sample shows no gap larger than noise, though there may "
            "be one."
        )
    elif not clear:
        parts.append("This sample shows no gap larger than noise, though there may be one.")
    if untested := len(gaps) - len(tested):
        parts.append(f"{counted(untested, 'gap has', 'gaps have')} too few {unit}s to be judged.")
    if any(gap["interval_unit"] != "speaker" for gap in clear):
        parts.append("Without speaker labels, a gap may come from a few people.")
    if names_language:
        parts.append(_POOLED)
    return " ".join(parts)


def _least(gap: Gap) -> float:
    return min(abs(gap["low"] or 0), abs(gap["high"] or 0))


def _told(gaps: Sequence[Gap], names_language: bool, word_units: Mapping[str, str]) -> str:
    """Gaps against one group of one language."""
    first = gaps[0]
    where = "Averaged over the languages, compared"
    if language := first["language"]:
        where = f"In {language_name(language)}, compared" if names_language else "Compared"
    sizes = [
        f"{points(gap['difference'])} {'higher' if gap['difference'] > 0 else 'lower'} "
        f"for {gap['value']}"
        for gap in gaps
    ]
    units = [word_units.get(language)] if language else list(word_units.values())
    metric = Metric.pooled(first["metric"], units)
    return f"{where} with {first['against']}, the {metric.name} is {joined(sizes)}."
