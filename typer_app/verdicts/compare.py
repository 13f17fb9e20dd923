"""Is the candidate better than the baseline? Paired by speaker, overall and per language."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from typer_app.store import Row, Store, pairs
from typer_app.store.catalog import Scoring, view_rows
from typer_app.store.pairs import MACRO, POOLED
from typer_app.verdicts import comparability, sentences

Verdict = Literal["not_comparable", "within_noise", "within_floor", "better", "worse"]
SIGNIFICANCE = 0.05
CHANGED_EACH_WAY = 5
_AVERAGES = {POOLED: "All words (micro)", MACRO: "Language average (macro)"}


@dataclass(frozen=True)
class Difference:
    """Candidate minus baseline. For decisive elements the rates are shares lost."""

    label: str
    verdict: Verdict = "not_comparable"
    language: str | None = None
    metric: str | None = None
    baseline: float | None = None
    candidate: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    floor: float | None = None
    p_value: float | None = None  # Holm-adjusted across its table
    probability_of_improvement: float | None = None  # from the bootstrap only
    clusters: int | None = None
    interval_unit: str | None = None


@dataclass(frozen=True)
class Comparison:
    baseline: Scoring
    candidate: Scoring
    comparable: bool
    reasons: list[str]
    confounders: list[str]
    method: str
    overall: Difference
    macro: Difference
    sentence: str = ""
    exceptions: str | None = None  # the languages that go against the overall verdict
    languages: list[Difference] = field(default_factory=list)
    elements: list[Difference] = field(default_factory=list)  # in all, then by type
    element_sentence: str | None = None
    changed: list[Row] = field(default_factory=list)


def compare(
    store: Store,
    baseline: Scoring,
    candidate: Scoring,
    same_period_days: int,
    *,
    bootstrap_seed: int | None = None,
    with_utterances: bool = True,
) -> Comparison:
    reasons = comparability.reasons_against(baseline, candidate, same_period_days)
    ids = baseline.scoring_id, candidate.scoring_id
    rows = {} if reasons else _rows(store, *ids, bootstrap_seed)
    if not reasons and POOLED not in rows:
        reasons = ["The two runs share no utterance with words in it."]
    result = Comparison(
        baseline,
        candidate,
        comparable=not reasons,
        reasons=reasons,
        confounders=comparability.confounders(baseline, candidate),
        method=sentences.method(
            bootstrap_seed, rows.get(POOLED, {}).get("interval_unit", "speaker")
        ),
        overall=Difference(_AVERAGES[POOLED]),
        macro=Difference(_AVERAGES[MACRO]),
    )
    if reasons:
        return replace(result, sentence=sentences.bounded(result))
    # One language makes all three rows the same test.
    overall, macro, *languages = _judged(list(rows.values()), is_one_test=len(rows) == 3)
    kinds = [
        row | {"label": "All elements" if row["slice"] == POOLED else row["slice"]}
        for row in pairs.element_differences(store, *ids)
    ]
    result = replace(
        result,
        overall=overall,
        macro=macro,
        languages=languages,
        elements=_judged(kinds, is_one_test=len(kinds) == 2),
        changed=pairs.most_changed(store, *ids, CHANGED_EACH_WAY) if with_utterances else [],
    )
    return replace(
        result,
        sentence=sentences.bounded(result),
        exceptions=sentences.exceptions(result),
        element_sentence=sentences.on_elements(result),
    )


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    tested = sorted((p, at) for at, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, at) in enumerate(tested):
        adjusted[at] = highest = max(highest, min(1, p * (len(tested) - rank)))
    return adjusted


def _rows(store: Store, baseline: int, candidate: int, seed: int | None) -> dict[str, Row]:
    """The two averages, then the languages from the largest."""
    languages = {
        row["language"]: row
        for row in store.rows(
            "select language, language_name, primary_metric from base.scoring_languages"
            " inner join base.counts using (scoring_id, language) where scoring_id = ?"
            " group by all order by sum(words) desc, language",
            [candidate],
        )
    }
    metric = "cer" if all(row["primary_metric"] == "cer" for row in languages.values()) else "wer"
    found = {
        (row["slice"], row["metric"]): row
        for row in pairs.language_differences(store, baseline, candidate, metric)
    }
    floors = {row["language"]: row["floor"] for row in view_rows(store, "floors", candidate)}
    if floors:
        floors |= pairs.average_floors(store, candidate, metric)
    wanted: dict[tuple[str, str], Row] = {
        (name, metric): {"label": label} for name, label in _AVERAGES.items()
    }
    for tag, row in languages.items():
        wanted[tag, row["primary_metric"]] = {"label": row["language_name"], "language": tag}
    if seed is not None:
        from typer_app.verdicts.bootstrap import resample

        for sums in pairs.cluster_sums(store, baseline, candidate, metric):
            key = sums["slice"], sums["metric"]
            if key in wanted and key in found and found[key]["low"] is not None:
                found[key] |= resample(sums, seed)
    return {
        key[0]: found[key] | names | {"floor": floors.get(key[0])}
        for key, names in wanted.items()
        if key in found
    }


def _judged(rows: list[Row], *, is_one_test: bool) -> list[Difference]:
    p_values = [row["p_value"] for row in rows]
    return [
        replace(
            Difference(**{key: row[key] for key in Difference.__dataclass_fields__ if key in row}),
            p_value=p_value,
            verdict=_verdict(row, p_value),
        )
        for row, p_value in zip(rows, p_values if is_one_test else holm(p_values), strict=True)
    ]


def _verdict(row: Row, p_value: float | None) -> Verdict:
    if p_value is None or p_value >= SIGNIFICANCE:
        return "within_noise"
    if row["floor"] is not None and abs(row["difference"]) < row["floor"]:
        return "within_floor"
    return "better" if row["difference"] < 0 else "worse"
