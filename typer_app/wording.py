"""How figures are written, wherever they are shown. Rounding happens here and nowhere else."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from typer_app.messages import Locale, Text, figure, message, message_in, number, sentences

NOTHING = Text(lambda locale: ["–"])
NO_INTERVAL = message("no interval")
TOO_UNEVEN = message("this sample cannot tell")
_WIDEST_TELLING = 3  # 300 points
VERDICT_LABELS = {
    "better": message("better"),
    "worse": message("worse"),
    "within_noise": message("within noise"),
    "within_floor": message("within the human floor"),
    "not_comparable": message("not comparable"),
    "unsettled": message("unsettled"),
    "not_covered": message("not covered"),
}


@dataclass(frozen=True)
class Metric:
    """An error rate, with the one name and unit that it has wherever it is shown."""

    column: str  # what the views and the JSON call it
    label: str
    name: Text
    unit: Text
    unit_after_100: Text  # Arabic has another form there

    @staticmethod
    def of(column: str | None, word_unit: str | None = None) -> "Metric":
        """Name one language's rate. Where characters count as words, WER is called MER."""
        if column == "cer":
            return CER
        if column == "per":
            return PER
        return MER if word_unit == "mixed" else WER

    @staticmethod
    def pooled(column: str | None, word_units: Iterable[str | None]) -> "Metric":
        """Name the rate of several languages together, which is MER only if each of theirs is."""
        return Metric.of(column, "mixed" if set(word_units) == {"mixed"} else None)

    @property
    def term(self) -> str:
        """Give its key in the site's glossary."""
        return self.label.lower()

    def per_hundred(self, rate: float) -> Text:
        errors = number(rate * 100, 0 if rate >= 0.1 else 1)
        return message("{errors} errors per 100 {units}", errors=errors, units=self.unit_after_100)

    def mark(self, name: str) -> str:
        """Add the label to a row's name, unless it is the usual one."""
        return name if self == WER else message("{name}, {metric}", name=name, metric=self.label)


WER = Metric(
    "wer", "WER", message("word error rate"), message("words"), message_in("after 100", "words")
)
CER = Metric(
    "cer",
    "CER",
    message("character error rate"),
    message("characters"),
    message_in("after 100", "characters"),
)
PER = Metric(
    "per",
    "PER",
    message("phoneme error rate"),
    message("phonemes"),
    message_in("after 100", "phonemes"),
)
MER = Metric(
    "wer",
    "MER",
    message("mixed error rate"),
    message("words and Chinese characters"),
    message_in("after 100", "words and Chinese characters"),
)


def _hundredfold(fraction: float, digits: int) -> Text:
    """Drop the last digits first, by which two ways to compute one rate could round apart."""
    return number(round(fraction * 100, 9), digits)


def _percentage(rate: float, digits: int) -> Text:
    """Write a rate in percent, without the sign."""
    if not digits and (0 < rate <= 0.005 or 0.995 <= rate < 1):
        digits = 1  # 0% would read as none, and 100% as all
    return message(">{most}", most=9999) if rate >= 100 else _hundredfold(rate, digits)


def percent(rate: float | None, digits: int = 1) -> Text:
    if rate is None:
        return NOTHING
    return figure(message("{number}%", number=_percentage(rate, digits)))


def is_too_wide(low: float, high: float) -> bool:
    """Tell whether an interval is so wide that its ends tell a reader nothing."""
    return high - low > max(_WIDEST_TELLING, 3 * min(abs(low), abs(high)))


def interval(low: float | None, high: float | None) -> Text:
    if low is None or high is None:
        return NO_INTERVAL
    if is_too_wide(low, high):
        return TOO_UNEVEN
    # Rounding must not make an interval look as if it had no width.
    digits = next((n for n in range(1, 5) if round(low * 100, n) != round(high * 100, n)), 1)
    return figure(message("{low}–{high}", low=_percentage(low, digits), high=percent(high, digits)))


def rate_with_interval(rate: float | None, low: float | None, high: float | None) -> Text:
    if low is None:
        return percent(rate)
    return message("{rate} ({interval})", rate=percent(rate), interval=interval(low, high))


def size_in_points(difference: float) -> Text:
    """Write the size of a difference in points, with neither sign nor unit."""
    return _hundredfold(abs(difference), 2 if 0 < abs(difference) < 0.001 else 1)


def signed(difference: float | None) -> Text:
    """Write a difference in percentage points, with its sign."""
    if difference is None:
        return NOTHING
    size = size_in_points(difference)
    if not difference:
        return size
    sign = "+" if difference > 0 else "−"
    return Text(lambda locale: [locale.in_order(sign + size.in_locale(locale))])


def points(difference: float) -> Text:
    """Write the size of a difference, without its sign."""
    return message("{size} points", size=size_in_points(difference))


def signed_interval(low: float | None, high: float | None) -> Text:
    if low is None or high is None:
        return NO_INTERVAL
    if is_too_wide(low, high):
        return TOO_UNEVEN
    return message("{low} to {high}", low=signed(low), high=signed(high))


def capitalized(label: str) -> str:
    """Begin a label with a capital. Unlike str.capitalize, leave the other letters as they are."""
    if not isinstance(label, Text):
        return label[:1].upper() + label[1:]

    def pieces(locale: Locale) -> list[object]:
        first, *rest = label.pieces(locale) or [""]
        return [capitalized(first) if type(first) is str else first, *rest]

    return Text(pieces)


def with_commas(names: Sequence[object]) -> Text:
    """List names or labels with commas alone."""
    return sentences(*names, separator=message(", "))


def joined(names: Sequence[object]) -> Text:
    """List names or labels, with "and" before the last."""
    if len(names) < 2:
        return sentences(*names)
    return message("{first} and {last}", first=with_commas(names[:-1]), last=names[-1])


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


# The rest is for errors and notes about input, which stay in English.


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quoted(text: str) -> str:
    """Write a user's text for an error: short, and with no control characters."""
    return repr(text if len(text) <= 80 else f"{text[:79]}…")


def listed(texts: Sequence[str], most: int = 12) -> str:
    shown = [quoted(text) for text in texts[:most]]
    return ", ".join([*shown, "…"] if len(texts) > most else shown)
