"""Queries that set two scorings side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypedDict

from typer_app.store.connection import Store, as_records
from typer_app.store.query import Query, QueryResult, filled, run_statement
from typer_app.store.schema import statement
from typer_app.wording import Metric

Verdict = Literal[
    "not_comparable", "not_covered", "unsettled", "within_noise", "within_floor", "better", "worse"
]
Scope = Literal["language", "macro", "micro"]

_TESTED = (
    "metric, baseline, candidate, difference,\n  low, high, p_value, floor, verdict,\n"
    "  baseline_where_transcribed, candidate_where_transcribed"
)
_CHANGES = Query(
    "change",
    f"scope, language, label, {_TESTED}, script_difference",
    "paired_differences({baseline}, {candidate})",
    "scope, words desc, language",
    unlisted="clusters, interval_unit, word_unit",
)
_CHANGES_AS_WRITTEN = replace(
    _CHANGES,
    columns=f"scope, language, label, {_TESTED}",
    source="differences_as_written({baseline}, {candidate})",
)
_ELEMENT_CHANGES = Query(
    "element-change",
    f"element_type, label, {_TESTED}",
    "paired_element_differences({baseline}, {candidate})",
    "element_type is null, elements desc, element_type",
    unlisted="clusters, interval_unit",
)


@dataclass(frozen=True)
class Difference:
    """The candidate minus the baseline. For decisive elements the rates are shares lost."""

    label: str
    """What the row is about, in English."""
    verdict: Verdict = "not_comparable"
    """better, worse, within_noise, within_floor, unsettled, not_covered or not_comparable."""
    language: str | None = None
    """The language's tag, or null in a row over several languages."""
    metric: str | None = None
    """What the rates count: wer, cer, per, cpwer or elements."""
    baseline: float | None = None
    """The baseline's rate."""
    candidate: float | None = None
    """The candidate's rate."""
    difference: float | None = None
    """The candidate's rate minus the baseline's, so that below 0 is better."""
    low: float | None = None
    """The lower end of the difference's 95% interval."""
    high: float | None = None
    """The upper end of the difference's 95% interval."""
    floor: float | None = None
    """How far a second transcriber disagrees with the reference."""
    p_value: float | None = None
    """The p value, Holm-adjusted across the row's table."""
    probability_of_improvement: float | None = None
    """The share of resamples in which the candidate is better. Only the bootstrap gives it."""
    clusters: int | None = None
    """How many speakers, or other units, the interval rests on."""
    interval_unit: str | None = None
    """What those units are: speaker, recording, group, utterance or block."""
    word_unit: str | None = None
    """What counts as a word, if that is the same in all of the row's languages."""
    scope: Scope | None = None
    """language, macro or micro, in the table of languages."""
    element_type: str | None = None
    """The kind of decisive element, or null for all kinds."""
    dimension: str | None = None
    """In a breakdown: duration, an attribute, or two of them crossed."""
    value: str | None = None
    """In a breakdown: the group's value or range."""
    runaways: int | None = None
    """How many utterances run away on either side, where they make the gap uncertain."""
    baseline_without_runaways: float | None = None
    """The baseline's rate without those utterances."""
    candidate_without_runaways: float | None = None
    """The candidate's rate without those utterances."""
    baseline_where_transcribed: float | None = None
    """The baseline's rate on the utterances that both transcribed, if any request failed."""
    candidate_where_transcribed: float | None = None
    """The candidate's rate on those utterances."""
    script_difference: float | None = None
    """The part of the difference that is words in another script, if that is most of it."""

    @property
    def named_metric(self) -> Metric:
        return Metric.of(self.metric, self.word_unit)

    @property
    def is_clear(self) -> bool:
        """Tell whether the gap is real, however small."""
        return self.verdict in ("better", "worse", "within_floor")

    @property
    def is_size_uncertain(self) -> bool:
        """Tell whether the test finds a difference that the interval does not."""
        return self.is_clear and (self.low or 0) <= 0 <= (self.high or 0)

    @property
    def rests_on_runaways(self) -> bool:
        """Tell whether a wide gap is within noise because a few runaways make most of it."""
        return self.verdict == "within_noise" and bool(self.runaways)

    @property
    def share_beyond_failures(self) -> float:
        """Give the share of the gap that is left without failed requests, below 0 if reversed."""
        baseline, candidate = self.baseline_where_transcribed, self.candidate_where_transcribed
        if baseline is None or candidate is None or not self.difference:
            return 1
        return round(candidate - baseline, 14) / self.difference


class WithoutRunaways(NamedTuple):
    """A row of a comparison, without the utterances that run away on either side."""

    runaways: int
    baseline_without_runaways: float
    candidate_without_runaways: float


@dataclass(frozen=True)
class ClusterSums:
    """One row of a comparison, as a list of cells."""

    scope: Scope | None
    language: str | None
    strata: list[str]
    clusters: list[str]
    pieces: list[str]  # the cluster where it is a speaker, and otherwise the utterance
    sums: list[list[int]]  # errors and size in the baseline, then in the candidate


class ChangedUtterance(TypedDict):
    """An utterance with its errors and its transcript on each side."""

    position: int
    """Its place in the test set."""
    language: str
    """Its language's tag."""
    metric: str
    """The metric in which its errors are counted."""
    baseline_errors: int
    """The baseline's errors in it."""
    candidate_errors: int
    """The candidate's errors in it."""
    utterance_id: str
    """Its id."""
    reference: str
    """What was said."""
    baseline: str | None
    """What the baseline wrote."""
    candidate: str | None
    """What the candidate wrote."""


def differences(store: Store, baseline: int, candidate: int) -> QueryResult:
    """Compare the languages from the largest, then the macro and the micro average."""
    return _CHANGES.run(store, baseline=baseline, candidate=candidate)


def differences_as_written(store: Store, baseline: int, candidate: int) -> list[Difference]:
    """Give the rows of `differences` before anything is forgiven, or none if nothing was."""
    if not has_forgiven(store, [baseline, candidate]):
        return []
    return as_differences(_CHANGES_AS_WRITTEN.run(store, baseline=baseline, candidate=candidate))


def has_forgiven(store: Store, scoring_ids: Sequence[int]) -> bool:
    """Tell whether any of these scorings has other counts as written."""
    sql = (
        "from base.counts where scoring_id in (select unnest($ids))"
        " and (forgiven_errors != 0 or forgiven_chars != 0 or forgiven_char_errors != 0) limit 1"
    )
    return bool(store.row(filled(sql, ids=scoring_ids)))


def element_differences(store: Store, baseline: int, candidate: int) -> QueryResult | None:
    """Compare the shares of decisive elements lost by type and then in all, if there are any."""
    if not store.row(f"from base.element_results where scoring_id = {candidate:d} limit 1"):
        return None
    return _ELEMENT_CHANGES.run(store, baseline=baseline, candidate=candidate)


def as_differences(result: QueryResult | None) -> list[Difference]:
    return [Difference(**row) for row in result.rows] if result else []


def with_runaways(store: Store, scoring_ids: Sequence[int]) -> set[int]:
    """Pick the scorings in which an utterance runs away."""
    sql = (
        "select distinct scoring_id from base.error_spans"
        " where scoring_id in (select unnest($ids)) and _runs_away(_cause(cause))"
    )
    return set(store.values(filled(sql, ids=scoring_ids)))


def rates_without_runaways(
    store: Store, baseline: int, candidate: int, traffic_mix: str | None = None
) -> dict[tuple[Scope | None, str | None], WithoutRunaways]:
    """Give both rates on the utterances that ran away in neither, by scope and language."""
    ids = {"baseline": baseline, "candidate": candidate}
    rows = run_statement(store, "rates_without_runaways", **ids, traffic_mix=traffic_mix)
    return {(row.pop("scope"), row.pop("language")): WithoutRunaways(**row) for row in rows}


def where_transcribed(store: Store, baseline: int, candidate: int) -> Difference | None:
    """Test the pooled difference without the baseline's failed requests, if it had any."""
    if not store.row(f"from _untranscribed([{baseline:d}]) limit 1"):
        return None
    ids = {"baseline": baseline, "candidate": candidate}
    rows = run_statement(store, "difference_where_transcribed", **ids)
    return Difference("", **rows[0]) if rows else None


def judged(store: Store, rows: Sequence[Difference]) -> list[tuple[float | None, Verdict]]:
    """Give the adjusted p value and the verdict of rows that were tested in another way."""
    columns = [[getattr(row, name) for row in rows] for name in ("p_value", "difference", "floor")]
    tests = store.rows(statement("verdicts_of_p_values"), columns)
    return [(test["p_value"], test["verdict"]) for test in tests]


def cluster_sums(store: Store, baseline: int, candidate: int) -> list[ClusterSums]:
    """Give the counts that the bootstrap resamples, for each row of a comparison."""
    rows = store.rows(f"from _bootstrap_cells({baseline:d}, {candidate:d})")
    return [ClusterSums(**row) for row in rows]


def most_changed(
    store: Store, baseline: int, candidate: int, each_way: int
) -> list[ChangedUtterance]:
    """List the utterances that gained most errors, then those that lost most."""
    ids = {"baseline": baseline, "candidate": candidate}
    changes = run_statement(store, "most_changed_utterances", **ids, each_way=each_way)
    if not changes:
        return []
    positions = ", ".join(str(change["position"]) for change in changes)
    texts = {
        (row["scoring_id"], row["position"]): row
        for row in store.rows(
            "select scoring_id, position, id, reference, hypothesis from steps.all_scorings"
            " inner join base.hypotheses using (run_id)"
            " inner join base.utterances using (test_set_id, position)"
            f" where scoring_id in ({baseline:d}, {candidate:d}) and position in ({positions})"
        )
    }
    for change in changes:
        of_baseline = texts[baseline, change["position"]]
        of_candidate = texts[candidate, change["position"]]
        change |= {"utterance_id": of_candidate["id"], "reference": of_candidate["reference"]}
        change |= {"baseline": of_baseline["hypothesis"], "candidate": of_candidate["hypothesis"]}
    return as_records(ChangedUtterance, changes)
