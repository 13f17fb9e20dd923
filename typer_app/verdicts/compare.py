"""Is the candidate better than the baseline? Paired by speaker, overall and per language."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from typer_app.settings import CompareSettings
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import compare as compare_queries
from typer_app.store.queries import groups, scripts, transcripts
from typer_app.store.queries.compare import ChangedUtterance, Difference, Verdict
from typer_app.store.query import QueryResult
from typer_app.verdicts import comparability, group_gaps, runaways
from typer_app.verdicts.comparability import Reason, RunPair
from typer_app.verdicts.note import Note

CHANGED_EACH_WAY = 5


@dataclass(frozen=True)
class Comparison(RunPair):
    """The verdicts on two runs. report/comparison_sentences.py puts them in words."""

    reasons: list[Reason]  # why the runs are not comparable, if they are not
    confounders: list[Note]
    overall: Difference
    macro: Difference
    bootstrap_seed: int | None = None  # None where the jackknife was used
    languages: list[Difference] = field(default_factory=list)
    elements: list[Difference] = field(default_factory=list)  # in all, then by type
    attribution: Difference | None = None  # cpWER, where both runs name speakers
    groups: list[Difference] = field(default_factory=list)  # of the dimensions asked for
    changed: list[ChangedUtterance] = field(default_factory=list)
    # The difference on what the baseline transcribed, if the candidate is clearly worse there.
    hidden_regression: Difference | None = None
    # The overall row and the languages as written, where the verdict would then be another.
    differing_as_written: list[Difference] = field(default_factory=list)
    undeclared: list[str] = field(default_factory=list)  # must match, but neither run declares
    # The queries that the rows above come from, for tables and downloads.
    table: QueryResult | None = field(default=None, repr=False)  # languages, macro, overall
    element_table: QueryResult | None = field(default=None, repr=False)  # types, then in all
    attribution_table: QueryResult | None = field(default=None, repr=False)
    script_table: QueryResult | None = field(default=None, repr=False)  # where their scripts differ
    group_tables: dict[str, QueryResult] = field(default_factory=dict, repr=False)

    @property
    def comparable(self) -> bool:
        return not self.reasons

    @property
    def separate_languages(self) -> list[Difference]:
        """Give the languages' rows, unless there is only one, which repeats the overall row."""
        return self.languages if len(self.languages) > 1 else []

    @property
    def worse_languages(self) -> list[Difference]:
        return [row for row in self.separate_languages if row.verdict == "worse"]

    @property
    def unsettled_languages(self) -> list[Difference]:
        return [row for row in self.separate_languages if row.verdict == "unsettled"]

    @property
    def leaves_out_languages(self) -> bool:
        return _has_uncovered(self.languages)

    @property
    def failure_effect(self) -> Literal["reverses_order", "most_of_gap"] | None:
        """Tell what failed requests do to the overall gap, if they matter to it."""
        if self.overall.script_difference:
            return None
        if self.overall.verdict == "unsettled":
            return "reverses_order"
        if self.overall.is_clear and self.overall.share_beyond_failures < 0.5:
            return "most_of_gap"
        return None


def compare(
    store: Store,
    baseline: Scoring,
    candidate: Scoring,
    settings: CompareSettings,
    *,
    bootstrap_seed: int | None = None,
    with_utterances: bool = True,
) -> Comparison:
    """Judge the candidate against the baseline. With a seed, use the bootstrap."""
    pair, ids = RunPair(baseline, candidate), (baseline.scoring_id, candidate.scoring_id)
    if reasons := comparability.reasons_against(baseline, candidate, settings):
        return _not_comparable(pair, reasons, bootstrap_seed)
    table = compare_queries.differences(store, *ids)
    if not table:
        return _not_comparable(pair, [Reason("nothing_shared")], bootstrap_seed)

    rows = compare_queries.as_differences(table)
    differing = _differing_as_written(rows, compare_queries.differences_as_written(store, *ids))
    if bootstrap_seed is not None:
        rows = _bootstrapped(store, pair, rows, bootstrap_seed)
        table = replace(table, rows=[vars(row) for row in rows])
    *languages, macro, overall = runaways.in_comparison(store, *ids, rows)

    if _has_uncovered(languages):  # what is missing there is left out, not scored
        confounders = comparability.differing_conditions(baseline, candidate)
    else:
        confounders = comparability.confounders(baseline, candidate)
    element_table = compare_queries.element_differences(store, *ids)
    elements = compare_queries.as_differences(element_table)
    attribution_table = transcripts.attribution_difference(store, *ids)
    changed = compare_queries.most_changed(store, *ids, CHANGED_EACH_WAY) if with_utterances else []
    return Comparison(
        baseline,
        candidate,
        reasons=[],
        confounders=confounders,
        overall=overall,
        macro=macro,
        bootstrap_seed=bootstrap_seed,
        languages=languages,
        elements=elements[-1:] + elements[:-1],
        attribution=next(iter(compare_queries.as_differences(attribution_table)), None),
        changed=changed,
        hidden_regression=_hidden_regression(store, pair, overall),
        differing_as_written=differing,
        undeclared=comparability.undeclared([baseline, candidate], settings),
        table=table,
        element_table=element_table,
        attribution_table=attribution_table,
        script_table=scripts.side_by_side(store, ids),
    )


def by_groups(
    store: Store, comparison: Comparison, by: Sequence[str], edges: Sequence[float]
) -> Comparison:
    """Add the difference in each group of these dimensions. `edges` cut the duration buckets."""
    if not (by and comparison.comparable):
        return comparison
    baseline, candidate = comparison.baseline.scoring_id, comparison.candidate.scoring_id
    names = group_gaps.named(by, groups.dimensions(store, candidate, edges))
    tables = {
        name: groups.CHANGES.run(
            store, baseline=baseline, candidate=candidate, dimensions=[name], edges=edges
        )
        for name in names + group_gaps.crossing(names)
    }
    rows = [Difference(row["value"], **row) for table in tables.values() for row in table.rows]
    return replace(comparison, groups=rows, group_tables=tables)


def _has_uncovered(languages: Sequence[Difference]) -> bool:
    return any(row.verdict == "not_covered" for row in languages)


def _not_comparable(pair: RunPair, reasons: list[Reason], bootstrap_seed: int | None) -> Comparison:
    return Comparison(
        pair.baseline,
        pair.candidate,
        reasons=reasons,
        confounders=comparability.confounders(pair.baseline, pair.candidate),
        overall=Difference(label="", scope="micro"),
        macro=Difference(label="", scope="macro"),
        bootstrap_seed=bootstrap_seed,
    )


def _differing_as_written(rows: list[Difference], as_written: list[Difference]) -> list[Difference]:
    """Pick the rows as written whose verdict is another, where both name one."""
    *languages, _, overall = rows
    shown = [overall, *languages] if len(languages) > 1 else [overall]
    counterparts = {(row.scope, row.language, row.metric): row for row in as_written}
    return [
        other
        for row in shown
        if (other := counterparts.get((row.scope, row.language, row.metric)))
        and {row.verdict, other.verdict}.isdisjoint({"unsettled", "not_covered"})
        and _claim(row) != _claim(other)
    ]


def _claim(row: Difference) -> tuple[Verdict, bool]:
    """Give a verdict with its direction, which one within the floor does not show."""
    return row.verdict, row.is_clear and (row.difference or 0) > 0


def _hidden_regression(store: Store, pair: RunPair, overall: Difference) -> Difference | None:
    """Find a regression that the baseline's failed requests hide without reversing the order."""
    has_failures = overall.baseline_where_transcribed is not None
    if not has_failures or overall.verdict in ("worse", "unsettled", "not_covered"):
        return None
    ids = pair.baseline.scoring_id, pair.candidate.scoring_id
    transcribed = compare_queries.where_transcribed(store, *ids)
    return transcribed if transcribed and (transcribed.low or 0) > 0 else None


def _bootstrapped(
    store: Store, pair: RunPair, rows: list[Difference], seed: int
) -> list[Difference]:
    """Replace the jackknife's intervals and verdicts with the bootstrap's."""
    from typer_app.verdicts.bootstrap import resampled  # NumPy is slow to import

    cells = compare_queries.cluster_sums(store, pair.baseline.scoring_id, pair.candidate.scoring_id)
    sums = {(cell.scope, cell.language): cell for cell in cells}
    rows = [
        row if row.low is None else resampled(row, sums[row.scope, row.language], seed)
        for row in rows
    ]
    return [
        _with_verdict(replace(row, p_value=p_value), verdict)
        for row, (p_value, verdict) in zip(rows, compare_queries.judged(store, rows), strict=True)
    ]


def _with_verdict(row: Difference, verdict: Verdict) -> Difference:
    """Take another test's verdict, which cannot name a winner where failures or gaps forbid one."""
    if row.verdict in ("unsettled", "not_covered"):
        return row
    is_reversed = verdict != "within_noise" and row.share_beyond_failures < 0
    return replace(row, verdict="unsettled" if is_reversed else verdict)
