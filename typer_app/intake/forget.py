"""Settle whom `forget` means and where, and take their words out of the store's bytes."""

import datetime
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from typer_app.errors import ScorecardError
from typer_app.intake.forgotten import ROLES, attribute_column, stored_places
from typer_app.readers.headers import header_key
from typer_app.readers.tables.header_names import SPELLINGS
from typer_app.store import Database, Row, Store, forgetting, withdrawal
from typer_app.store.errors import DiskError
from typer_app.store.forgetting import EVERYWHERE, Mark
from typer_app.store.withdrawal import Call, UtteranceKey
from typer_app.wording import listed, quoted


@dataclass(frozen=True)
class ForgetOutcome:
    """What left the store. `results.removal.Forgotten` describes the fields."""

    utterances: int
    test_sets: list[str]
    spot_check_items: int
    deleted_backups: list[str]
    kept_spot_checks: list[str]
    shared_recordings: dict[str, int]


@dataclass(frozen=True)
class Label:
    """A column and a value, which name the rows to forget."""

    column: str
    value: str

    @classmethod
    def of(
        cls, speaker: str | None, recording: str | None, where: str | Mapping[str, str] | None
    ) -> "Label":
        """Take the one label that the options of `forget` give."""
        if isinstance(where, str):
            column, equals, value = where.partition("=")
            if not (equals and column.strip()):
                cause = f"--where {quoted(where)} is not a pair."
                raise ScorecardError(cause, "Write --where COLUMN=VALUE.")
            where = {column: value}
        given = [("speaker", speaker), ("recording", recording), *(where or {}).items()]
        labels = [cls(name.strip(), str(text)) for name, text in given if text is not None]
        if len(labels) != 1 or not labels[0].value.strip():
            raise ScorecardError(
                "Name one thing to forget.",
                "Give --speaker LABEL, --recording ID or --where COLUMN=VALUE.",
            )
        return labels[0]


@dataclass(frozen=True)
class _Plan:
    places: list[UtteranceKey]
    calls: list[Call]  # those that go by their name alone
    marks: set[Mark]


def forget(
    database: Database, label: Label, test_set: str | None, *, everywhere: bool, day: datetime.date
) -> ForgetOutcome:
    """Forget all of it or nothing. A second time only rewrites the file."""
    if test_set is not None and everywhere:
        raise ScorecardError("--test-set and --everywhere exclude each other.", "Give one of them.")
    database.check_exists()
    try:
        with database.exclusive():
            with database.reading() as store:
                plan = _plan(store, label, test_set, everywhere=everywhere)
            with database.rewriting() as store:
                gone = withdrawal.withdraw(store, plan.places, plan.calls, day)
                shared = withdrawal.left_of_their_recordings(store)
                forgetting.remember(store, plan.marks)
            backups = database.delete_backups()
    except DiskError as error:
        needed = math.ceil(2.2 * database.file.stat().st_size / 1e6)
        raise ScorecardError(
            error.cause,
            "They are not forgotten: the store and any built site still hold their words. Make "
            f"sure that the store's folder is writable and has {needed:,} MB of free space, and "
            "run this again.",
            path=database.path,
        ) from None
    names = sorted({row["test_set"] for row in gone.rows})
    return ForgetOutcome(
        gone.utterances, names, gone.spot_check_items, backups, gone.kept_spot_checks, shared
    )


def _plan(store: Store, label: Label, test_set: str | None, *, everywhere: bool) -> _Plan:
    """Find what must go, and the digests that will keep it from coming back."""
    earlier = forgetting.marks(store)
    column = _column(store, label.column, earlier)
    kind, digest = forgetting.label_kind(column), forgetting.label_digest(label.value)
    places = stored_places(store, [Mark(test_set or EVERYWHERE, kind, digest)])
    signs = {(kind, digest), (column, forgetting.digest(label.value))}
    is_repeat = any(
        (mark.kind, mark.digest) in signs
        for mark in earlier
        if test_set is None or mark.test_set in (test_set, EVERYWHERE)
    )
    calls = []
    if column == "recording" and (everywhere or not (test_set or places or is_repeat)):
        calls = [c for c in withdrawal.calls(store) if forgetting.label_digest(c.name) == digest]
    if not (places or calls or is_repeat):
        raise _nobody(label, column, test_set)
    rows = withdrawal.rows_at(store, [*chain(*places.values())])
    marks = {Mark(name, kind, digest) for name in ([EVERYWHERE] if everywhere else places)}
    marks.update(*map(withdrawal.marks_of, rows))
    if test_set is None:
        # Their very rows are also kept out of a test set of another name.
        marks.update(map(_row_mark, rows))
    # All that an ingest will leave out must go now, or later runs would lack a transcript of it.
    places = stored_places(store, marks)
    if not everywhere:
        _check_one_place(label, [*places], calls)
    return _Plan([*chain(*places.values())], calls, marks)


def _column(store: Store, header: str, earlier: set[Mark]) -> str:
    """Find what became of a file's column: an attribute, or a role such as the recording."""
    if header in ("speaker", "recording"):
        return header
    names = store.values("select distinct name from base.attributes order by name")
    column = attribute_column(header)
    was_forgotten = any(mark.kind == forgetting.label_kind(column) for mark in earlier)
    if was_forgotten or column in map(attribute_column, names):
        return column
    for role in ROLES:
        if header_key(header) in map(header_key, SPELLINGS[role]):
            return role
    raise ScorecardError(
        f"No stored column is named {quoted(header)}.",
        f"The columns are {listed([*ROLES, *names], 40)}.",
    )


def _check_one_place(label: Label, test_sets: Sequence[str], calls: Sequence[Call]) -> None:
    """Refuse a label that is in several places, since `1` may be another person in each."""
    if len(test_sets) > 1:
        raise ScorecardError(
            f"The {label.column} {quoted(label.value)} is in several test sets, and may be "
            f"someone else in each: {listed(test_sets)}. Nothing was changed.",
            "Name one with --test-set NAME, or add --everywhere if it is the same in all.",
        )
    if len(checks := sorted({call.spot_check for call in calls})) > 1:
        raise ScorecardError(
            f"The recording {quoted(label.value)} is in several spot checks, and may be another "
            f"call in each: {listed(checks)}. Nothing was changed.",
            "Add --everywhere if it is the same in all, or delete one with `scorecard remove`.",
        )


def _nobody(label: Label, column: str, test_set: str | None) -> ScorecardError:
    cause = f"No {label.column} is labelled {quoted(label.value)}."
    if test_set is not None:
        cause = f"No {label.column} is labelled {quoted(label.value)} in {quoted(test_set)}."
    query = "name, value from base.attributes"
    if column in ROLES:
        query = f"{column} from {'speaker_scores' if column == 'speaker' else 'base.utterances'}"
    return ScorecardError(cause, f'List them: scorecard sql "select distinct {query}"')


def _row_mark(row: Row) -> Mark:
    words = forgetting.words_digest(row["id"], row["reference"])
    return Mark(EVERYWHERE, "row", forgetting.row_digest(words, row["speaker"], row["recording"]))
