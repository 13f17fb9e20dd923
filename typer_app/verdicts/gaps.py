"""Which groups a user means, and what the gaps between groups allow one to say."""

from collections.abc import Sequence

from typer_app.errors import ScorecardError
from typer_app.languages import language_name
from typer_app.store.groups import CROSS, Dimension, Gap
from typer_app.wording import METRIC_NAMES, counted, percent, quoted

CAVEAT = (
    "Each group is set against the largest one in the same language, with verdicts adjusted for "
    "the number of gaps. Groups also differ in what they said and how they were recorded, so a "
    "gap does not show what causes it."
)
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


def sentence(gaps: Sequence[Gap], *, names_language: bool) -> str | None:
    """About one dimension's gaps, the clearest first."""
    if not gaps:
        return None
    tested = [gap for gap in gaps if gap["low"] is not None]
    clear = sorted(filter(is_clear, gaps), key=lambda gap: (bool(gap["language"]), gap["p_value"]))
    unit = gaps[0]["interval_unit"]
    if not tested:
        return f"No gap can be judged: that takes three {unit}s in each group of one language."
    parts = [_told(gap, names_language) for gap in clear[:_MOST_TOLD]]
    if more := len(clear[_MOST_TOLD:]):
        parts.append(f"{counted(more, 'more gap is', 'more gaps are')} larger than noise.")
    if not clear:
        parts.append("This sample shows no gap larger than noise, though there may be one.")
    if untested := len(gaps) - len(tested):
        parts.append(f"{counted(untested, 'gap has', 'gaps have')} too few {unit}s to be judged.")
    if any(gap["interval_unit"] != "speaker" for gap in clear):
        parts.append("Without speaker labels, a gap may come from a few people.")
    return " ".join(parts)


def _told(gap: Gap, names_language: bool) -> str:
    where = "Averaged over the languages, the"
    if gap["language"]:
        where = f"In {language_name(gap['language'])}, the" if names_language else "The"
    return (
        f"{where} {METRIC_NAMES[gap['metric']]} is {'higher' if gap['difference'] > 0 else 'lower'}"
        f" for {gap['value']} than for {gap['against']}: {percent(gap['rate'])} against "
        f"{percent(gap['against_rate'])}."
    )
