"""Take a person's words out of a store's bytes, and remember enough to keep them out."""

import datetime
import hashlib
import unicodedata
from dataclasses import dataclass
from typing import Literal

from typer_app.errors import ScorecardError
from typer_app.store import schema
from typer_app.store.connection import Store, literal
from typer_app.store.database import Database

# `words` is an utterance's id with its reference. Format 1 kept the id alone, as `utterance`.
Kind = Literal["speaker", "words", "recording", "utterance"]

# In another revision the same id may be someone else's row, so there it takes more than the id.
_WITHDRAWN = r"""
    create temp table withdrawn as
    with utterances as (
        select test_set_id, name as test_set, position, id, recording, reference,
            list_distinct(list_transform(turns, lambda turn: turn.speaker) || [speaker]) as speakers
        from (select * replace (coalesce(turns, []) as turns) from base.utterances)
        inner join base.test_sets using (test_set_id)
        where coalesce(name = $2, true)
    ),
    theirs as (from utterances where list_contains(speakers, $1))
    select * exclude (speakers) from utterances as candidate
    where exists (
        from theirs
        where theirs.test_set = candidate.test_set and theirs.id = candidate.id and (
            list_contains(candidate.speakers, $1)
            or theirs.reference = candidate.reference
            or (len(candidate.speakers) = 0 and not regexp_full_match(candidate.id, '\d+'))
        )
    )
"""
_THEIR_RUNS = "from withdrawn inner join base.runs using (test_set_id)"
_THEIR_SCORINGS = f"{_THEIR_RUNS} inner join base.scorings using (run_id)"
_TEXTS_OF_THEIR_CALLS = """
    with calls as (select distinct test_set_id, unnest([id, recording]) as call from withdrawn)
    select call, string_agg(concat_ws(' ', reference, hypothesis), ' ') as text
    from (select *, unnest([id, recording]) as call from base.utterances)
    inner join calls using (test_set_id, call)
    inner join base.runs using (test_set_id)
    left join base.hypotheses using (run_id, position)
    where call in (select call from base.spot_check_items)
    group by call
"""


@dataclass(frozen=True)
class Forgotten:
    utterances: int
    test_sets: list[str]
    spot_check_items: int
    deleted_backups: list[str]
    kept_spot_checks: list[str]  # with a call named like theirs, that holds none of its words


def digest(label: str) -> str:
    return hashlib.sha256(label.encode()).hexdigest()


def words_digest(utterance_id: str, reference: str) -> str:
    return digest(f"{utterance_id}\n{''.join(_words(reference))}")


def digests(store: Store, test_set: str) -> set[tuple[Kind, str]]:
    rows = store.rows("from base.forgotten where test_set in (?, '')", [test_set])
    return {(row["kind"], row["digest"]) for row in rows}


def forget(database: Database, speaker: str, test_set: str | None, day: datetime.date) -> Forgotten:
    """Deleted text lingers in a DuckDB file, so what remains is copied into a new one."""
    database.check_exists()
    with database.exclusive():
        database.check_replaceable()
        with database.writing() as store:
            known = "from base.forgotten where kind = 'speaker' and digest = ?"
            is_retry = store.row(known, [digest(speaker)]) is not None
            store.execute(_WITHDRAWN, [speaker, test_set])
            found = store.rows("select distinct test_set, id from withdrawn")
            if not (found or is_retry):
                raise ScorecardError(
                    f"No speaker is labelled {speaker!r}.",
                    'List them: scorecard sql "select distinct speaker from speaker_scores"',
                )
            items, kept = _withdraw_spot_check_calls(store)
            _remember(store, speaker, everywhere=test_set is None)
            _withdraw_utterances(store, day)
        with database.replacing() as fresh:
            name = fresh.values("select current_database()")[0]
            fresh.execute(f"attach {literal(database.file)} as former (read_only)")
            fresh.execute(f'copy from database former to "{name}"; detach former')
        backups = database.backups()
        for backup in backups:
            backup.unlink()
    test_sets = sorted({row["test_set"] for row in found})
    return Forgotten(len(found), test_sets, items, [backup.name for backup in backups], kept)


def _words(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()


def _remember(store: Store, speaker: str, *, everywhere: bool) -> None:
    # No name stands for every test set, later ones too.
    marks = {("", "speaker", digest(speaker))} if everywhere else set()
    for row in store.rows("from withdrawn"):
        marks.add((row["test_set"], "speaker", digest(speaker)))
        marks.add((row["test_set"], "words", words_digest(row["id"], row["reference"])))
        if row["recording"] is not None:
            marks.add((row["test_set"], "recording", digest(row["recording"])))
    store.execute(
        "insert into base.forgotten select mark[1], mark[2], mark[3]"
        " from unnest(?::varchar[][]) as marks(mark) except from base.forgotten",
        [sorted(map(list, marks))],
    )


def _withdraw_spot_check_calls(store: Store) -> tuple[int, list[str]]:
    """A spot check belongs to no test set, so a call is theirs only if its words say so."""
    deleted, kept = 0, set()
    for call in store.rows(_TEXTS_OF_THEIR_CALLS):
        spoken = f" {' '.join(_words(call['text']))} "
        for check in store.rows(
            "select spot_check_id, system, version, date, list(text) || list(nearest) as passages"
            " from base.spot_check_items inner join base.spot_checks using (spot_check_id)"
            " where call = ? group by all",
            [call["call"]],
        ):
            if any(_is_in(passage or "", spoken) for passage in check["passages"]):
                sql = "delete from base.spot_check_items where spot_check_id = ? and call = ?"
                deleted += store.values(sql, [check["spot_check_id"], call["call"]])[0]
            else:
                kept.add(f"{check['system']}@{check['version']} of {check['date']}")
    return deleted, sorted(kept)


def _is_in(passage: str, spoken: str) -> bool:
    """As whole words, except in scripts that are written without spaces."""
    words = " ".join(_words(passage))
    is_unspaced = any(unicodedata.category(letter) == "Lo" for letter in words)
    return bool(words) and (words if is_unspaced else f" {words} ") in spoken


def _withdraw_utterances(store: Store, day: datetime.date) -> None:
    store.execute(
        "update base.test_sets as sets set amended_on = ?, withdrawn_utterances ="
        " withdrawn_utterances"
        " + (select count(*) from withdrawn where test_set_id = sets.test_set_id)"
        " where test_set_id in (select test_set_id from withdrawn)",
        [day],
    )
    for key, source in (
        ("scoring_id", _THEIR_SCORINGS),
        ("run_id", _THEIR_RUNS),
        ("test_set_id", "from withdrawn"),
    ):
        for table in schema.tables(store, key, "position"):
            places = f"(select {key}, position {source}) as theirs"
            store.execute(
                f"delete from base.{table} as stored using {places}"
                f" where stored.{key} = theirs.{key} and stored.position = theirs.position"
            )
    # A warning quotes one utterance, which may be theirs.
    store.execute(
        f"""
        update base.scorings as scorings set
            warnings = to_json(list_transform(
                warnings::json[],
                lambda warning: json_merge_patch(warning, '{{"example": "", "example_id": ""}}')
            )),
            missing = (select count(*) from base.hypotheses
                where run_id = scorings.run_id and hypothesis is null),
            empty = (select count(*) from base.hypotheses
                where run_id = scorings.run_id and trim(hypothesis) = '')
        where scoring_id in (select scoring_id {_THEIR_SCORINGS});
        delete from base.scoring_languages
        where (scoring_id, language) not in (select (scoring_id, language) from base.counts)
        """
    )
