"""The declared traffic mix: what it gives, and what it leaves out."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from typer_app.languages import language_name
from typer_app.store import Row, Store
from typer_app.store.metrics import metric_of
from typer_app.store.queries import rank as queries
from typer_app.store.queries.score_rows import Totals
from typer_app.store.query import QueryResult
from typer_app.wording import Metric, joined, percent, rate_with_interval

Weights = Mapping[str, float]
_NAMED = 6


@dataclass(frozen=True)
class Weighted:
    """One scoring's rate on a traffic mix."""

    weights: dict[str, float]
    metric: str
    rate: float | None
    low: float | None
    high: float | None
    mix_note: str
    result: QueryResult = field(repr=False)
    named_metric: Metric = field(repr=False)

    @property
    def sentence(self) -> str:
        if self.rate is None:
            return self.mix_note
        rate = rate_with_interval(self.rate, self.low, self.high)
        return f"The weighted {self.named_metric.name} is {rate}. {self.mix_note}"


def as_scored(store: Store, scoring_id: int, total: Totals) -> Weighted | None:
    """On the mix that was declared when the scoring was made. `total` is its row of run_scores."""
    stored = total["traffic_mix"]
    return weighted(store, scoring_id, total, json.loads(stored)) if stored else None


def weighted(store: Store, scoring_id: int, total: Totals, weights: Weights) -> Weighted:
    metric, mix = total["primary_metric"] or "wer", queries.as_mix(weights)
    result = queries.WEIGHTED.run(store, scorings=[scoring_id], weights=mix)
    row = result.rows[0] if result else {}
    rate, low, high = (row.get(f"weighted_{metric}{end}") for end in ("", "_low", "_high"))
    note = " ".join(on_mix(store, [scoring_id], weights))
    named = metric_of(store, scoring_id, metric)
    return Weighted(dict(weights), metric, rate, low, high, note, result, named)


def on_mix(store: Store, scoring_ids: Sequence[int], weights: Weights) -> list[str]:
    """The shares that were used, the weights that found no language, and the reverse."""
    mix = queries.as_mix(weights)
    rows = queries.WEIGHTED_LANGUAGES.run(store, scorings=scoring_ids, weights=mix).rows
    names = {row["language"]: row["language_name"] for row in rows}
    used = {row["weighted_as"]: weights[row["weighted_as"]] for row in rows if row["weighted_as"]}
    lacking = {tag: weight for tag, weight in weights.items() if weight and tag not in used}

    def shares(part: Weights, whole: Weights) -> str:
        return _some(
            [
                f"{names.get(tag) or language_name(tag)} {_share(part[tag] / sum(whole.values()))}"
                for tag in sorted(part, key=lambda tag: (-part[tag], tag))
            ]
        )

    if not used:
        return [
            f"The declared traffic mix ({shares(weights, weights)}) has no language of this "
            "sample, so there is no weighted rate."
        ]
    sentences = [f"The declared traffic mix counts {shares(used, used)}."]
    if lacking:
        sentences.append(
            f"It also declares {shares(lacking, weights)}, which this sample lacks, so the other "
            "shares were scaled up and the rate says nothing of that traffic."
        )
    return sentences + _on_unweighted(rows)


def _on_unweighted(rows: Sequence[Row]) -> list[str]:
    names = list(dict.fromkeys(row["language_name"] for row in rows if not row["weighted_as"]))
    verbs = "has no weight and does" if len(names) == 1 else "have no weight and do"
    return [f"{_some(names)} {verbs} not count in it."] * bool(names)


def _share(share: float) -> str:
    return percent(share, 0 if share >= 0.01 else 2)


def _some(items: list[str]) -> str:
    rest = len(items) - _NAMED
    return joined(items if rest < 2 else [*items[:_NAMED], f"{rest} more languages"])
