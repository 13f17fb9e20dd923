"""Take runs, spot checks and people's words out of a store."""

import datetime
import hashlib
from dataclasses import dataclass

from typer_app.errors import ScorecardError
from typer_app.store.connection import Store, literal
from typer_app.store.database import Database

_PER_UTTERANCE = ("counts", "aligned", "element_results")
_THEIRS = """
    create temp table withdrawn as
    select test_set_id, name as test_set, position, id, recording
    from base.utterances inner join base.test_sets using (test_set_id)
    where (name, id) in (
        select (name, id) from base.utterances inner join base.test_sets using (test_set_id)
        where coalesce(name = $2, true)
        and (speaker = $1 or list_contains(list_transform(turns, lambda turn: turn.speaker), $1))
    )
"""


@dataclass(frozen=True)
class Forgotten:
    utterances: int
    test_sets: list[str]
    spot_check_items: int
    deleted_backups: list[str]


def digest(label: str) -> str:
    return hashlib.sha256(label.encode()).hexdigest()


def remove_run(store: Store, run_id: int) -> None:
    """Its test set revision goes too, once nothing is measured on it."""
    for scoring_id in store.values(
        "select scoring_id from base.scorings where run_id = ?", [run_id]
    ):
        for table in (*_PER_UTTERANCE, "scoring_languages"):
            store.execute(f"delete from base.{table} where scoring_id = ?", [scoring_id])
    for table in ("scorings", "hypotheses", "attributes", "gate_decisions", "runs"):
        store.execute(f"delete from base.{table} where run_id = ?", [run_id])
    unused = "select test_set_id from base.test_sets anti join base.runs using (test_set_id)"
    for test_set_id in store.values(unused):
        for table in ("utterances", "attributes", "test_sets"):
            store.execute(f"delete from base.{table} where test_set_id = ?", [test_set_id])


def remove_spot_check(store: Store, spot_check_id: int) -> None:
    for table in ("spot_check_items", "spot_checks"):
        store.execute(f"delete from base.{table} where spot_check_id = ?", [spot_check_id])


def forget(database: Database, speaker: str, test_set: str | None, day: datetime.date) -> Forgotten:
    """Deleted text lingers in a DuckDB file, so what remains is copied into a new one."""
    with database.exclusive():
        with database.reading() as store:
            known = "from base.forgotten where kind = 'speaker' and digest = ?"
            is_retry = store.row(known, [digest(speaker)]) is not None
        with database.writing() as store:
            store.execute(_THEIRS, [speaker, test_set])
            found = store.rows("select distinct test_set, id from withdrawn order by all")
            if not (found or is_retry):
                raise ScorecardError(
                    f"No speaker is labelled {speaker!r}.",
                    'List them: scorecard sql "select distinct speaker from speaker_scores"',
                )
            spot_check_items = _withdraw(store, speaker, day)
            if test_set is None:
                # No name stands for every test set, later ones too.
                store.insert("forgotten", test_set="", kind="speaker", digest=digest(speaker))
        with database.replacing() as fresh:
            name = fresh.values("select current_database()")[0]
            fresh.execute(f"attach {literal(database.file)} as former (read_only)")
            fresh.execute(f'copy from database former to "{name}"; detach former')
        backups = sorted(database.file.parent.glob(f"{database.file.name}.format-*.backup"))
        for backup in backups:
            backup.unlink()
    test_sets = sorted({row["test_set"] for row in found})
    return Forgotten(len(found), test_sets, spot_check_items, [backup.name for backup in backups])


def _withdraw(store: Store, speaker: str, day: datetime.date) -> int:
    store.execute(
        "insert into base.forgotten select distinct test_set, 'utterance', sha256(id)"
        " from withdrawn union select test_set, 'speaker', ? from withdrawn",
        [digest(speaker)],
    )
    store.execute(
        "update base.test_sets as sets set amended_on = ?, withdrawn_utterances ="
        " withdrawn_utterances"
        " + (select count(*) from withdrawn where test_set_id = sets.test_set_id)"
        " where test_set_id in (select test_set_id from withdrawn)",
        [day],
    )
    places = "from withdrawn inner join base.runs using (test_set_id)"
    scored = f"{places} inner join base.scorings using (run_id)"
    for tables, key, source in (
        (_PER_UTTERANCE, "scoring_id", scored),
        (("hypotheses",), "run_id", places),
        (("utterances", "attributes"), "test_set_id", "from withdrawn"),
    ):
        for table in tables:
            theirs = f"(select ({key}, position) {source})"
            store.execute(f"delete from base.{table} where ({key}, position) in {theirs}")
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
        where scoring_id in (select scoring_id {scored});
        delete from base.scoring_languages
        where (scoring_id, language) not in (select (scoring_id, language) from base.counts)
        """
    )
    calls = "select id from withdrawn union select recording from withdrawn"
    return int(store.values(f"delete from base.spot_check_items where call in ({calls})")[0])
