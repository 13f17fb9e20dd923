"""Write spot checks."""

import datetime
import shlex
from dataclasses import asdict, dataclass

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.fingerprints import fingerprint
from typer_app.store import forgetting, removal
from typer_app.store.connection import Store
from typer_app.wording import counted


@dataclass(frozen=True)
class NewSpotCheck:
    """What names a spot check, and the notice that its pages carry."""

    system: str
    version: str
    date: datetime.date
    notice: str | None


def save(
    store: Store, check: NewSpotCheck, items: pl.DataFrame, *, replace: bool, is_dated: bool = True
) -> int:
    """Store a spot check and return its id. `is_dated` says whether the user gave its date."""
    content = fingerprint(items)
    earlier = store.row(
        "from base.spot_checks where system = ? and version = ? and date = ?",
        [check.system, check.version, check.date],
    )
    if replace and not (earlier or is_dated):
        _check_no_date_is_meant(store, check)
    if earlier and not replace:
        if earlier["fingerprint"] == content:
            return int(earlier["spot_check_id"])
        raise ScorecardError(
            f"A spot check of {check.system}@{check.version} on {check.date} is already stored, "
            "with other content.",
            "Add --replace to overwrite it, or give this one its own --date.",
        )
    items = _without_forgotten_calls(store, items)
    if earlier:
        _check_no_calls_are_lost(store, check, earlier["spot_check_id"], items)
        removal.remove_spot_check(store, earlier["spot_check_id"])
    new_id = store.next_id()
    store.insert("spot_checks", spot_check_id=new_id, fingerprint=content, **asdict(check))
    store.append("spot_check_items", items.with_row_index("position"), spot_check_id=new_id)
    return new_id


def _check_no_date_is_meant(store: Store, check: NewSpotCheck) -> None:
    sql = "select max(date) from base.spot_checks where system = ? and version = ?"
    if last := store.values(sql, [check.system, check.version])[0]:
        raise ScorecardError(
            f"--replace would replace nothing: without --date this spot check is dated today, and "
            f"that of {check.system}@{check.version} is dated {last}.",
            f"To overwrite it, add --date {last}. To store a new one, leave out --replace.",
        )


def _check_no_calls_are_lost(
    store: Store, check: NewSpotCheck, earlier_id: int, items: pl.DataFrame
) -> None:
    """Refuse a sheet that lacks most of the stored calls, as one with only the corrections does."""
    sql = "select distinct call from base.spot_check_items where spot_check_id = ?"
    stored = set(store.values(sql, [earlier_id]))
    if 2 * len(lost := stored - set(items["call"])) > len(stored):
        run = f"{check.system}@{check.version}"
        command = ["scorecard", "remove", run, "--spot-check", "--date", str(check.date)]
        raise ScorecardError(
            f"Replacing the spot check of {run} would lose {len(lost)} of its "
            f"{counted(len(stored), 'call')}, which this sheet lacks.",
            "Give the whole sheet. If you do mean to keep fewer calls, first delete the stored "
            f"ones: {shlex.join(command)}",
        )


def _without_forgotten_calls(store: Store, items: pl.DataFrame) -> pl.DataFrame:
    """Keep an old sheet from bringing a forgotten person's words back."""
    digests = forgetting.digests(store, forgetting.EVERYWHERE)
    calls = items.group_by("call").agg("text").iter_rows()
    gone = [call for call, texts in calls if forgetting.is_forgotten_call(call, texts, digests)]
    kept = items.filter(~pl.col("call").is_in(gone))
    if kept.is_empty():
        raise ScorecardError("Every call of this sheet has been forgotten.", "Check other calls.")
    return kept
