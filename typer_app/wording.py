"""How figures are written, wherever they are shown. Rounding happens here and nowhere else."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

NOTHING = "–"
TOO_UNEVEN = "this sample cannot tell"
_WIDEST_TELLING = 3  # 300 points
VERDICT_LABELS = {
    "better": "better",
    "worse": "worse",
    "within_noise": "within noise",
    "within_floor": "within the human floor",
    "not_comparable": "not comparable",
    "unsettled": "unsettled",
    "not_covered": "not covered",
}


@dataclass(frozen=True)
class Metric:
    """An error rate, with the one name and unit that it has wherever it is shown."""

    column: str  # what the views and the JSON call it
    label: str
    name: str
    unit: str

    @staticmethod
    def of(column: str | None, word_unit: str | None = None) -> "Metric":
        """Name one language's rate. Where characters count as words, WER is called MER."""
        if column == "cer":
            return CER
        return MER if word_unit == "mixed" else WER

    @staticmethod
    def pooled(column: str | None, word_units: Iterable[str | None]) -> "Metric":
        """Name the rate of several languages together, which is MER only if each of theirs is."""
        return Metric.of(column, "mixed" if set(word_units) == {"mixed"} else None)

    @property
    def term(self) -> str:
        """Give its key in the site's glossary."""
        return self.label.lower()

    def per_hundred(self, rate: float) -> str:
        errors = f"{rate * 100:.0f}" if rate >= 0.1 else f"{rate * 100:.1f}"
        return f"{errors} errors per 100 {self.unit}"

    def mark(self, name: str) -> str:
        """Add the label to a row's name, unless it is the usual one."""
        return name if self == WER else f"{name}, {self.label}"


WER = Metric("wer", "WER", "word error rate", "words")
CER = Metric("cer", "CER", "character error rate", "characters")
MER = Metric("wer", "MER", "mixed error rate", "words and Chinese characters")


def _hundredfold(fraction: float) -> float:
    """Without the last digits, by which two ways to compute one rate could round apart."""
    return round(fraction * 100, 9)


def percent(rate: float | None, digits: int = 1) -> str:
    if rate is None:
        return NOTHING
    if not digits and (0 < rate <= 0.005 or 0.995 <= rate < 1):
        digits = 1  # 0% would read as none, and 100% as all
    return ">9,999%" if rate >= 100 else f"{_hundredfold(rate):,.{digits}f}%"


def language_label(row: Mapping[str, Any]) -> str:
    return Metric.of(row["primary_metric"], row.get("word_unit")).mark(row["language_name"])


def is_too_wide(low: float, high: float) -> bool:
    """Whether an interval is so wide that its ends tell a reader nothing."""
    return high - low > max(_WIDEST_TELLING, 3 * min(abs(low), abs(high)))


def interval(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return "no interval"
    if is_too_wide(low, high):
        return TOO_UNEVEN
    # Rounding must not make an interval look as if it had no width.
    digits = next((n for n in range(1, 5) if percent(low, n) != percent(high, n)), 1)
    return f"{percent(low, digits).removesuffix('%')}–{percent(high, digits)}"


def rate_with_interval(rate: float | None, low: float | None, high: float | None) -> str:
    return percent(rate) if low is None else f"{percent(rate)} ({interval(low, high)})"


def signed(difference: float | None) -> str:
    """In percentage points."""
    if difference is None:
        return NOTHING
    digits = 2 if 0 < abs(difference) < 0.001 else 1
    return f"{_hundredfold(difference):+,.{digits}f}".replace("-", "−") if difference else "0.0"


def points(difference: float) -> str:
    return f"{signed(abs(difference)).removeprefix('+')} points"


def signed_interval(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return "no interval"
    return TOO_UNEVEN if is_too_wide(low, high) else f"{signed(low)} to {signed(high)}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def capitalized(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(text: str) -> str:
    """A user's text for a message: short, and with no control characters."""
    return repr(text if len(text) <= 80 else f"{text[:79]}…")


def listed(texts: Sequence[str], most: int = 12) -> str:
    return ", ".join([quoted(text) for text in texts[:most]] + ["…"] * (len(texts) > most))
