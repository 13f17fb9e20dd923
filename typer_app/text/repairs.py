"""Say what the normalizer removed from a run's text, or repaired in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl
from rapidfuzz.distance import Prefix

from typer_app.text import escapes, garbled, markup
from typer_app.text.bulk import normalized
from typer_app.text.look_alikes import LookAlikes
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules, rules_for
from typer_app.text.warning_record import TextWarning
from typer_app.wording import counted

_SIDES = ("reference", "hypothesis")
_EXCERPT = 60


@dataclass(frozen=True)
class _Repair:
    kind: str
    setting: str  # which turns it off when it is "keep"
    # Matches the parts of a text that it may change.
    candidates: Callable[[Rules], str]
    sentence: str


_MARKUP = _Repair(
    "removed_markup",
    "markup",
    lambda rules: rf"{markup.BRACKETED}|{markup.CUE_TIMES}|(?:{escapes.SIGNS})\S{{0,20}}",
    "markup or transcribers' marks were left out, since they are not speech",
)
_LABELS = _Repair(
    "removed_speaker_labels",
    "speaker_labels",
    lambda rules: markup.NUMBERED_SPEAKER,
    "speaker labels were left out, since they are not speech",
)
_LETTERS = _Repair(
    "repaired_letters",
    "look_alikes",
    lambda rules: rf"{LookAlikes(rules.language).suspects}|\S*(?:{garbled.REPAIRABLE})\S*",
    "a garbled letter, or one from another keyboard, was read as the one that it stands for",
)


def repairs(
    labelled: pl.DataFrame, rows: pl.DataFrame, normalizer: Normalizer
) -> list[TextWarning]:
    """Give a record for each kind of repair. `labelled` is `rows` before labels were blanked."""
    parts = rows.select("id", "language", *_SIDES).partition_by("language")
    records = []
    for repair in (_MARKUP, _LABELS, _LETTERS):
        changed = [
            examples
            for part in parts
            for examples in _changed(part, normalizer.rules(part["language"][0]), repair)
        ]
        if repair is _LABELS:
            changed += _blanked(labelled, rows)
        if changed := list(filter(len, changed)):
            records.append(_record(repair, pl.concat(changed)))
    return records


def _changed(rows: pl.DataFrame, rules: Rules, repair: _Repair) -> Iterator[pl.DataFrame]:
    """Find the parts of texts that would give other tokens without the repair."""
    if getattr(rules.choices, repair.setting) == "keep":
        return
    pattern = repair.candidates(rules)
    for side in _SIDES:
        suspects = rows.filter(pl.col(side).str.contains(pattern))
        if suspects.height:
            parts = suspects.select("id", example=pl.col(side).str.extract_all(pattern))
            parts = parts.explode("example")
            distinct = parts["example"].unique()
            off = rules_for(
                rules.choices.model_copy(update={repair.setting: "keep"}), rules.language
            )
            differs = normalized(distinct, rules) != normalized(distinct, off)
            yield parts.filter(pl.col("example").is_in(distinct.filter(differs).implode()))


def _blanked(labelled: pl.DataFrame, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    for side in _SIDES:
        both = labelled.select("id", before=side, after=rows[side])
        both = both.filter(pl.col("before") != pl.col("after"))
        if both.height:
            _, before, after = both.row(0)
            from_label = before[Prefix.similarity(before, after) :].splitlines()[0]
            yield both.select("id", example=pl.lit(from_label))


def _record(repair: _Repair, examples: pl.DataFrame) -> TextWarning:
    count = examples["id"].n_unique()
    return TextWarning(
        kind=repair.kind,
        count=count,
        message=f"In {counted(count, 'utterance')}, {repair.sentence}.",
        example_id=examples["id"][0],
        example=examples["example"][0][:_EXCERPT],
        remedy=f'To score them as they stand, give a normalizer {repair.setting} = "keep".',
    )
