"""The figures as written, before anything is forgiven, beside those that count."""

from collections.abc import Sequence

from typer_app import wording
from typer_app.messages import Text, message, sentences
from typer_app.report import columns
from typer_app.report.labels import row_label
from typer_app.report.ranking_labels import MOST_NAMED, language_of, some_languages
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Paragraph, Record, Section, Table, Term
from typer_app.store.queries.compare import Difference
from typer_app.store.queries.scorecard import FORGIVEN_KINDS
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.rank import Contest
from typer_app.wording import joined, percent

_KINDS = {
    "hesitation": message("hesitations"),
    "spelling": message("spellings"),
    "number": message("numbers"),
    "spacing": message("spacing"),
    "script": message("other script"),
    "chinese_script": message("Chinese script"),
}
_SMALLEST_NAMED = 0.0005  # less rounds to no points at all
_MOST_LANGUAGES = 6  # that a sentence names
_TITLE = message("What was forgiven")
_METHOD = message(
    "Each figure is the {points:points} that forgiving takes off the rate {written:as written}. "
    "Verdicts go by the rate that is left. For jiwer's figure on the raw text, with its capitals "
    "and punctuation, score with the normalizer none.",
    points=Term("points"),
    written=Term("written"),
)


def on_scoring(card: Scorecard) -> Text | None:
    """Give the pooled rate as written, the points of each kind, and the words in another script."""
    if card.is_partial:  # each language's row has its own
        return None
    parts = [_on_rate(card), _on_kinds(card)]
    if share := card.notable_script_share:
        parts.append(
            message(
                "The system wrote {share} of the words in another script.", share=percent(share, 0)
            )
        )
    return sentences(*parts) or None


def _on_rate(card: Scorecard) -> Text | None:
    if not card.results.forgiven:
        return None
    return message(
        "As written, which is how jiwer counts the normalized text, the {metric} is {rate}.",
        metric=card.metric.name,
        rate=percent(card.rate_as_written),
    )


def _on_kinds(card: Scorecard) -> Text | None:
    if not card.results.forgiven:
        return None
    pooled = card.results.forgiven.rows[-1]
    amounts = [
        message("{kind} {points}", kind=_KINDS[kind], points=wording.size_in_points(pooled[kind]))
        for kind in _largest_first(pooled)
    ]
    if not amounts:
        return None
    return message("Points forgiven: {amounts}.", amounts=wording.with_commas(amounts))


def _largest_first(row: Record) -> list[str]:
    kinds = [kind for kind in FORGIVEN_KINDS if (row[kind] or 0) >= _SMALLEST_NAMED]
    return sorted(kinds, key=lambda kind: -row[kind])


def section(card: Scorecard) -> Section | None:
    """Show the points that each kind of forgiveness accounts for, in each language."""
    if not (result := card.results.forgiven):
        return None
    word_units = {row["language"]: row["word_unit"] for row in card.languages}

    def name(row: Record) -> str:
        if row["language"] is None:
            return card.metric.mark(message("All words pooled (micro)"))
        metric = wording.Metric.of(row["primary_metric"], word_units[row["language"]])
        return metric.mark(card.language_names[row["language"]])

    shown = [columns.name(message("Language"), name)]
    shown += [
        columns.number(wording.capitalized(_KINDS[kind]), kind, wording.size_in_points)
        for kind in FORGIVEN_KINDS
        if any(row[kind] for row in result.rows)
    ]
    blocks: list[Block] = [
        Table(_TITLE, result, shown, totals=int(len(card.languages) > 1)),
        Paragraph(_METHOD, tone="aside"),
    ]
    gist = (
        "" if card.is_partial else message("{rate} as written", rate=percent(card.rate_as_written))
    )
    return Section("forgiven", _TITLE, blocks, gist)


def on_comparison(comparison: Comparison) -> Text | None:
    """Say which verdicts would differ as written."""
    overall = [row for row in comparison.differing_as_written if row.scope == "micro"]
    languages = [row for row in comparison.differing_as_written if row.scope == "language"]
    parts = [
        message(
            "As written, before anything is forgiven, the verdict would be “{verdict}”: {after} "
            "against {before}.",
            **_verdict_and_rates(row),
        )
        for row in overall
    ]
    if languages:
        verdicts = [
            message(
                "{language} ({verdict}: {after} against {before})",
                language=row_label(vars(row)),
                **_verdict_and_rates(row),
            )
            for row in languages
        ]
        parts.append(
            message(
                "As written, the verdict would differ in {languages}.", languages=joined(verdicts)
            )
        )
    return sentences(*parts) or None


def _verdict_and_rates(row: Difference) -> dict[str, object]:
    return {
        "verdict": wording.VERDICT_LABELS[row.verdict],
        "before": percent(row.baseline),
        "after": percent(row.candidate),
    }


def on_ranking(overall: Contest, languages: Sequence[Contest]) -> list[Text]:
    """Say where another system would come first as written."""
    notes = []
    if rival := overall.other_leader_as_written:
        leader = overall.rated[0]
        notes.append(
            message(
                "As written, before anything is forgiven, {rival} would come first: {rival_rate} "
                "against {leader_rate} for {leader}.",
                rival=rival.name,
                rival_rate=percent(rival.rate_as_written),
                leader=leader.name,
                leader_rate=percent(leader.rate_as_written),
            )
        )
    changed = [(contest, contest.other_leader_as_written) for contest in languages]
    leaders = [
        message("{system} in {language}", system=rival.name, language=language_of(contest))
        for contest, rival in changed
        if rival and len(languages) > 1
    ]
    if len(leaders) > MOST_NAMED:
        notes.append(
            message(
                "As written, another system would come first in {languages}.",
                languages=some_languages(
                    [contest for contest, rival in changed if rival], _MOST_LANGUAGES
                ),
            )
        )
    elif leaders:
        notes.append(
            message(
                "As written, another system would come first: {systems}.", systems=joined(leaders)
            )
        )
    return notes
