"""Which groups a user means, and what the gaps between groups allow one to say."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.errors import ScorecardError
from typer_app.store.queries.groups import CROSS, Dimension, Gap
from typer_app.wording import quoted


@dataclass(frozen=True)
class GapSummary:
    """What one dimension's gaps show."""

    clear: list[Gap]  # larger than noise: those averaged over the languages, then the surest
    tested: int
    untested: int  # these have too few speakers
    interval_unit: str

    @property
    def lacks_speaker_labels(self) -> bool:
        """Tell whether a clear gap could come from a few people, for all that the labels show."""
        return any(gap["interval_unit"] != "speaker" for gap in self.clear)


def named(by: Sequence[str], available: Sequence[Dimension]) -> list[str]:
    """List the dimensions that `--by` names. Two names with a comma between them are crossed."""
    names = [dimension.name for dimension in available]
    chosen = []
    for given in (option.strip().lower() for option in by):
        parts = [given] if given in names else given.replace(CROSS, ",").split(",")
        parts = list(dict.fromkeys(part.strip() for part in parts))
        if unknown := [part for part in parts if part not in names]:
            remedy = f"It has: {', '.join(names)}." if names else "Add attributes with --metadata."
            raise ScorecardError(f"This run has no attribute {quoted(unknown[0])}.", remedy)
        if len(parts) > 2:
            remedy = f"Name two, as in --by {parts[0]},{parts[1]}"
            raise ScorecardError("No more than two attributes can be crossed.", remedy)
        chosen.append(CROSS.join(parts))
    return list(dict.fromkeys(chosen))


def crossing(dimensions: Sequence[str]) -> list[str]:
    """Give the crossed dimension that is shown as well when exactly two are asked for."""
    is_pair = len(dimensions) == 2 and not any(CROSS in name for name in dimensions)
    return [CROSS.join(dimensions)] if is_pair else []


def is_tested(gap: Gap) -> bool:
    return gap["low"] is not None


def is_clear(gap: Gap) -> bool:
    return gap["verdict"] != "within_noise"


def summary(gaps: Sequence[Gap]) -> GapSummary:
    """Sum up the gaps of one dimension. There must be at least one."""
    clear = sorted(
        filter(is_clear, gaps), key=lambda gap: (bool(gap["language"]), -_smallest_likely_size(gap))
    )
    tested = sum(map(is_tested, gaps))
    return GapSummary(clear, tested, len(gaps) - tested, gaps[0]["interval_unit"])


def _smallest_likely_size(gap: Gap) -> float:
    return min(abs(gap["low"] or 0), abs(gap["high"] or 0))
