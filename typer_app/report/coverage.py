"""What is said of a run that lacks some languages, in place of an overall rate."""

from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.labels import row_label
from typer_app.report.section import Record
from typer_app.store.queries import score_rows
from typer_app.verdicts.attention import rate_of
from typer_app.verdicts.coverage import is_partial
from typer_app.wording import Metric


def lack(total: Record) -> Text | None:
    """Say in a few words why a run has no overall rate, if it has none."""
    lacking, languages = len(total["languages_without_output"]), total["languages"] or 0
    if not is_partial(languages, lacking):
        return None
    return plural(
        "no output in {lacking} of {count} language",
        "no output in {lacking} of {count} languages",
        languages,
        lacking=lacking,
    )


def on_covered(covered: Sequence[Record]) -> Text | None:
    """State the pooled rate of the languages in which the system did write."""
    in_characters = all(row["primary_metric"] == "cer" for row in covered)
    column: score_rows.Metric = "cer" if in_characters else "wer"
    if (rate := rate_of(covered, column)) is None:
        return None
    errors = Metric.pooled(column, [row["word_unit"] for row in covered]).per_hundred(rate)
    if len(covered) == 1:
        language = row_label(covered[0])
        result = message("In {language} it made about {errors}.", language=language, errors=errors)
    else:
        result = message(
            "In the other {count} it made about {errors}.", count=len(covered), errors=errors
        )
    return sentences(result, message("Lower is better."))
