"""Which attributes a site breaks its figures down by."""

from dataclasses import dataclass

from typer_app.store import Store

MOST_VALUES = 50
FEWEST_SPEAKERS = 3  # behind a row, where transcripts are private
_LONGEST_CATEGORY = 40

_VALUES = """
    select dimension, count(distinct value) as different, max(length(value)) as longest
    from utterance_attributes where scoring_id = ?
    group by all having count(distinct coalesce(value, '')) > 1 order by all
"""
# An attribute repeats something private if it holds an id, or if its words are mostly in the text.
_ECHOES = r"""
    with utterances as materialized (
        select position, utterance_id, speaker, recording,
            lower(concat_ws(' ', reference, hypothesis, ref_tokens, hyp_tokens)) as text
        from utterance_scores where scoring_id = $1
    ), ids as (select lower(unnest([utterance_id, speaker, recording])) as id from utterances)
    select dimension
    from (
        select *, regexp_extract(lower(value), '[\pL\pM\pN]{3,}|[^\x00-\x7f]+') as word
        from utterance_attributes where scoring_id = $1 and list_contains($2, dimension)
    ) inner join utterances using (position)
    where value is not null
    group by dimension
    having avg((word != '' and contains(text, word))::integer) > 0.5
        or avg((len(speaker) > 2 and contains(lower(value), lower(speaker)))::integer) > 0.5
        or bool_and(lower(value) in (select id from ids where id is not null))
"""


@dataclass(frozen=True)
class Breakdowns:
    shown: list[str]
    withheld: int  # attributes
    fewest: int  # speakers that a row needs


def breakdowns(store: Store, scoring_id: int, *, is_private: bool) -> Breakdowns:
    """An attribute with very many values, such as a path, is a label and not a category."""
    attributes = store.rows(_VALUES, [scoring_id])
    shown = [
        row["dimension"]
        for row in attributes
        if 0 < row["different"] <= MOST_VALUES
        and row["longest"] <= (_LONGEST_CATEGORY if is_private else 200)
    ]
    if is_private and shown:
        echoes = store.values(_ECHOES, [scoring_id, shown])
        shown = [name for name in shown if name not in echoes]
    fewest = FEWEST_SPEAKERS if is_private else 1
    return Breakdowns(["duration", *shown], len(attributes) - len(shown), fewest)
