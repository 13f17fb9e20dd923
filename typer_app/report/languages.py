"""The table of languages, and why its two averages differ."""

from collections.abc import Callable
from dataclasses import replace

from typer_app.report import cautions, columns
from typer_app.report.section import Cell, Column, Link, Record, Table
from typer_app.store import Row
from typer_app.store.published import QueryResult
from typer_app.store.score_rows import LanguageScores, Totals
from typer_app.wording import NOTHING, metric_label, percent

CONVENTIONS = {
    "audio": "Each row is the language spoken in the audio, whatever the speaker's first language.",
    "reference": "Each row is the language of the reference text, whatever the audio's language.",
    "speaker": "Each row is the speaker's first language, whatever language they spoke here.",
}


def table(scoring_id: int, languages: QueryResult, total: Totals, *, names_ids: bool) -> Table:
    """With `names_ids`, a warning about one utterance says which."""

    def language(row: Record) -> Cell:
        if row["language"] is None:
            return Cell(row["language_name"])
        link = Link(row["language_name"], scoring_id, row["language"])
        metric = metric_label(row["primary_metric"], row["word_unit"])
        return Cell(
            link,
            f"judged by {metric}" * (metric != "WER"),
            warnings=cautions.of_row(row, names_id=names_ids),
        )

    def is_judged_by(metric: str) -> Callable[[Record], bool]:
        return lambda row: row["primary_metric"] == metric

    shown = [
        Column("Language", language, "name"),
        columns.rate("WER", "wer", is_judged_by("wer")),
        columns.rate("CER", "cer", is_judged_by("cer")),
        columns.count("Words", "words"),
        columns.share("Share of words", "word_share"),
        columns.minor(columns.share("Share of average", "macro_share")),
        columns.minor(columns.count("Utterances", "utterances")),
        *[columns.count("Speakers", "speakers")] * bool(total["speakers"]),
        Column("Wrong, dropped, added, %", _kinds_of_error, "number"),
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
        row("Language average (macro)", "macro_", {"macro_share": 1}),
        row("All words pooled (micro)", "micro_", {**total, "word_share": 1}),
    ]


def on_averages(total: Totals, languages: list[LanguageScores]) -> str:
    rated = [row for row in languages if row["macro_share"] is not None]
    if len(languages) < 2:
        return "With one language, the pooled rate and the average language's rate are the same."
    meaning = (
        "The pooled rate (micro) counts every word once, so large languages weigh most. "
        "The language average (macro) counts every language once."
    )
    micro, macro = total["micro_wer"] or 0, total["macro_wer"] or 0
    if not rated or abs(macro - micro) <= 0.03 * micro:
        return f"{meaning} Here they are close."
    is_higher = macro > micro

    def excess(row: LanguageScores) -> float:
        return (row["wer"] or 0) - micro

    def pull(row: LanguageScores) -> float:
        """The language's part in macro minus micro. The parts sum to the gap."""
        return (1 / len(rated) - (row["word_share"] or 0)) * excess(row)

    above = [row for row in rated if excess(row) > 0] or rated
    row = (max if is_higher else min)(above, key=pull)
    reason = "smaller languages have higher rates" if is_higher else "larger ones have higher rates"
    return (
        f"{meaning} Here the average is {'higher' if is_higher else 'lower'} because {reason}: "
        f"{row['language_name']} has {percent(row['word_share'], 0)} of the words, and its rate "
        f"makes up {percent(row['macro_share'], 0)} of the average."
    )
