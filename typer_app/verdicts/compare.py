"""Is the candidate better than the baseline? Paired by speaker, overall and per language."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from typer_app.settings import CompareSettings
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import compare as compare_queries
from typer_app.store.queries import groups, transcripts
from typer_app.store.queries.compare import ChangedUtterance, Difference, Verdict
from typer_app.store.query import QueryResult
from typer_app.verdicts import comparability, group_gaps, sentences
from typer_app.verdicts.comparability import Reason, RunPair

CHANGED_EACH_WAY = 5


@dataclass(frozen=True)
class Comparison(RunPair):
    comparable: bool
    reasons: list[str]
    confounders: list[str]
    method: str
    overall: Difference
    macro: Difference
    sentence: str = ""
    exceptions: str | None = None  # the parts that go against the overall verdict
    failures: str | None = None  # where failed requests reverse the gap or make most of it
    cautions: list[str] = field(default_factory=list)  # what else bounds the verdict
    languages: list[Difference] = field(default_factory=list)
    elements: list[Difference] = field(default_factory=list)  # in all, then by type
    element_sentence: str | None = None
    uncertain_sizes: str | None = None  # the languages whose verdict is clearer than their interval
    changed: list[ChangedUtterance] = field(default_factory=list)
    attribution: Difference | None = None  # cpWER, where both runs name speakers
    attribution_table: QueryResult | None = field(default=None, repr=False)
    groups: list[Difference] = field(default_factory=list)  # of the dimensions asked for
    group_tables: dict[str, QueryResult] = field(default_factory=dict, repr=False)
    obstacles: list[Reason] = field(default_factory=list, repr=False)  # `reasons` as records
    table: QueryResult | None = field(default=None, repr=False)  # languages, macro, overall
    element_table: QueryResult | None = field(default=None, repr=False)  # types, then in all


def compare(
    store: Store,
    baseline: Scoring,
    candidate: Scoring,
    settings: CompareSettings,
    *,
    bootstrap_seed: int | None = None,
    with_utterances: bool = True,
) -> Comparison:
    pair, ids = RunPair(baseline, candidate), (baseline.scoring_id, candidate.scoring_id)
    reasons = comparability.reasons_against(baseline, candidate, settings)
    table = None if reasons else compare_queries.differences(store, *ids)
    if not table:
        reasons = reasons or [Reason("the two runs share no utterance with words in it")]
        return _not_comparable(pair, reasons, bootstrap_seed)
    rows = compare_queries.as_differences(table)
    if bootstrap_seed is not None:
        rows = _bootstrapped(store, pair, rows, bootstrap_seed)
        table = replace(table, rows=[vars(row) for row in rows])
    *languages, macro, overall = compare_queries.without_runaways(store, *ids, rows)
    # A regression that the baseline's failed requests hide, though they do not reverse the order.
    has_failures = overall.baseline_where_transcribed is not None
    may_hide = has_failures and overall.verdict not in ("worse", "unsettled", "not_covered")
    transcribed = compare_queries.where_transcribed(store, *ids) if may_hide else None
    confounders = comparability.confounders(baseline, candidate)
    if overall.verdict == "not_covered":  # what is missing there is left out, not scored
        confounders = comparability.differing_conditions(baseline, candidate)
    element_table = compare_queries.element_differences(store, *ids)
    kinds = compare_queries.as_differences(element_table)
    attribution_table = transcripts.attribution_difference(store, *ids)
    return Comparison(
        baseline,
        candidate,
        comparable=True,
        reasons=[],
        confounders=confounders,
        method=sentences.method(bootstrap_seed, overall.interval_unit or "speaker"),
        overall=overall,
        macro=macro,
        sentence=sentences.bounded(pair, overall),
        exceptions=sentences.exceptions(pair, overall, languages, transcribed),
        uncertain_sizes=sentences.uncertain_sizes(languages),
        cautions=sentences.on_undisclosed([baseline, candidate], "comparison")
        + sentences.on_undeclared(comparability.undeclared([baseline, candidate], settings)),
        failures=sentences.on_failures(overall),
        languages=languages,
        elements=kinds[-1:] + kinds[:-1],
        element_sentence=sentences.on_elements(pair, kinds[-1]) if kinds else None,
        changed=compare_queries.most_changed(store, *ids, CHANGED_EACH_WAY)
        if with_utterances
        else [],
        attribution=next(iter(compare_queries.as_differences(attribution_table)), None),
        attribution_table=attribution_table,
        table=table,
        element_table=element_table,
    )


def by_groups(
    store: Store, comparison: Comparison, by: Sequence[str], edges: Sequence[float]
) -> Comparison:
    """Adds the difference in each group of these dimensions."""
    if not (by and comparison.comparable):
        return comparison
    old, new = comparison.baseline.scoring_id, comparison.candidate.scoring_id
    names = group_gaps.named(by, groups.dimensions(store, new, edges))
    tables = {
        name: groups.CHANGES.run(store, baseline=old, candidate=new, dimensions=[name], edges=edges)
        for name in names + group_gaps.crossing(names)
    }
    rows = [Difference(row["value"], **row) for table in tables.values() for row in table.rows]
    return replace(comparison, groups=rows, group_tables=tables)


def _not_comparable(pair: RunPair, reasons: list[Reason], bootstrap_seed: int | None) -> Comparison:
    return Comparison(
        pair.baseline,
        pair.candidate,
        comparable=False,
        reasons=list(map(str, reasons)),
        confounders=comparability.confounders(pair.baseline, pair.candidate),
        method=sentences.method(bootstrap_seed, "speaker"),
        overall=Difference("All words (micro)", scope="micro"),
        macro=Difference("Language average (macro)", scope="macro"),
        sentence=sentences.not_comparable(pair, reasons[0]),
        obstacles=reasons,
    )


def _bootstrapped(
    store: Store, pair: RunPair, rows: list[Difference], seed: int
) -> list[Difference]:
    from typer_app.verdicts.bootstrap import resampled

    cells = compare_queries.cluster_sums(store, pair.baseline.scoring_id, pair.candidate.scoring_id)
    sums = {(each.scope, each.language): each for each in cells}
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
