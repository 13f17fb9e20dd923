"""The table of languages, with the two averages at its foot."""

from collections.abc import Callable, Collection
from dataclasses import replace

from typer_app.messages import message, number
from typer_app.report import columns, scorecard_notes
from typer_app.report.labels import SCOPE_LABELS, row_label
from typer_app.report.section import Cell, Column, Link, Record, Table
from typer_app.store import Row
from typer_app.store.queries.score_rows import Totals
from typer_app.store.query import QueryResult
from typer_app.verdicts.coverage import covered_part
from typer_app.verdicts.scorecard_notes import SHARES
from typer_app.wording import CER, NOTHING, WER, Metric, percent

# What a row's language is, by the scoring's `slice_by`.
CONVENTIONS = {
    "audio": message(
        "Each row is the language spoken in the audio, whatever the speaker's first language."
    ),
    "reference": message(
        "Each row is the language of the reference text, whatever the audio's language."
    ),
    "speaker": message(
        "Each row is the speaker's first language, whatever language they spoke here."
    ),
}
_NOTABLE_SCRIPT_SHARE = 0.02  # of the words; a stray one in another script is not worth a remark
NO_OUTPUT = message("no output")
_AVERAGE_LABELS = {"macro": SCOPE_LABELS["macro"], "micro": message("All words pooled (micro)")}


def unless_silent(column: Column, silent: Collection[str]) -> Column:
    """Show no figure for the languages in which the system wrote nothing."""
    return replace(
        column, cell=lambda row: Cell(NOTHING) if row["language"] in silent else column.cell(row)
    )


def table(
    scoring_id: int,
    languages: QueryResult,
    total: Totals,
    *,
    names_ids: bool,
    is_short: bool = False,
) -> Table:
    """Make the table of languages. With `names_ids`, a note on one utterance says which."""

    def language_cell(row: Record) -> Cell:
        if row["language"] is None:
            return Cell(_AVERAGE_LABELS[row["scope"]])
        link = Link(row_label(row), scoring_id, row["language"])
        if not row["has_output"]:
            return Cell(link, NO_OUTPUT)
        metric = Metric.of(row["primary_metric"], row["word_unit"])
        judged_by = "" if metric == WER else message("judged by {metric}", metric=metric.label)
        return Cell(link, judged_by, warnings=scorecard_notes.of_row(row, names_id=names_ids))

    def is_judged_by(metric: str) -> Callable[[Record], bool]:
        return lambda row: row["primary_metric"] == metric

    silent = {row["language"] for row in languages.rows if not row["has_output"]}
    pooled = Metric.of(total["primary_metric"])
    of_sample, of_average = SHARES[pooled.column]
    share_heading = message("Share of characters") if pooled == CER else message("Share of words")
    # The short form has no sentence to say what the brackets hold.
    wer_heading = message("WER (95% interval)") if is_short else message("WER")
    cer_heading = message("CER (95% interval)") if is_short else message("CER")
    shown = [
        Column(message("Language"), language_cell, "name"),
        unless_silent(columns.rate(wer_heading, "wer", is_judged_by("wer")), silent),
        unless_silent(columns.rate(cer_heading, "cer", is_judged_by("cer")), silent),
        columns.count(message("Words"), "words"),
    ]
    if len(languages.rows) > 1 and not is_short:
        shown.append(columns.share(share_heading, of_sample))
        shown.append(columns.minor(columns.share(message("Share of average"), of_average)))
    shown.append(columns.minor(columns.count(message("Utterances"), "utterances")))
    if len(languages.rows) > 1 and any(map(_differs_as_written, languages.rows)):
        as_written = Column(message("As written"), _rate_as_written, "number")
        shown.insert(3, unless_silent(as_written, silent))
    if total["speakers"]:
        shown.append(columns.count(message("Speakers"), "speakers"))
    if not is_short:
        error_kinds = Column(message("Wrong, dropped, added, %"), _kinds_of_error, "number")
        shown.append(unless_silent(error_kinds, silent))
    has_averages = len(languages.rows) > 1 and not covered_part(languages.rows)
    foot = _averages(total, languages.fields) if has_averages else ()
    return Table(message("Languages"), languages, shown, foot=foot)


def short_table(scoring_id: int, languages: QueryResult, total: Totals) -> Table:
    """Make the table of languages with only the columns that fit on a terminal's line."""
    return table(scoring_id, languages, total, names_ids=True, is_short=True)


def notable_script_share(row: Record) -> float | None:
    """Give the share of the words that came out in another script, unless it is slight."""
    share: float = row["other_script_share"] or 0
    return share if share >= _NOTABLE_SCRIPT_SHARE else None


def _differs_as_written(row: Record) -> bool:
    return row["rate_as_written"] not in (None, row["rate"])


def _rate_as_written(row: Record) -> Cell:
    rate, detail = row.get(f"{row['primary_metric']}_as_written"), ""
    if share := notable_script_share(row):
        detail = message("{share} in another script", share=percent(share, 0))
    return Cell(percent(rate), detail, rate)


def _kinds_of_error(row: Record) -> Cell:
    shares = [row[f"{kind}_share"] for kind in ("substitution", "deletion", "insertion")]
    if None in shares:
        return Cell(NOTHING, value=shares[0])
    wrong, dropped, added = (number(100 * share) for share in shares)
    words = message("{wrong}/{dropped}/{added}", wrong=wrong, dropped=dropped, added=added)
    return Cell(words, value=shares[0])


def _averages(total: Totals, fields: list[str]) -> list[Row]:
    """Give the language average and the pooled rate the shape of a language's row."""

    def row(scope: str, figures: Row) -> Row:
        prefix = f"{scope}_"
        rates = {
            name.removeprefix(prefix): value
            for name, value in total.items()
            if name.startswith(prefix)
        }
        naming = {"scope": scope, "primary_metric": total["primary_metric"]}
        return dict.fromkeys(fields) | figures | rates | naming

    return [
        row("macro", {"macro_share": 1, "macro_cer_share": 1}),
        row("micro", {**total, "word_share": 1, "char_share": 1}),
    ]
