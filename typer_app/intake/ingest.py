"""Read a list of runs, score them, and store all of them or none."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from typer_app.intake import reading, rescoring
from typer_app.intake.reading import Incoming
from typer_app.intake.receipt import Receipt, Status
from typer_app.intake.recipe import Recipe, made_alike
from typer_app.intake.request import Request
from typer_app.intake.scoring import Progress, score_run
from typer_app.settings import Settings
from typer_app.store import Database, Row, Store, removal, runs, test_sets
from typer_app.store.runs import NewScoring
from typer_app.wording import counted


@dataclass(frozen=True)
class _Scored:
    incoming: Incoming
    status: Status
    header: Row  # of the scoring that was asked for
    scorings: list[NewScoring]  # to be stored, in this order
    notes: Sequence[str] = ()

    def receipt(self, scoring_id: int | None) -> Receipt:
        read = self.incoming.receipt
        return replace(
            read,
            status=self.status if scoring_id else "dry_run",
            would_be=None if scoring_id else self.status,
            scoring_id=scoring_id,
            missing=self.header["missing"],
            empty=self.header["empty"],
            warnings=json.loads(self.header["warnings"]),
            notes=[*read.notes, *self.notes],
        )


def ingest(
    database: Database,
    requests: Sequence[Request],
    settings: Settings,
    folder: Path,
    progress: Progress,
) -> list[Receipt]:
    """The caller holds the database's lock, unless this is a dry run."""
    with database.reading_or_empty() as store:
        incoming = reading.read(store, requests, settings, folder, progress)
    scored = []
    for done, each in enumerate(incoming):
        if len(incoming) > 1:
            progress(f"Scoring {each.run.name}", done, len(incoming))
        with each.request.located(each.run.name if len(incoming) > 1 else None):
            scored.append(_score(each, progress if len(incoming) == 1 else lambda *_: None))
    if any(request.dry_run for request in requests):
        return [each.receipt(None) for each in scored]
    if not any(each.scorings or each.incoming.test_set.unsaved for each in scored):
        return [each.receipt(each.header["scoring_id"]) for each in scored]
    progress("Storing", 0, None)
    with database.writing() as store:
        return _commit(store, scored, progress)


def _score(incoming: Incoming, progress: Progress) -> _Scored:
    asked = incoming.recipe.header | (incoming.imported.header if incoming.imported else {})
    same = next((old for old in incoming.earlier_scorings if made_alike(old, asked)), None)
    if incoming.is_repeat and same:
        return _Scored(incoming, "unchanged", same, [])
    scoring = score_run(
        incoming.rows,
        incoming.recipe,
        skips_missing=incoming.run.skips_missing,
        progress=progress,
        imported=incoming.imported,
    )
    if incoming.earlier is None:
        return _Scored(incoming, "stored", scoring.header, [scoring])
    if incoming.is_repeat and not incoming.request.replace:
        notes = _still_primary(incoming.earlier_scorings, scoring.header["normalizer"])
        return _Scored(incoming, "rescored", scoring.header, [scoring], notes)
    return _replacement(incoming, scoring, same or incoming.earlier_scorings[0], progress)


def _still_primary(earlier: Sequence[Row], asked: str) -> list[str]:
    """A store that was built again from nothing would show other figures, so this is said."""
    return [
        f"Rankings and the gate still use the scoring under {old['normalizer']}. To move every "
        f"run: scorecard rescore --normalizer {shlex.quote(asked)} --primary"
        for old in earlier
        if old["is_primary"] and old["normalizer"] != asked
    ]


def _replacement(incoming: Incoming, new: NewScoring, slot: Row, progress: Progress) -> _Scored:
    """Each earlier scoring is made again in its place, so that its page keeps its address.

    `new` takes the place of `slot`. It becomes primary if the request chose it.
    """
    others = [old for old in incoming.earlier_scorings if old is not slot]
    kept = [old for old in others if not old["scored_by"]]
    is_chosen = incoming.request.normalizer is not None or not made_alike(slot, new.header)
    primary = next((old for old in kept if old["is_primary"] and not is_chosen), slot)
    scorings = []
    for old in sorted([slot, *kept], key=lambda old: old["scoring_id"]):
        made = new
        if old is not slot:
            recipe, skips = Recipe.of_stored(old), incoming.run.skips_missing
            made = score_run(incoming.rows, recipe, skips_missing=skips, progress=progress)
        place = {"arrival": old["arrival"], "is_primary": old is primary}
        scorings.append(replace(made, header=made.header | place))
    notes = [
        f"The scoring under {old['normalizer']} was made again from the new text."
        if old in kept
        else f"The alignment by {old['scored_by']} was of the old text, so it is dropped with its "
        "page, and the pages of this run's later scorings move up."
        for old in others
    ]
    if incoming.earlier and (decisions := incoming.earlier.gate_decisions):
        notes.append(
            f"Dropped {counted(decisions, 'gate decision')} on the old text. Gate it again."
        )
    return _Scored(incoming, "replaced", new.header, scorings, notes)


def _commit(store: Store, scored: Sequence[_Scored], progress: Progress) -> list[Receipt]:
    revisions = {
        (s.incoming.test_set.name, s.incoming.test_set.revision): s.incoming for s in scored
    }
    ids = {key: test_sets.save(store, each.test_set) for key, each in revisions.items()}
    receipts = []
    for each in scored:
        new = each.incoming
        if new.earlier and each.status != "replaced":
            run_id = new.earlier.run_id
        else:
            test_set_id = ids[new.test_set.name, new.test_set.revision]
            run_id = runs.add_run(store, test_set_id, new.run, new.hypotheses, new.attributes)
        for scoring in each.scorings:
            runs.add_scoring(store, run_id, scoring)
        receipts.append(each.receipt(rescoring.stored_scoring_id(store, run_id, each.header)))
    # Only now, since removing a run also removes any revision that has none yet.
    for each in scored:
        if each.incoming.earlier and each.status == "replaced":
            removal.remove_run(store, each.incoming.earlier.run_id)
    rescoring.score_transcribers(store, progress)
    return receipts
