"""The queries behind the pages of a language and of a call."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

from typer_app.store.connection import Row, Store, Typed
from typer_app.store.query import Query, QueryResult, filled, run_statement
from typer_app.store.schema import statement

RAW_CHARACTERS = 1000
MOST_CHANGED = 5
# The column that each metric counts.
ERRORS: dict[str, Literal["errors", "char_errors"]] = {"wer": "errors", "cer": "char_errors"}
_OF_SCORING = "\nwhere scoring_id = {scoring}"


def _opening(text: str) -> str:
    """Select a column of text, cut short if it is long."""
    most = RAW_CHARACTERS
    return (
        f"case when length({text}) > {most} then {text}[:{most}] || '…' else {text} end as {text}"
    )


SPEAKERS = Query(
    "speakers",
    "speaker, utterances, words, errors, substitutions, deletions, insertions, wer, cer,"
    " char_errors",
    f"speaker_scores{_OF_SCORING}",
    "{errors} desc, words desc, speaker",
    limit=50,
)
# Rows that tie on every figure shown are the same row, whoever spoke.
UNNAMED_SPEAKERS = replace(
    SPEAKERS,
    columns=SPEAKERS.columns.removeprefix("speaker, "),
    order="{errors} desc, words desc, utterances, errors, substitutions, deletions, char_errors,"
    " cer",
)
CAUSES = Query(
    "causes",
    "cause, errors, char_errors, utterances, primary_rate",
    f"error_causes{_OF_SCORING}",
    "primary_rate desc, errors desc, cause",
)
CONFUSIONS = Query(
    "confusions",
    "op, ref, hyp, occurrences, utterances",
    f"confusions{_OF_SCORING}",
    "occurrences desc, op, ref, hyp",
    limit=25,
)
ELEMENTS = Query(
    "elements",
    "element_type, elements, intact, intact_rate, intact_rate_low, intact_rate_high, unspoken",
    f"element_scores{_OF_SCORING}",
    "elements desc, element_type",
)
# Each type takes one from every utterance in turn, so that no call or type crowds out the rest.
LOST_ELEMENTS = Query(
    "lost-elements",
    "utterance_id, element_type, text, outcome, heard",
    """(
  select * from (
    select *, row_number() over (
      partition by position, element_type order by text, outcome, heard, token) as nth
    from elements where scoring_id = {scoring} and outcome != 'intact')
  qualify row_number() over (partition by language, element_type order by nth, position) <= {most}
)"""
    + _OF_SCORING,
    "element_type, position, nth",
    unlisted="position, token",
)
CHANGES = Query(
    "changed",
    "position, utterance_id, errors_before, errors_now, change, wer, cer",
    """(
  select position, now.utterance_id, now.language, before.{errors} as errors_before,
    now.{errors} as errors_now, errors_now - errors_before as change, now.wer, now.cer
  from utterance_scores as now join utterance_scores as before using (position)
  where now.scoring_id = {scoring} and before.scoring_id = {baseline}
)
where change != 0""",
    "abs(change) desc, position",
    limit=MOST_CHANGED,
)
_UTTERANCES = Query(
    "utterances",
    "position, utterance_id, speaker, duration, words, errors, wer, cer,\n"
    f"  {_opening('reference')},\n  {_opening('hypothesis')},\n  char_errors",
    f"utterance_scores{_OF_SCORING}",
    "position",
)
_CALLS = Query(
    "calls",
    "call, words, wer, cer",
    """(
  select scoring_id, coalesce(recording, utterance_id) as call, min(position) as position,
    sum(words)::bigint as words, sum(errors) / nullif(sum(words), 0) as wer,
    sum(char_errors) / nullif(sum(chars), 0) as cer
  from utterance_scores group by all
)"""
    + _OF_SCORING,
    "position",
)
_LOST = Query(
    "lost-elements",
    LOST_ELEMENTS.columns,
    f"elements{_OF_SCORING} and outcome != 'intact'",
    "position, token, element_type, text, outcome, heard",
    unlisted="position, token",
)
_OCCURRENCES = Query(
    "places", "position, step, steps, ref, hyp", f"confusion_occurrences{_OF_SCORING}", "all"
)
# Rows of their own, with `said` and `written`, are masked as any other fragment of text is.
_FORGIVEN = Query(
    "forgiven",
    "position, ref_start, ref_count, kind, said, written",
    f"base.forgiven_stretches{_OF_SCORING}",
    "position, ref_start, ref_count > 0, ref_count desc, length(written) desc, written",
)

Positions = Sequence[int] | None  # None is all of them


class SpokenTurn(TypedDict):
    speaker: str | None
    start_time: float | None
    end_time: float | None


class ErrorSpan(TypedDict):
    step: int  # from 0
    steps: int
    cause: str
    char_errors: int


class Occurrence(TypedDict):
    position: int
    step: int  # from 1
    steps: int
    ref: str | None
    hyp: str | None


class LostElement(TypedDict):
    position: int
    token: int | None
    element_type: str
    text: str
    outcome: str


class ForgivenStretch(TypedDict):
    position: int
    ref_start: int  # from 0
    ref_count: int
    kind: str
    written: str


class Utterance(TypedDict):
    """A row of utterance_scores with all that drawing it needs."""

    position: int
    utterance_id: str
    language: str
    speaker: str | None
    recording: str | None
    stored_recording: str | None  # with its folders, so it is never shown
    errors: int
    char_errors: int
    words: int
    chars: int
    wer: float | None
    cer: float | None
    reference: str
    hypothesis: str | None
    scored_reference: str
    whole_hypothesis: str | None
    ref_tokens: str
    hyp_tokens: str
    ops: str
    spans: list[ErrorSpan]
    turns: list[SpokenTurn] | None
    turn_steps: list[int] | None
    hypothesis_turns: list[SpokenTurn] | None
    hypothesis_turn_steps: list[int] | None
    audio: str | None
    shares_audio: bool | None
    channel: str | None
    start: float | None
    end: float | None
    duration: float | None
    lost: NotRequired[list[LostElement]]  # added for the utterances that a page quotes
    forgiven: NotRequired[list[ForgivenStretch]]


def in_metric(query: Query, metric: str) -> Query:
    """Make a query count the errors that this metric counts."""
    source, order = (
        text.replace("{errors}", ERRORS[metric]) for text in (query.source, query.order)
    )
    return replace(query, source=source, order=order)


def attribute_names(store: Store) -> list[str]:
    return store.values("select distinct name from base.attributes")


def worst_positions(store: Store, scoring_id: int, most: int) -> list[int]:
    """List the positions of the utterances with most errors in each language, by its metric."""
    rows = run_statement(store, "worst_utterances", scoring=scoring_id, most=most)
    return [row["position"] for row in rows]


def utterances(store: Store, scoring_id: int, run_id: int, positions: Positions) -> list[Utterance]:
    """Read the utterances at these positions, in order, with all that drawing them needs."""
    listed = (
        f"select {_UTTERANCES.columns}, language, recording, chars, ref_tokens, hyp_tokens, ops"
        f" from utterance_scores where scoring_id = {scoring_id:d} and {_chosen(positions)}"
    )
    details = filled(
        statement("utterance_details"),
        scoring=scoring_id,
        run=run_id,
        is_all=positions is None,
        positions=str(list(positions or ())),
    )
    return store.records(Utterance, f"with listed as ({listed}) from ({details}) order by position")


def occurrences(
    store: Store, scoring_id: int, positions: Positions, excerpts: Mapping[int, Sequence[range]]
) -> dict[int, list[Occurrence]]:
    """Give the confusions in these utterances, by position.

    Of an utterance in `excerpts`, it gives only those that start in these steps, counted from 0.
    """
    tests = [f"not {_chosen(list(excerpts))}"]
    tests += [
        f"position = {position} and step between {steps.start + 1} and {steps.stop}"
        for position, ranges in excerpts.items()
        for steps in ranges
    ]
    query = _OCCURRENCES.where(f"({' or '.join(tests)})")
    return _by_position(store, Occurrence, query, scoring_id, positions)


def lost_elements(
    store: Store, scoring_id: int, positions: Positions
) -> dict[int, list[LostElement]]:
    """Give the decisive elements that these utterances did not keep intact, by position."""
    return _by_position(store, LostElement, _LOST, scoring_id, positions)


def forgiven_stretches(
    store: Store, scoring_id: int, positions: Positions
) -> dict[int, list[ForgivenStretch]]:
    """Give what was forgiven in these utterances, by position. At one word, the widest is first."""
    return _by_position(store, ForgivenStretch, _FORGIVEN, scoring_id, positions)


def listing(scoring_id: int, rows: list[Row]) -> QueryResult:
    """Pair rows that `utterances` gave with the query that gives just them, in this order."""
    positions = [row["position"] for row in rows]
    query = replace(_among(_UTTERANCES, positions), order=f"list_position({positions}, position)")
    return query.with_rows(rows, scoring=scoring_id)


def calls_listing(scoring_id: int, rows: list[Row]) -> QueryResult:
    """Pair rows of calls with the query that gives them. Each has its first `position`."""
    positions = [row["position"] for row in rows]
    query = replace(_among(_CALLS, positions), order=f"list_position({positions}, position)")
    return query.with_rows(rows, scoring=scoring_id)


def lost_listing(scoring_id: int, positions: Sequence[int], rows: list[Row]) -> QueryResult:
    """Pair all the rows that `lost_elements` gave of these utterances with their query."""
    return _among(_LOST, sorted(positions)).with_rows(rows, scoring=scoring_id)


def _by_position(
    store: Store, kind: type[Typed], query: Query, scoring_id: int, positions: Positions
) -> dict[int, list[Typed]]:
    by_position = defaultdict(list)
    result = query.where(_chosen(positions)).run(store, scoring=scoring_id)
    for row, record in zip(result.rows, result.records(kind), strict=True):
        by_position[row["position"]].append(record)
    return by_position


def _among(query: Query, positions: Sequence[int]) -> Query:
    return query.where(f"position in ({', '.join(map(str, positions)) or 'null'})")


def _chosen(positions: Positions) -> str:
    """Write a filter on the positions. One string is planned faster than a list of hundreds."""
    return "true" if positions is None else f"list_contains('{list(positions)}'::int[], position)"
