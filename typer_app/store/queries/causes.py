"""Queries about the causes of errors, and of a change between two scorings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from typer_app.alignment import Alignment
from typer_app.store.connection import Store
from typer_app.store.query import Query, QueryResult, run_statement

EXAMPLE_CHARACTERS = 80
_LONG_CAUSES = "'loop', 'added_passage', 'no_output', 'dropped_passage'"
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
CHARACTER_CONFUSIONS = Query(
    "characters",
    "op, ref, hyp, occurrences",
    "character_confusions\nwhere scoring_id = {scoring}",
    "occurrences desc, op, ref, hyp",
    limit=25,
)
EXAMPLES = Query(
    "cause-examples",
    f"cause, language, said[:{EXAMPLE_CHARACTERS}] as said,"
    f" written[:{EXAMPLE_CHARACTERS}] as written, times",
    # A confusion has the count that its language's page gives it. A long passage is no confusion.
    "(\n  select cause, language, ref as said, hyp as written, count(*) as of_cause,\n"
    "    sum(count(*)) over (partition by language, ref, hyp)::bigint as times,\n"
    "    max(steps) as steps\n"
    f"  from confusion_occurrences {_OF_SCORING} group by cause, language, ref, hyp\n"
    "  union all\n"
    "  select cause, language, said, written, count(*), count(*), max(steps)\n"
    f"  from error_spans {_OF_SCORING} and cause in ({_LONG_CAUSES}) group by all\n"
    ")\nqualify row_number() over (\n"
    "  partition by cause order by of_cause desc, steps desc, language, said, written\n) <= 2",
    "cause = 'other', cause, times desc, steps desc, language, said, written",
)
_CAUSE_CHANGES = Query(
    "cause-changes",
    "language, metric, cause, difference, baseline, candidate",
    "cause_differences({baseline}, {candidate}) where difference != 0",
    "difference desc, cause",
)


class CauseChange(TypedDict):
    """A row of cause_differences."""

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
    """How many such utterances there are."""
    difference: float
    """Their part of the difference in the micro average."""
    of_utterances: int
    """How many utterances were compared."""
    worse: int
    """How many of all the utterances have more errors in the candidate."""
    better: int
    """How many have fewer."""
    largest: float
    """The part of the difference that the most changed utterance makes."""


@dataclass(frozen=True)
class ChangedGroup:
    """A group that changed more than the whole sample did."""

    dimension: str
    """language, duration or an attribute."""
    value: str
    """The group's language tag, range or value."""
    share: float
    """The group's share of the words, or of the characters."""
    difference: float
    """Its part of the whole sample's difference."""
    p_value: float
    """The p value, adjusted for all the groups that were searched."""


def switches(store: Store, scoring_id: int) -> QueryResult | None:
    """Give the rates by script of the rows that switch language, if the scoring has any."""
    mixed = f"from base.scoring_languages where scoring_id = {scoring_id:d} and language like '%+%'"
    return _SWITCHES.run(store, scoring=scoring_id) if store.row(mixed) else None


def causes(store: Store, scoring_id: int, count: str) -> QueryResult:
    """Count each cause in all languages, in the order of `count`, errors or char_errors."""
    query = Query(
        "causes",
        "cause, sum(errors)::bigint as errors, sum(char_errors)::bigint as char_errors,\n"
        "  sum(utterances)::bigint as utterances,\n"
        f"  sum({count}) / sum(sum({count})) over () as share",
        f"error_causes {_OF_SCORING}\ngroup by cause",
        f"cause = 'other', {count} desc, cause",
    )
    return query.run(store, scoring=scoring_id)


def leading_cause(store: Store, scoring_id: int, language: str) -> tuple[str, float] | None:
    """Give the cause with most of a language's word errors, but for `other`, and its share."""
    row = store.row(
        "select cause, errors / sum(errors) over () as share from error_causes"
        f" where scoring_id = {scoring_id:d} and language = ? qualify cause != 'other'"
        " order by errors desc, cause",
        [language],
    )
    return (row["cause"], row["share"]) if row else None


def causes_by_language(store: Store, scoring_id: int, causes: Sequence[str]) -> QueryResult:
    """Split each language's primary rate into a column for each cause, and one for the `rest`."""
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
) -> tuple[QueryResult, dict[str, QueryResult]]:
    """Split a difference by cause, for all languages pooled and for each of these."""
    ids = {"baseline": baseline, "candidate": candidate}
    pooled = _CAUSE_CHANGES.where("language is null").run(store, **ids)
    by_language = _CAUSE_CHANGES.run_by(store, "language", languages, **ids) if languages else {}
    return pooled, by_language


def concentration(store: Store, baseline: int, candidate: int, share: float) -> Concentration:
    """Find how few utterances make up this share of the change."""
    ids = {"baseline": baseline, "candidate": candidate}
    (row,) = run_statement(store, "concentration", **ids, share=share)
    return Concentration(**row)


def sample_attributes(store: Store, baseline: int, candidate: int) -> list[str]:
    """List the test set's attributes. A run's own, such as confidence, may follow from errors."""
    return store.values(
        f"""
        select distinct name from steps.scoring_attributes where scoring_id = {candidate:d}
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
    """List the groups that moved further in this direction than the whole, largest part first."""
    rows = run_statement(
        store,
        "changed_groups",
        baseline=baseline,
        candidate=candidate,
        direction=direction,
        dimensions=dimensions,
        edges=edges,
    )
    return [ChangedGroup(**row) for row in rows]


def alignments(store: Store, scoring_id: int, positions: Sequence[int]) -> dict[int, Alignment]:
    """Give the alignments of these utterances, by position."""
    if not positions:
        return {}
    rows = store.rows(
        "select position, ref_tokens, hyp_tokens, ops from base.aligned"
        f" where scoring_id = {scoring_id:d} and position in ({', '.join(map(str, positions))})"
    )
    return {row["position"]: Alignment.of_row(row) for row in rows}
