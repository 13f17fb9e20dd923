"""Say why a language or a protected slice needs most attention."""

from collections.abc import Sequence

from typer_app.report import scorecard_notes
from typer_app.store.queries.score_rows import LanguageScores, Metric
from typer_app.verdicts import sentences
from typer_app.verdicts.attention import Attention, peers, rate_of
from typer_app.verdicts.compare import Comparison
from typer_app.wording import Metric as NamedMetric
from typer_app.wording import counted, percent, rate_with_interval


def sentence(
    item: Attention, languages: Sequence[LanguageScores], comparison: Comparison | None
) -> str:
    if item.finding:
        return f"{item.name} needs most attention, because it fails a rule of the release gate."
    (row,) = (row for row in languages if row["language"] == item.language)
    if item.change and comparison:
        metric = NamedMetric.of(row["primary_metric"], row["word_unit"])
        return (
            f"{item.name} needs most attention: its {metric.name} rose from "
            f"{percent(item.change.baseline)} for {sentences.names(comparison)[0]} to "
            f"{percent(item.change.candidate)}."
        )
    if item.reason == "no_output":
        return _on_no_output(item, languages)
    return _on_high_rate(item, row, languages)


def _on_no_output(item: Attention, languages: Sequence[LanguageScores]) -> str:
    covered = [row for row in languages if row["has_output"]]
    said = [f"The system wrote nothing in {item.name}."]
    if others := len(languages) - len(covered) - 1:
        more = counted(others, "other language")
        said = [f"The system wrote nothing in {item.name} or in {more}."]
    column: Metric = "cer" if all(row["primary_metric"] == "cer" for row in covered) else "wer"
    if (rate := rate_of(covered, column)) is not None:
        metric = NamedMetric.pooled(column, [row["word_unit"] for row in covered])
        where = covered[0]["language_name"] if len(covered) == 1 else f"the other {len(covered)}"
        said.append(f"In {where} it made about {metric.per_hundred(rate)}.")
    return " ".join(said)


def _on_high_rate(item: Attention, row: LanguageScores, languages: Sequence[LanguageScores]) -> str:
    metric = NamedMetric.of(row["primary_metric"], row["word_unit"])
    rate = rate_with_interval(row["rate"], row["rate_low"], row["rate_high"])
    group, pooled = peers(row, languages), percent(item.peer_rate)
    if len(group) == len(languages):
        said = [
            f"{item.name} needs most attention, with a {metric.name} of {rate} where the whole "
            f"sample's is {pooled}."
        ]
    else:
        said = [
            f"{item.name} needs most attention, with a {metric.name} of {rate} where the "
            f"{len(group)} languages in its script have {pooled} together."
        ]
    column, share = scorecard_notes.top_utterance(row)
    if row["top_utterance"] is not None and column == metric.column:
        said.append(f"One utterance causes {percent(share, 0)} of it.")
    if not item.is_clear:
        said.append("In a sample of this size, the gap may be noise.")
    return " ".join(said)
