"""The table of languages, and why its two averages differ."""

from collections.abc import Callable, Collection
from dataclasses import replace

from typer_app.report import columns, scorecard_notes
from typer_app.report.section import Cell, Column, Link, Record, Table
from typer_app.store import Row
from typer_app.store.queries.score_rows import LanguageScores, Totals
from typer_app.store.query import QueryResult
from typer_app.wording import CER, NOTHING, WER, Metric, percent

CONVENTIONS = {
    "audio": "Each row is the language spoken in the audio, whatever the speaker's first language.",
    "reference": "Each row is the language of the reference text, whatever the audio's language.",
    "speaker": "Each row is the speaker's first language, whatever language they spoke here.",
}
# For each metric, the columns with a language's share of the sample and of the language average.
SHARES = {"wer": ("word_share", "macro_share"), "cer": ("char_share", "macro_cer_share")}
NO_OUTPUT = "no output"


def unless_silent(column: Column, silent: Collection[str]) -> Column:
    """Show no figure for the languages in which the system wrote nothing."""
    return replace(
        column, cell=lambda row: Cell(NOTHING) if row["language"] in silent else column.cell(row)
    )


def table(scoring_id: int, languages: QueryResult, total: Totals, *, names_ids: bool) -> Table:
    """With `names_ids`, a warning about one utterance says which."""

    def language(row: Record) -> Cell:
        if row["language"] is None:
            return Cell(row["language_name"])
        link = Link(row["language_name"], scoring_id, row["language"])
        if not row["has_output"]:
            return Cell(link, NO_OUTPUT)
        metric = Metric.of(row["primary_metric"], row["word_unit"])
        return Cell(
            link,
            "" if metric == WER else f"judged by {metric.label}",
            warnings=scorecard_notes.of_row(row, names_id=names_ids),
        )

    def is_judged_by(metric: str) -> Callable[[Record], bool]:
        return lambda row: row["primary_metric"] == metric

    silent = {row["language"] for row in languages.rows if not row["has_output"]}
    pooled = Metric.of(total["primary_metric"])
    of_sample, of_average = SHARES[pooled.column]
    shown = [
        Column("Language", language, "name"),
        unless_silent(columns.rate("WER", "wer", is_judged_by("wer")), silent),
        unless_silent(columns.rate("CER", "cer", is_judged_by("cer")), silent),
        columns.count("Words", "words"),
        columns.share(f"Share of {pooled.unit}", of_sample),
        columns.minor(columns.share("Share of average", of_average)),
        columns.minor(columns.count("Utterances", "utterances")),
        *[columns.count("Speakers", "speakers")] * bool(total["speakers"]),
        unless_silent(Column("Wrong, dropped, added, %", _kinds_of_error, "number"), silent),
    ]
    made = Table("Languages", languages, shown)
    return replace(made, foot=_averages(total, languages.fields)) if made.rows[1:] else made


def _kinds_of_error(row: Record) -> Cell:
    shares = [row[f"{kind}_share"] for kind in ("substitution", "deletion", "insertion")]
    written = NOTHING if None in shares else "/".join(f"{100 * share:.0f}" for share in shares)
    return Cell(written, value=shares[0])


def _averages(total: Totals, fields: list[str]) -> list[Row]:
    def row(name: str, average: str, figures: Row) -> Row:
        rates = {k.removeprefix(average): v for k, v in total.items() if k.startswith(average)}
        naming = {"language_name": name, "primary_metric": total["primary_metric"]}
        return dict.fromkeys(fields) | figures | rates | naming

    return [
        row("Language average (macro)", "macro_", {"macro_share": 1, "macro_cer_share": 1}),
        row("All words pooled (micro)", "micro_", {**total, "word_share": 1, "char_share": 1}),
    ]


def on_averages(total: Totals, languages: list[LanguageScores]) -> str:
    """Explain the gap between the two averages, in the metric that the sample is judged by."""
    if len(languages) < 2:
        return "With one language, the pooled rate and the average language's rate are the same."
    metric = Metric.of(total["primary_metric"])
    meaning = (
        f"The pooled rate (micro) counts every {'character' if metric == CER else 'word'} once, so "
        "large languages weigh most. The language average (macro) counts every language once."
    )
    if not all(row["has_output"] for row in languages):
        return f"{meaning} Both count a language with no output as all wrong."
    of_sample, of_average = SHARES[metric.column]
    sample: Record = total
    rows: list[Record] = [*languages]
    rated = [row for row in rows if row[of_average] is not None]
    micro, macro = (sample[f"{average}_{metric.column}"] or 0 for average in ("micro", "macro"))
    if not rated or abs(macro - micro) <= 0.03 * micro:
        return f"{meaning} Here they are close."
    is_higher = macro > micro

    def excess(row: Record) -> float:
        return float(row[metric.column] - micro)

    def pull(row: Record) -> float:
        """The language's part in macro minus micro. The parts sum to the gap."""
        return float(1 / len(rated) - row[of_sample]) * excess(row)

    above = [row for row in rated if excess(row) > 0] or rated
    row = (max if is_higher else min)(above, key=pull)
    reason = "smaller languages have higher rates" if is_higher else "larger ones have higher rates"
    return (
        f"{meaning} Here the average is {'higher' if is_higher else 'lower'} because {reason}: "
        f"{row['language_name']} has {percent(row[of_sample], 0)} of the {metric.unit}, and its "
        f"rate makes up {percent(row[of_average], 0)} of the average."
    )
