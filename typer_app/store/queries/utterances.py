"""The queries behind the pages of a language and of a call."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

from typer_app.store.connection import Row, Store, Typed
from typer_app.store.query import Query, QueryResult

RAW_CHARACTERS = 1000
MOST_CHANGED = 5
# The column that each metric counts.
ERRORS: dict[str, Literal["errors", "char_errors"]] = {"wer": "errors", "cer": "char_errors"}
_OWN = "\nwhere scoring_id = {scoring}"


def _opening(text: str) -> str:
    most = RAW_CHARACTERS
    return (
        f"case when length({text}) > {most} then {text}[:{most}] || '…' else {text} end as {text}"
    )


SPEAKERS = Query(
    "speakers",
    "speaker, utterances, words, errors, substitutions, deletions, insertions, wer, cer,"
    " char_errors",
    f"speaker_scores{_OWN}",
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
    f"error_causes{_OWN}",
    "primary_rate desc, errors desc, cause",
)
CONFUSIONS = Query(
    "confusions",
    "op, ref, hyp, occurrences, utterances",
    f"likely_confusions{_OWN}",
    "occurrences desc, op, ref, hyp",
    limit=25,
)
ELEMENTS = Query(
    "elements",
    "element_type, elements, intact, intact_rate, intact_rate_low, intact_rate_high, unspoken",
    f"element_scores{_OWN}",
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
    + _OWN,
    "element_type, position, nth",
    unlisted="position, token",
)
CHANGES = Query(
    "changed",
    "position, utterance_id, errors_before, errors_now, change",
    """(
  select position, now.utterance_id, now.language, before.{errors} as errors_before,
    now.{errors} as errors_now, errors_now - errors_before as change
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
    f"utterance_scores{_OWN}",
    "position",
)
_LOST = Query(
    "lost-elements",
    LOST_ELEMENTS.columns,
    f"elements{_OWN} and outcome != 'intact'",
    "position, token, element_type, text, outcome, heard",
    unlisted="position, token",
)
_OCCURRENCES = Query("places", "position, step, ref, hyp", f"confusion_occurrences{_OWN}", "all")
# What drawing an utterance needs besides. Of several references, it has the one that was scored.
_WITH_DETAILS = """
    with spans as (
        select position, list({{'step': step, 'steps': steps, 'cause': _cause(cause),
            'char_errors': char_errors}}) as spans
        from base.error_spans where scoring_id = $1 and {chosen} group by position
    ), utterances as not materialized (
        from base.utterances
        where test_set_id = (select test_set_id from base.runs where run_id = $2)
    ), shared as (
        select audio, true as shares_audio from utterances group by audio having count(audio) > 1
    )
    select listed.*, audio, start, "end", channel, shares_audio, coalesce(spans, []) as spans,
        turns, turn_steps, hypothesis_turns, hypothesis_turn_steps,
        utterances.recording as stored_recording,
        coalesce(other_references[closest], utterances.reference) as scored_reference
    from (
        select {columns}, language, recording, ref_tokens, hyp_tokens, ops
        from utterance_scores where scoring_id = $1 and {chosen}
    ) as listed
    inner join utterances using (position)
    inner join base.hypotheses using (position)
    inner join base.aligned using (position)
    left join spans using (position)
    left join shared using (audio)
    where run_id = $2 and scoring_id = $1
    order by position
"""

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
    ref: str | None
    hyp: str | None


class LostElement(TypedDict):
    position: int
    token: int | None
    element_type: str
    text: str
    outcome: str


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
    reference: str
    hypothesis: str | None
    scored_reference: str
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
    confusions: NotRequired[list[Occurrence]]  # added for the utterances that a page quotes
    lost: NotRequired[list[LostElement]]


def in_metric(query: Query, metric: str) -> Query:
    """Counting the errors that this metric counts."""
    source, order = (
        text.replace("{errors}", ERRORS[metric]) for text in (query.source, query.order)
    )
    return replace(query, source=source, order=order)


def attribute_names(store: Store) -> list[str]:
    return store.values("select distinct name from base.attributes")


def worst_positions(store: Store, scoring_id: int, most: int) -> list[int]:
    """In each language, by its own metric. Counts alone keep a large run's text out of the sort."""
    return store.values(
        "select position from (select position, language,"
        " sum(if(primary_metric = 'cer', char_errors, substitutions + deletions + insertions)) as n"
        " from base.counts inner join base.scoring_languages using (scoring_id, language)"
        " where scoring_id = ? group by all) where n > 0"
        " qualify row_number() over (partition by language order by n desc, position) <= ?",
        [scoring_id, most],
    )


def utterances(store: Store, scoring_id: int, run_id: int, positions: Positions) -> list[Utterance]:
    """By position."""
    sql = _WITH_DETAILS.format(columns=_UTTERANCES.columns, chosen=_chosen(positions))
    return store.records(Utterance, sql, [scoring_id, run_id])


def occurrences(store: Store, scoring_id: int, positions: Positions) -> dict[int, list[Occurrence]]:
    return _by_position(store, Occurrence, _OCCURRENCES, scoring_id, positions)


def lost_elements(
    store: Store, scoring_id: int, positions: Positions
) -> dict[int, list[LostElement]]:
    return _by_position(store, LostElement, _LOST, scoring_id, positions)


def listing(scoring_id: int, rows: list[Row]) -> QueryResult:
    """Rows that `utterances` gave, with the query that gives just them, in this order."""
    positions = [row["position"] for row in rows]
    query = replace(_among(_UTTERANCES, positions), order=f"list_position({positions}, position)")
    return query.with_rows(rows, scoring=scoring_id)


def lost_listing(scoring_id: int, positions: Sequence[int], rows: list[Row]) -> QueryResult:
    """The same for all the rows that `lost_elements` gave of these utterances."""
    return _among(_LOST, sorted(positions)).with_rows(rows, scoring=scoring_id)


def _by_position(
    store: Store, kind: type[Typed], query: Query, scoring_id: int, positions: Positions
) -> dict[int, list[Typed]]:
    found = defaultdict(list)
    result = query.where(_chosen(positions)).run(store, scoring=scoring_id)
    for row, record in zip(result.rows, result.records(kind), strict=True):
        found[row["position"]].append(record)
    return found


def _among(query: Query, positions: Sequence[int]) -> Query:
    return query.where(f"position in ({', '.join(map(str, positions)) or 'null'})")


def _chosen(positions: Positions) -> str:
    """One constant is planned faster than a list of hundreds."""
    return "true" if positions is None else f"list_contains('{list(positions)}'::int[], position)"
