"""Queries about the causes of errors, and of a change between two scorings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from typer_app.store.connection import Store
from typer_app.store.query import Query, QueryResult

EXAMPLE_CHARACTERS = 80
_OF_SCORING = "where scoring_id = {scoring}"

RUNAWAYS = Query(
    "runaways",
    "language, utterances, runaways, runaway_share, runaway_share_low, runaway_share_high,\n"
    "  cut_short, cut_short_share, cut_short_share_low, cut_short_share_high",
    f"runaway_scores {_OF_SCORING}",
    "language is null, runaways + cut_short desc, language",
)
_SWITCHES = Query(
    "switches",
    "language, language_name, part, words, errors, rate, rate_low, rate_high",
    f"switch_scores {_OF_SCORING}",
    "language, part = 'switch', words desc, part",
)
# The commonest of each cause, and among equals the largest.
EXAMPLES = Query(
    "cause-examples",
    f"cause, language, said[:{EXAMPLE_CHARACTERS}] as said,"
    f" written[:{EXAMPLE_CHARACTERS}] as written, times",
    "(\n  select cause, language, said, written, count(*) as times, max(steps) as steps\n"
    f"  from error_spans {_OF_SCORING} group by all\n"
    ")\nqualify row_number() over (\n"
    "  partition by cause order by times desc, steps desc, language, said, written\n) <= 2",
    "cause = 'other', cause, times desc, steps desc, language, said, written",
)
_CAUSE_CHANGES = Query(
    "cause-changes",
    "language, metric, cause, difference, baseline, candidate",
    "cause_differences({baseline}, {candidate}) where difference != 0",
    "difference desc, cause",
)


class CauseChange(TypedDict):
    language: str | None  # None for all languages pooled
    metric: str
    cause: str
    baseline: float
    candidate: float
    difference: float


@dataclass(frozen=True)
class Concentration:
    """The utterances that changed most, whichever way, as far as they make up most of a change."""

    utterances: int
    difference: float  # their part of it
    of_utterances: int
    worse: int
    better: int
    largest: float  # the part of the one that changed most


@dataclass(frozen=True)
class ChangedGroup:
    """A group that changed more than the whole sample did."""

    dimension: str  # language, duration or an attribute
    value: str
    share: float  # of the words, or the characters
    difference: float  # its part of the whole sample's difference
    p_value: float  # adjusted for all the groups that were searched


@dataclass(frozen=True)
class Alignment:
    ref_tokens: str
    hyp_tokens: str
    ops: str


def switches(store: Store, scoring_id: int) -> QueryResult | None:
    mixed = f"from base.scoring_languages where scoring_id = {scoring_id:d} and language like '%+%'"
    return _SWITCHES.run(store, scoring=scoring_id) if store.row(mixed) else None


def causes(store: Store, scoring_id: int, count: str) -> QueryResult:
    """All languages pooled, in the order of `count`, which is errors or char_errors."""
    query = Query(
        "causes",
        "cause, sum(errors)::bigint as errors, sum(char_errors)::bigint as char_errors,\n"
        "  sum(utterances)::bigint as utterances",
        f"error_causes {_OF_SCORING}\ngroup by cause",
        f"cause = 'other', {count} desc, cause",
    )
    return query.run(store, scoring=scoring_id)


def leading_cause(store: Store, scoring_id: int, language: str) -> tuple[str, float] | None:
    """The cause other than `other` with most of the language's word errors, and its share."""
    row = store.row(
        "select cause, errors / sum(errors) over () as share from error_causes"
        f" where scoring_id = {scoring_id:d} and language = ? qualify cause != 'other'"
        " order by errors desc, cause",
        [language],
    )
    return (row["cause"], row["share"]) if row else None


def causes_by_language(store: Store, scoring_id: int, causes: Sequence[str]) -> QueryResult:
    """A column for each of these causes and one for the `rest`: its part of the primary rate."""
    tests = {f'"{cause}"': f"cause = '{cause}'" for cause in causes}
    tests["rest"] = f"not ({' or '.join(tests.values()) or 'false'})"
    parts = "".join(
        f",\n  sum(primary_rate) filter ({test}) as {name}" for name, test in tests.items()
    )
    query = Query(
        "causes-by-language",
        f"language, language_name, primary_metric{parts}",
        f"error_causes {_OF_SCORING}\ngroup by all",
        "round(sum(errors) / sum(rate)) desc, language",
    )
    return query.run(store, scoring=scoring_id)


def cause_changes(
    store: Store, baseline: int, candidate: int, languages: Sequence[str]
) -> tuple[QueryResult, dict[str, list[CauseChange]]]:
    """For all languages pooled, and for each of these."""
    ids = {"baseline": baseline, "candidate": candidate}
    pooled = _CAUSE_CHANGES.where("language is null").run(store, **ids)
    own = _CAUSE_CHANGES.run_by(store, "language", languages, **ids) if languages else {}
    return pooled, {tag: each.records(CauseChange) for tag, each in own.items()}


def concentration(store: Store, baseline: int, candidate: int, share: float) -> Concentration:
    (row,) = store.rows(
        f"""
        with changes as (
            select position, _sum(points) as points,
                sum(candidate_errors - baseline_errors) as errors
            from _changes({baseline:d}, {candidate:d}) group by position
        ),
        running as (
            select errors, row_number() over largest as taken,
                sum(points::decimal(38, 24)) over () as whole,
                (sum(points::decimal(38, 24)) over largest)::double as reached
            from changes window largest as (order by abs(points) desc, position)
        )
        select min(taken) filter (reached / whole >= {share:f}) as utterances,
            arg_min(reached, taken) filter (reached / whole >= {share:f}) as difference,
            count(*) as of_utterances,
            count(*) filter (errors > 0) as worse, count(*) filter (errors < 0) as better,
            arg_min(reached, taken) as largest
        from running
        """
    )
    return Concentration(**row)


def sample_attributes(store: Store, baseline: int, candidate: int) -> list[str]:
    """Not a run's own, such as its confidence: they may follow from its errors."""
    return store.values(
        f"""
        select distinct name from _attributes() where scoring_id = {candidate:d}
        except select unnest(own_attributes) from base.runs inner join base.scorings using (run_id)
        where scoring_id in ({baseline:d}, {candidate:d})
        """
    )


def places(
    store: Store,
    baseline: int,
    candidate: int,
    direction: int,
    dimensions: Sequence[str],
    edges: Sequence[float],
) -> list[ChangedGroup]:
    """The groups that moved further in this direction than the whole did, largest part first."""
    rows = store.rows(
        f"""
        with changes as materialized (from _changes({baseline:d}, {candidate:d})),
        grouped as materialized (
            select null::varchar as dimension, null::varchar as value, * from changes
            union all
            select 'language', language, * from changes
            union all
            select dimension, value, changes.*
            from changes inner join _groups({candidate:d}, $1, $3) using (position) where is_given
        )
        select dimension, value, share, difference, p_value
        from _uneven_changes('grouped')
        inner join (select dimension, value, _sum(points) as difference from grouped group by all)
            using (dimension, value)
        where p_value < 0.05 and direction = $2
        order by difference * $2 desc, share, dimension, value
        """,
        [list(dimensions), direction, list(edges)],
    )
    return [ChangedGroup(**row) for row in rows]


def alignments(store: Store, scoring_id: int, positions: Sequence[int]) -> dict[int, Alignment]:
    if not positions:
        return {}
    rows = store.rows(
        "select position, ref_tokens, hyp_tokens, ops from base.aligned"
        f" where scoring_id = {scoring_id:d} and position in ({', '.join(map(str, positions))})"
    )
    return {row.pop("position"): Alignment(**row) for row in rows}
