"""Which language or group of a scoring needs most attention."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from typer_app.store import Row
from typer_app.store.queries.compare import Difference
from typer_app.store.queries.score_rows import LanguageScores, Metric, Totals
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.gate_decision import Finding
from typer_app.verdicts.gate_status import GateStatus

MOST_SHOWN = 3


@dataclass(frozen=True)
class Attention:
    """A language, or a slice that a rule protects, and why to look at it."""

    reason: Literal["failed_rule", "regression", "no_output", "high_rate"]
    language: str | None
    language_name: str | None = None  # as stored; a failed rule is named from its finding
    is_clear: bool = True  # false for a high rate that may be noise
    peer_rate: float | None = None  # for a high rate: the pooled rate that it is set against
    finding: Finding | None = field(default=None, repr=False)
    change: Difference | None = field(default=None, repr=False)


def needing_attention(
    languages: Sequence[LanguageScores],
    gate_status: GateStatus | None = None,
    comparison: Comparison | None = None,
) -> list[Attention]:
    """List failed rules, then regressions, then languages with no output, then high rates.

    A language is listed once, for the first of these that applies to it.
    """
    first: dict[object, Attention] = {}
    for item in (
        *_failed_rules(gate_status),
        *_regressions(languages, comparison),
        *_without_output(languages),
        *_high_rates(languages),
    ):
        first.setdefault(_subject(item), item)
    return list(first.values())[:MOST_SHOWN]


def _subject(item: Attention) -> object:
    """Identify what an item is about: its language, or else the slice of its rule."""
    if item.language or item.finding is None:
        return item.language
    if item.finding.in_english:
        return item.finding.in_english.slice
    return item.finding.attribute, item.finding.attribute_value


def _failed_rules(gate_status: GateStatus | None) -> Iterator[Attention]:
    if gate_status is None or gate_status.decision is None:
        return
    for finding in gate_status.decision.findings:
        if finding.outcome == "fail":
            yield Attention("failed_rule", finding.language, finding=finding)


def _regressions(
    languages: Sequence[LanguageScores], comparison: Comparison | None
) -> Iterator[Attention]:
    # With one language there is none to choose, and the comparison has said it all.
    if comparison is None or len(languages) < 2:
        return
    names = {row["language"]: row["language_name"] for row in languages if row["has_output"]}
    rises = [
        row
        for row in comparison.languages
        if row.verdict in ("worse", "within_floor") and (row.difference or 0) > 0
    ]

    def severity(row: Difference) -> tuple[bool, float]:
        """Take a rise as a share of the rate, since points differ in worth between scripts."""
        return row.verdict == "worse", (row.difference or 0) / (row.candidate or 1)

    for row in sorted(rises, key=severity, reverse=True):
        if row.language in names:
            yield Attention("regression", row.language, names[row.language], change=row)


def _without_output(languages: Sequence[LanguageScores]) -> Iterator[Attention]:
    for row in languages:
        if not row["has_output"]:
            yield Attention("no_output", row["language"], row["language_name"])


def _high_rates(languages: Sequence[LanguageScores]) -> list[Attention]:
    """List the languages above their peers' pooled rate: clear gaps first, then the widest."""
    above = []
    for row in languages:
        group = peers(row, languages)
        pooled = rate_of(group, row["primary_metric"])
        rate = row["rate"] or 0
        if row["has_output"] and len(group) > 1 and pooled and rate > pooled:
            is_clear = is_clearly_above(row["rate_low"], pooled)
            item = Attention("high_rate", row["language"], row["language_name"], is_clear, pooled)
            above.append(((is_clear, rate / pooled), item))
    return [item for _, item in sorted(above, key=lambda pair: pair[0], reverse=True)]


def peers(row: LanguageScores, languages: Sequence[LanguageScores]) -> list[LanguageScores]:
    """Find the languages with output that share a language's script and metric, itself included."""

    def way_of_counting(language: LanguageScores) -> tuple[str, str, str]:
        return language["script"], language["primary_metric"], language["word_unit"]

    return [
        other
        for other in languages
        if other["has_output"] and way_of_counting(other) == way_of_counting(row)
    ]


def rate_of(languages: Sequence[Mapping[str, Any]], metric: Metric) -> float | None:
    """Pool these languages' errors."""
    errors = sum(row["char_errors" if metric == "cer" else "errors"] for row in languages)
    size = sum(row["chars" if metric == "cer" else "words"] for row in languages)
    return errors / size if size else None


def pooled_rate(total: Totals, metric: Metric | None = None) -> float | None:
    """Give the whole sample's rate, in its own metric unless another is named."""
    return total["micro_cer" if (metric or total["primary_metric"]) == "cer" else "micro_wer"]


def is_clearly_above(interval_low: float | None, pooled: float | None) -> bool:
    """Tell whether a rate's whole interval lies above a pooled rate."""
    return interval_low is not None and pooled is not None and interval_low > pooled


def weakest_group(
    total: Totals, languages: Sequence[LanguageScores], slices: Sequence[Row]
) -> Row | None:
    """Find the group, such as an accent, that is furthest above the whole sample's rate.

    Groups pool their languages, so with several scripts a group could stand out by script alone.
    """
    if not languages or len(peers(languages[0], languages)) < len(languages):
        return None
    metric, pooled = total["primary_metric"] or "wer", pooled_rate(total)
    above = [row for row in slices if is_clearly_above(row[f"{metric}_low"], pooled)]
    return max(above, key=lambda row: row[metric], default=None)
