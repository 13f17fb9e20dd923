"""Recognise a forgotten person's rows, in a file or in a store."""

from collections.abc import Collection

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake import attributes
from typer_app.readers import Paired
from typer_app.readers.headers import header_key
from typer_app.readers.schema import ATTRIBUTE_PREFIX
from typer_app.store import Store, forgetting, test_sets
from typer_app.store.forgetting import Digests as Digests
from typer_app.store.forgetting import (
    Mark,
    digest,
    label_digest,
    label_kind,
    row_digest,
    words_digest,
)
from typer_app.store.withdrawal import UtteranceKey
from typer_app.wording import listed

ROLES = ("id", "speaker", "recording", "audio")  # those that can say whose a row is


def attribute_column(name: str) -> str:
    """Name an attribute as its digests do, however its header was spelled."""
    return ATTRIBUTE_PREFIX + header_key(name)


def is_forgotten(frame: pl.DataFrame, digests: Digests) -> pl.Series:
    """Tell for each row whether it is a forgotten person's.

    An id alone says nothing of whose words these are, since a later file may use it again.
    """
    forgotten = pl.repeat(False, frame.height, eager=True)
    if not digests:
        return forgotten
    absent = [pl.lit(None, pl.String).alias(role) for role in ROLES if role not in frame]
    frame = frame.with_columns(absent)
    speakers, kinds = _speakers(frame), {kind for kind, _ in digests}
    everyone = speakers.explode()
    gone = _forgotten_exactly(everyone, "speaker", digests) + _forgotten_labels(
        everyone, "speaker", digests
    )
    forgotten |= speakers.list.eval(pl.element().is_in(gone)).list.any()
    # A call that is stored as one utterance has its name as its id.
    labelled = [("recording", frame["recording"].fill_null(frame["id"]))]
    labelled += [(role, frame[role]) for role in ("id", "audio")]
    labelled += [
        (attribute_column(name), frame[ATTRIBUTE_PREFIX + name]) for name in attributes.names(frame)
    ]
    for column, values in labelled:
        if label_kind(column) in kinds:
            forgotten |= values.is_in(_forgotten_labels(values, column, digests)).fill_null(False)
    if not kinds.isdisjoint({"words", "row"}):
        rows = frame.select("id", "reference", "speaker", "recording").iter_rows()
        forgotten |= pl.Series([_has_their_words(digests, *row) for row in rows], dtype=pl.Boolean)
    # Format 1 kept only ids. They count where no one else is named and they are no row number.
    old_ids = [
        id_ for id_ in _forgotten_exactly(frame["id"], "utterance", digests) if not id_.isdecimal()
    ]
    return forgotten | (frame["id"].is_in(old_ids) & (speakers.list.len() == 0))


def stored_places(store: Store, marks: Collection[Mark]) -> dict[str, list[UtteranceKey]]:
    """Find the stored utterances that these marks cover, by test set."""
    places: dict[str, list[UtteranceKey]] = {}
    for revision in store.rows("select test_set_id, name from base.test_sets order by name"):
        test_set_id, name = revision["test_set_id"], revision["name"]
        if not (digests := forgetting.holding_in(name, marks)):
            continue
        rows = test_sets.load(store, test_set_id).utterances
        positions = set(rows["position"].filter(is_forgotten(rows, digests)))
        positions |= _positions_by_attribute(store, test_set_id, digests)
        if positions:
            places.setdefault(name, []).extend((test_set_id, at) for at in sorted(positions))
    return places


def check_recordings(paired: Paired, forgotten: pl.Series, digests: Digests) -> None:
    """Refuse a recording in which a forgotten person speaks, if no segment says where."""
    frame = paired.source.frame
    if "recording" not in frame:
        return
    transcribed = frame.drop_nulls("hypothesis")["recording"]
    if paired.recordings is not None:
        transcribed = pl.concat([transcribed, paired.recordings["recording"]])
    kept = set(frame["recording"]) - set(frame["recording"].filter(forgotten))
    if unmarked := kept.intersection(_forgotten_exactly(transcribed, "recording", digests)):
        raise ScorecardError(
            f"a forgotten speaker is heard in {listed(sorted(unmarked), 3)}, and the references no "
            "longer say where",
            "Give the original references with --reference, so that their part is left out, or "
            "leave out these recordings.",
            path=paired.source.name,
        )


def _has_their_words(
    digests: Digests, id_: str, reference: str, speaker: str | None, recording: str | None
) -> bool:
    words = words_digest(id_, reference)
    return ("words", words) in digests or ("row", row_digest(words, speaker, recording)) in digests


def _positions_by_attribute(store: Store, test_set_id: int, digests: Digests) -> set[int]:
    """Look at the test set's attributes, and at those that only some run brought."""
    kinds, positions = {kind for kind, _ in digests}, set[int]()
    for name in store.values("select distinct name from base.attributes"):
        if label_kind(column := attribute_column(name)) in kinds:
            sql = "select position, value from base.attributes where test_set_id = ? and name = ?"
            rows = store.frame(sql, [test_set_id, name])
            gone = _forgotten_labels(rows["value"], column, digests)
            positions.update(rows.filter(pl.col("value").is_in(gone))["position"])
    return positions


def _forgotten_labels(values: pl.Series, column: str, digests: Digests) -> list[str]:
    """List the values that are forgotten, in every spelling that they have here."""
    kind = label_kind(column)
    return [
        label for label in values.drop_nulls().unique() if (kind, label_digest(label)) in digests
    ]


def _forgotten_exactly(values: pl.Series, kind: str, digests: Digests) -> list[str]:
    """List the values that are forgotten exactly as they are written."""
    return [label for label in values.drop_nulls().unique() if (kind, digest(label)) in digests]


def _speakers(frame: pl.DataFrame) -> pl.Series:
    """List everyone who speaks in each row."""
    named = [pl.col("speaker")]
    if "turns" in frame:
        named.append(pl.col("turns").list.eval(pl.element().struct.field("speaker")).fill_null([]))
    return frame.select(pl.concat_list(named).list.drop_nulls()).to_series()
