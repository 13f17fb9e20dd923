"""The declared traffic mix: what it gives, and what it leaves out."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.labels import language_label, row_label
from typer_app.store import Row, Store
from typer_app.store.metrics import metric_of
from typer_app.store.queries import rank as queries
from typer_app.store.queries.score_rows import Totals
from typer_app.store.query import QueryResult
from typer_app.wording import Metric, joined, percent, rate_with_interval

Weights = Mapping[str, float]
_MOST_NAMED = 6


@dataclass(frozen=True)
class Weighted:
    """One scoring's error rate on a traffic mix."""

    weights: dict[str, float]
    """The declared weight of each language, by tag."""
    metric: str
    """`wer` or `cer`."""
    rate: float | None
    """The weighted error rate, or none if the sample or the system lacks the mix's languages."""
    low: float | None
    """The lower end of its 95% interval."""
    high: float | None
    """The upper end of its 95% interval."""
    mix_note: str
    """Sentences on the shares that were used and the languages that were left out."""
    result: QueryResult = field(repr=False)
    named_metric: Metric = field(repr=False)

    @property
    def sentence(self) -> str:
        """State the weighted rate, and then the mix."""
        if self.rate is None:
            return self.mix_note
        rate = rate_with_interval(self.rate, self.low, self.high)
        result = message(
            "The weighted {metric} is {rate}.", metric=self.named_metric.name, rate=rate
        )
        return sentences(result, self.mix_note)


def as_scored(store: Store, scoring_id: int, total: Totals) -> Weighted | None:
    """Weigh a scoring by the mix that was declared when it was made, if there was one."""
    stored = total["traffic_mix"]
    return weighted(store, scoring_id, total, json.loads(stored)) if stored else None


def weighted(store: Store, scoring_id: int, total: Totals, weights: Weights) -> Weighted:
    """Weigh a scoring's languages by a mix. `total` is its row of run_scores."""
    metric = total["primary_metric"] or "wer"
    result = queries.WEIGHTED.run(store, scorings=[scoring_id], weights=queries.as_mix(weights))
    row = result.rows[0] if result else {}
    notes = on_mix(store, [scoring_id], weights)
    if lacking := _weighted_without_output(store, scoring_id, total, weights):
        row = {}
        why = message(
            "There is no weighted rate, because the system wrote nothing in {languages}.",
            languages=_some(lacking),
        )
        notes = [why]
    return Weighted(
        weights=dict(weights),
        metric=metric,
        rate=row.get(f"weighted_{metric}"),
        low=row.get(f"weighted_{metric}_low"),
        high=row.get(f"weighted_{metric}_high"),
        mix_note=sentences(*notes),
        result=result,
        named_metric=metric_of(store, scoring_id, metric),
    )


def _weighted_without_output(
    store: Store, scoring_id: int, total: Totals, weights: Weights
) -> list[Text]:
    """Name the languages of the mix that a run lacks."""
    if not (silent := total["languages_without_output"]):
        return []
    mix = queries.as_mix(weights)
    rows = queries.WEIGHTED_LANGUAGES.run(store, scorings=[scoring_id], weights=mix).rows
    return [row_label(row) for row in rows if row["weighted_as"] and row["language"] in silent]


def on_mix(store: Store, scoring_ids: Sequence[int], weights: Weights) -> list[Text]:
    """Say which shares were used, which weights found no language, and which languages none."""
    mix = queries.as_mix(weights)
    rows = queries.WEIGHTED_LANGUAGES.run(store, scorings=scoring_ids, weights=mix).rows
    stored_names = {row["language"]: row["language_name"] for row in rows}
    used = {row["weighted_as"]: weights[row["weighted_as"]] for row in rows if row["weighted_as"]}
    lacking = {tag: weight for tag, weight in weights.items() if weight and tag not in used}

    def shares(part: Weights, whole: Weights) -> Text:
        labels = [
            message(
                "{language} {share}",
                language=language_label(tag, stored_names.get(tag)),
                share=_share(part[tag] / sum(whole.values())),
            )
            for tag in sorted(part, key=lambda tag: (-part[tag], tag))
        ]
        return _some(labels)

    if not used:
        return [
            message(
                "The declared traffic mix ({shares}) has no language of this sample, so there is "
                "no weighted rate.",
                shares=shares(weights, weights),
            )
        ]
    notes = [message("The declared traffic mix counts {shares}.", shares=shares(used, used))]
    if lacking:
        notes.append(
            message(
                "It also declares {shares}, which this sample lacks, so the other shares were "
                "scaled up and the rate says nothing of that traffic.",
                shares=shares(lacking, weights),
            )
        )
    if unweighted := [row for row in rows if not row["weighted_as"]]:
        notes.append(_on_unweighted(unweighted))
    return notes


def _on_unweighted(rows: Sequence[Row]) -> Text:
    names = {row["language"]: row_label(row) for row in rows}
    return plural(
        "{languages} has no weight and does not count in it.",
        "{languages} have no weight and do not count in it.",
        len(names),
        languages=_some(list(names.values())),
    )


def _share(share: float) -> Text:
    return percent(share, 0 if share >= 0.01 else 2)


def _some(languages: list[Text]) -> Text:
    """List the first few languages, and count the rest unless that is only one."""
    if (rest := len(languages) - _MOST_NAMED) < 2:
        return joined(languages)
    more = plural("{count} more language", "{count} more languages", rest)
    return joined([*languages[:_MOST_NAMED], more])
