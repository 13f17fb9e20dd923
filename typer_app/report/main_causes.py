"""Say which cause stands out in a change, overall or in one language."""

from typer_app.messages import Text, message
from typer_app.report.cause_labels import CAUSE_LABELS
from typer_app.report.labels import row_label
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.explanation import ExplainedComparison, MainCause
from typer_app.wording import points, size_in_points


def on_whole(comparison: ExplainedComparison) -> Text | None:
    """Say what the overall change comes from. One that may be noise is given no cause."""
    # Causes are found in words, so a change in phonemes has none.
    if comparison.concentration is None or comparison.overall.metric == "per":
        return None
    if (main := comparison.overall_cause) is None:
        return message("No one cause stands out.")
    values = {"cause": CAUSE_LABELS[main.cause], "points": points(main.difference)}
    if main.difference < 0:
        variants = {
            "mostly": message(
                "It comes mostly from fewer errors due to {cause} ({points}).", **values
            ),
            "above_all": message(
                "It comes above all from fewer errors due to {cause} ({points}).", **values
            ),
            "partly": message(
                "It comes partly from fewer errors due to {cause} ({points}).", **values
            ),
        }
    else:
        variants = {
            "mostly": message("It comes mostly from {cause} ({points}).", **values),
            "above_all": message("It comes above all from {cause} ({points}).", **values),
            "partly": message("It comes partly from {cause} ({points}).", **values),
        }
    return variants[main.extent]


def on_language(main: MainCause) -> Text:
    """Say why a language is worse."""
    values = {
        "language": row_label(vars(main.row)),
        "cause": CAUSE_LABELS[main.cause],
        "part": part_of(main.difference, main.row),
    }
    if main.row.metric == "cer":
        variants = {
            "mostly": message(
                "{language} is worse in characters, mostly from {cause}: {part}.", **values
            ),
            "above_all": message(
                "{language} is worse in characters, above all from {cause}: {part}.", **values
            ),
            "partly": message(
                "{language} is worse in characters, partly from {cause}: {part}.", **values
            ),
        }
    else:
        variants = {
            "mostly": message("{language} is worse, mostly from {cause}: {part}.", **values),
            "above_all": message("{language} is worse, above all from {cause}: {part}.", **values),
            "partly": message("{language} is worse, partly from {cause}: {part}.", **values),
        }
    return variants[main.extent]


def part_of(part: float, whole: Difference) -> Text:
    """Write a part of a change as an amount, such as "4.5 of the 5.4 points".

    A part exceeds the whole if the rest went the other way.
    """
    size = abs(whole.difference or 0)
    if size_in_points(part) == size_in_points(size):  # the same once rounded
        return message("all {whole}", whole=points(size))
    if abs(part) > size:
        return message(
            "{part}, more than the whole change of {whole}", part=points(part), whole=points(size)
        )
    return message("{part} of the {whole}", part=size_in_points(part), whole=points(size))
