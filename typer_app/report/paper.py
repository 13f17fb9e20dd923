"""Tables for a paper: rates in percent, and a caption that says how they were made."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app import wording
from typer_app.languages import NOT_STATED
from typer_app.messages import Text, message, number, plural, sentences
from typer_app.report import comparison_sentences, score
from typer_app.report.comparability import on_undisclosed
from typer_app.report.interval_units import UNIT_NOTES
from typer_app.report.labels import row_label
from typer_app.report.ranking import Ranking
from typer_app.report.ranking_labels import rate_label
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.rank import Contest, RankedSystem
from typer_app.wording import NOTHING, WER

MARKS = {"tied": "†", "within_floor": "‡", "unsettled": "?"}
_MEANINGS = {
    "tied": message("A dagger (†) marks a rate that cannot be told from the lowest."),
    "within_floor": message(
        "A double dagger (‡) marks a real gap that is smaller than the human floor."
    ),
    "unsettled": message("A question mark shows that the order is unsettled."),
}
# About as many languages as a page has room for: beside the overall rate, and in a further panel.
_BESIDE_OVERALL, _COLUMNS = 3, 6
_SMALLEST_P = 0.001


@dataclass(frozen=True)
class Entry:
    """One cell of a table."""

    text: str
    detail: str = ""  # such as an interval
    is_bold: bool = False
    mark: str = ""


Panel = Sequence[Sequence[Entry]]  # the headings, then the rows


@dataclass(frozen=True)
class PaperTable:
    """Panels that stand one above the other under one caption."""

    caption: Text
    panels: Sequence[Panel]


def of_ranking(ranking: Ranking) -> PaperTable | None:
    """Set the systems down the side, and the overall rate and the languages across."""
    overall, ranked = ranking.overall, ranking.entrants.ranked
    if not overall.systems:
        return None
    languages = ranking.languages if len(ranking.languages) > 1 else []
    shown = {system.kind for contest in (overall, *languages) for system in contest.systems}
    # A language without a weight has its column, though it is no part of the overall rate.
    counted = ranking.languages if overall.is_weighted else [overall]
    caption = sentences(
        _on_sample(ranked[0], sum(contest.utterances for contest in counted)),
        ranking.mix_note if overall.is_weighted else None,
        message("The lowest rate in each column is in bold.") if "best" in shown else None,
        *(meaning for kind, meaning in _MEANINGS.items() if kind in shown),
        message(
            "Gaps are judged by a paired test at the 5% level, Holm-adjusted for the number of "
            "systems and languages. Brackets hold 95% jackknife intervals."
        ),
        _on_unit(overall.interval_unit),
        _on_unranked(ranking),
        *on_undisclosed(ranked, "ranking"),
        ranking.notice,
    )
    first, rest = languages[:_BESIDE_OVERALL], languages[_BESIDE_OVERALL:]
    groups = [
        [overall, *first],
        *(rest[at : at + _COLUMNS] for at in range(0, len(rest), _COLUMNS)),
    ]
    return PaperTable(caption, [_standings(overall, contests) for contests in groups])


def _standings(overall: Contest, contests: Sequence[Contest]) -> Panel:
    rows = [[Entry(message("System")), *(Entry(_heading(contest)) for contest in contests)]]
    for system in overall.systems:
        rates = (
            _standing(contest.of(system.scoring_id), has_interval=contest is overall)
            for contest in contests
        )
        rows.append([Entry(system.name), *rates])
    return rows


def _heading(contest: Contest) -> str:
    if contest.language is None:
        return rate_label(contest)
    if contest.named_metric == WER:
        return contest.language
    return message("{tag} ({metric})", tag=contest.language, metric=contest.named_metric.label)


def _standing(system: RankedSystem, *, has_interval: bool) -> Entry:
    detail = _interval(system.low, system.high) if has_interval else ""
    return Entry(_rate(system.rate), detail, system.kind == "best", MARKS.get(system.kind, ""))


def of_comparison(comparison: Comparison) -> PaperTable | None:
    """Give each language's two rates, their difference and its p value."""
    if not comparison.comparable:
        return None
    differences = [comparison.overall]
    if len(comparison.languages) > 1:
        differences = [*comparison.languages, comparison.macro, comparison.overall]
    names = comparison_sentences.names(comparison)
    headings = ["", *names, message("Difference"), message("p")]
    caption = sentences(
        _on_sample(comparison.candidate, None),
        message("The lower rate is in bold."),
        *(meaning for kind, meaning in _MEANINGS.items() if kind in map(_kind, differences)),
        comparison_sentences.method(comparison),
        _on_unit(comparison.overall.interval_unit),
        *on_undisclosed([comparison.baseline, comparison.candidate], "comparison"),
        comparison.candidate.notice,
    )
    return PaperTable(caption, [[list(map(Entry, headings)), *map(_difference, differences)]])


def _kind(row: Difference) -> str:
    return "tied" if row.verdict == "within_noise" else row.verdict


def _difference(row: Difference) -> list[Entry]:
    def side(rate: float | None, other: float | None) -> Entry:
        if rate is None or other is None or row.verdict == "not_covered":
            return Entry(_rate(rate))
        if rate <= other and row.verdict != "unsettled":
            return Entry(_rate(rate), is_bold=True)
        return Entry(_rate(rate), mark=MARKS.get(_kind(row), ""))

    label = sentences(row_label(vars(row)), row.named_metric.label, separator=", ")
    bounds = "" if row.low is None else wording.signed_interval(row.low, row.high)
    return [
        Entry(label),
        side(row.baseline, row.candidate),
        side(row.candidate, row.baseline),
        Entry(wording.signed(row.difference), bounds),
        Entry(_p_value(row.p_value)),
    ]


def of_score(scoring: Scoring, rows: Sequence[Row]) -> PaperTable:
    """Give each language's rates, from `score.rows_with_total`."""
    headings = [message("WER"), message("WER as written"), message("CER"), message("Words")]
    panel = [list(map(Entry, [message("Language"), *headings]))]
    panel += [
        [
            Entry(NOTHING if row["language"] == NOT_STATED else row_label(row)),
            Entry(_rate(row["wer"]), _interval(row["wer_low"], row["wer_high"])),
            Entry(_rate(row["wer_as_written"])),
            Entry(_rate(row["cer"]), _interval(row["cer_low"], row["cer_high"])),
            Entry(number(row["words"])),
        ]
        for row in score.with_rates(rows)
    ]
    opening = plural(
        "Error rates in percent on {count} utterance.",
        "Error rates in percent on {count} utterances.",
        rows[-1]["utterances"],
    )
    return PaperTable(sentences(opening, score.method(scoring, rows[-1])), [panel])


def _on_sample(scoring: Scoring, utterances: int | None) -> Text:
    sample: str = scoring.test_set
    if scoring.revision > 1:
        sample = message("{test_set} revision {number}", test_set=sample, number=scoring.revision)
    if utterances:
        sample = plural(
            "{sample} ({count} utterance)",
            "{sample} ({count} utterances)",
            utterances,
            sample=sample,
        )
    return message(
        "Error rates in percent on {sample}, with the {normalizer} normalizer (signature "
        "{signature}).",
        sample=sample,
        normalizer=scoring.normalizer,
        signature=scoring.signature,
    )


def _on_unit(unit: str | None) -> Text | None:
    if unit == "speaker":
        return message("Each speaker counts as one observation.")
    return UNIT_NOTES.get(unit or "")


def _on_unranked(ranking: Ranking) -> Text | None:
    if not ranking.unranked:
        return None
    return message(
        "Left out, for not being measured like the others: {systems}.",
        systems=wording.joined([ranking.names[system.scoring_id] for system in ranking.unranked]),
    )


def _rate(rate: float | None) -> Text:
    return NOTHING if rate is None else wording.size_in_points(rate)


def _interval(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return ""
    if wording.is_too_wide(low, high):
        return wording.TOO_UNEVEN
    return message("{low}–{high}", low=_rate(low), high=_rate(high))


def _p_value(p_value: float | None) -> Text:
    if p_value is None:
        return NOTHING
    if p_value < _SMALLEST_P:
        return message("<{limit}", limit=number(_SMALLEST_P, 3))
    return number(p_value, 3)
