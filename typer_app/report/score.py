"""The short answer of `score`: a sentence, a table, and how it was measured."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from typer_app.alignment import Alignment
from typer_app.languages import NOT_STATED
from typer_app.messages import Text, message, plural, sentences
from typer_app.report import columns, coverage
from typer_app.report.headline import qualifications
from typer_app.report.interval_units import UNIT_NOTES
from typer_app.report.labels import row_label
from typer_app.report.section import Block, Bullets, Paragraph, Table
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.store.queries.score import WorstUtterance
from typer_app.verdicts.coverage import covered_part
from typer_app.wording import Metric, percent, rate_with_interval

WORST_TITLE = message("The utterances with most errors")
_EXCERPT_STEPS = 40
_LEAD_IN = 4  # correct words before an excerpt's first error


def rows_with_total(total: Row, languages: Sequence[Row]) -> list[Row]:
    """List the languages and, if there are several, all of them pooled."""
    if len(languages) == 1:
        return list(languages)
    pooled = {name.removeprefix("micro_"): value for name, value in total.items()}
    return [*languages, pooled | {"language": None}]


def with_rates(rows: Sequence[Row]) -> list[Row]:
    """Blank, in `rows_with_total`, the rates of a language with no output and so of the total."""
    if not covered_part(rows[:-1]):
        return list(rows)
    rates = dict.fromkeys(name for name in rows[0] if name.startswith(("wer", "cer")))
    return [row if row.get("has_output") else row | rates for row in rows]


def blocks(scoring: Scoring, rows: Sequence[Row], notes: Sequence[str]) -> list[Block]:
    """Give the answer from `rows_with_total`."""
    pooled = rows[-1]
    return [
        Paragraph(_answer(scoring, rows), tone="lead"),
        Paragraph(_as_written(rows)),
        _table(with_rates(rows)),
        Bullets(notes),
        Paragraph(method(scoring, pooled), tone="aside"),
    ]


def main_column(row: Mapping[str, Any]) -> str:
    """Choose between the two rates that the short answer has."""
    return "cer" if row["primary_metric"] == "cer" else "wer"


def pooled_metric(rows: Sequence[Row]) -> Metric:
    units = [row["word_unit"] for row in rows if row["language"]]
    return Metric.pooled(main_column(rows[-1]), units)


def method(scoring: Scoring, pooled: Row) -> Text:
    """Name the normalizer, and say what the intervals go by."""
    signed = message(
        "Scored with the {normalizer} normalizer (signature {signature}).",
        normalizer=scoring.normalizer,
        signature=scoring.signature,
    )
    if not pooled.get("has_output", True):
        return signed
    if pooled["wer_low"] is None:
        return sentences(signed, message("The sample is too small for an interval."))
    in_brackets = message("The 95% intervals are in brackets.")
    return sentences(signed, in_brackets, UNIT_NOTES.get(pooled["interval_unit"]))


def _answer(scoring: Scoring, rows: Sequence[Row]) -> Text:
    pooled, metric = rows[-1], pooled_metric(rows)
    rate, low, high = (pooled[metric.column + end] for end in ("", "_low", "_high"))
    if rate is None:
        return message("There is no error rate, because the references hold no words.")
    if covered := covered_part(rows[:-1]):
        return sentences(
            message("There is no overall rate: {lack}.", lack=coverage.lack(pooled)),
            coverage.on_covered(covered),
            message(
                "With every word counted as dropped where there is no output, the {metric} is "
                "{rate}.",
                metric=metric.name,
                rate=percent(rate),
            ),
        )
    result = plural(
        "The {metric} is {rate} on {count} utterance.",
        "The {metric} is {rate} on {count} utterances.",
        pooled["utterances"],
        metric=metric.name,
        rate=rate_with_interval(rate, low, high),
    )
    return sentences(result, qualifications(scoring, rate))


def _as_written(rows: Sequence[Row]) -> Text | None:
    column = pooled_metric(rows).column
    rate, as_written = rows[-1][column], rows[-1][f"{column}_as_written"]
    if as_written is None or as_written == rate or covered_part(rows[:-1]):
        return None
    return message(
        "As written, before any other way to write a word is forgiven, it is {rate}.",
        rate=percent(as_written),
    )


def _table(rows: Sequence[Row]) -> Table:
    shown = [columns.rate(message("WER"), "wer")]
    if any(row["wer_as_written"] not in (None, row["wer"]) for row in rows):
        shown.append(columns.share(message("As written"), "wer_as_written", 1))
    shown += [
        columns.rate(message("CER"), "cer"),
        columns.count(message("Words"), "words"),
        columns.count(message("Wrong"), "substitutions"),
        columns.count(message("Dropped"), "deletions"),
        columns.count(message("Added"), "insertions"),
    ]
    if rows[-1]["language"] != NOT_STATED:
        shown.insert(0, columns.name(message("Language"), row_label))
    return Table.of_rows(message("Error rates"), rows, shown, totals=int(len(rows) > 1))


def worst_label(utterance: WorstUtterance) -> Text:
    if utterance.metric == "cer":
        return plural(
            "Utterance {id}, with {count} character error",
            "Utterance {id}, with {count} character errors",
            utterance.char_errors,
            id=utterance.utterance_id,
        )
    return plural(
        "Utterance {id}, with {count} word error",
        "Utterance {id}, with {count} word errors",
        utterance.errors,
        id=utterance.utterance_id,
    )


def worst_steps(alignment: Alignment) -> slice:
    """Choose the steps to quote: a whole short utterance, or else its longest run of errors."""
    runs = re.finditer("[SDI]+", alignment.ops)
    longest = max(runs, key=lambda run: len(run[0]), default=None)
    start = longest.start() - _LEAD_IN if longest else 0
    start = max(0, min(start, len(alignment.ops) - _EXCERPT_STEPS))
    return slice(start, start + _EXCERPT_STEPS)
