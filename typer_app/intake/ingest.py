"""Read a list of runs, score them, and store all of them or none."""

import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from typer_app.intake import plan, replacing, rescoring, speaker_labels
from typer_app.intake.plan import Incoming
from typer_app.intake.receipt import Receipt, Status
from typer_app.intake.request import Request
from typer_app.readers.schema import Progress
from typer_app.scoring.core import score_run
from typer_app.scoring.options import Recipe
from typer_app.settings import Settings
from typer_app.store import Database, Store, runs, scorings, test_sets
from typer_app.store.scorings import NewScoring, StoredScoring

# Utterances. The measures of a run this large go on while its first tables are stored.
SLOW_TO_STORE = 20_000


@dataclass(frozen=True)
class _Scored:
    incoming: Incoming
    status: Status
    asked: NewScoring | StoredScoring  # the scoring that the request is about
    scorings: list[NewScoring]  # to be stored, in this order
    notes: Sequence[str] = ()

    def receipt(self, scoring_id: int | None) -> Receipt:
        read = self.incoming.receipt
        return replace(
            read,
            status=self.status if scoring_id else "dry_run",
            would_be=None if scoring_id else self.status,
            scoring_id=scoring_id,
            missing=self.asked.missing,
            empty=self.asked.empty,
            warnings=self.asked.warnings,
            notes=[*read.notes, *self.notes],
        )


def ingest(
    database: Database,
    requests: Sequence[Request],
    settings: Settings,
    folder: Path,
    progress: Progress,
    *,
    is_trial: bool = False,
) -> list[Receipt]:
    """Store the runs. The caller holds the database's lock, unless this is a dry run.

    A trial writes to a temporary copy of the store, in which a replacement can lose nothing.
    """
    is_dry = any(request.dry_run for request in requests)
    if not (is_dry or database.path.exists()):
        # Nobody waits for a new store, so it is written while the runs are still being scored.
        with database.writing() as store, ThreadPoolExecutor(1) as meanwhile:
            incoming = plan.read(store, requests, settings, folder, progress)
            run_ids = meanwhile.submit(_store_texts, store, incoming)
            scored = _score_all(incoming, progress)
            return _store_scorings(store, scored, run_ids.result(), progress)
    with database.reading_or_empty() as store:
        incoming = plan.read(store, requests, settings, folder, progress)
        if not is_trial:
            replacing.check(store, incoming)
    scored = _score_all(incoming, progress)
    if is_dry:
        return [each.receipt(None) for each in scored]
    adds_facts = any(new.test_set.unsaved or new.states_mode for new in incoming)
    if not (adds_facts or any(each.scorings for each in scored)):
        return [e.receipt(e.asked.scoring_id) for e in scored if isinstance(e.asked, StoredScoring)]
    with database.writing() as store:
        return _store_scorings(store, scored, _store_texts(store, incoming), progress)


def _score_all(incoming: Sequence[Incoming], progress: Progress) -> list[_Scored]:
    scored, is_alone = [], len(incoming) == 1
    for done, each in enumerate(incoming):
        if not is_alone:
            progress(f"Scoring {each.run.name}", done, len(incoming))
        with each.request.located(None if is_alone else each.run.name):
            scored.append(_score(each, progress if is_alone else lambda *_: None))
            if not is_alone or each.request.dry_run or each.rows.height < SLOW_TO_STORE:
                for scoring in scored[-1].scorings:
                    scoring.wait()
    return scored


def _score(incoming: Incoming, progress: Progress) -> _Scored:
    same = incoming.scored_alike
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
        return _Scored(incoming, "stored", scoring, [scoring])
    if not incoming.replaces:
        notes = _still_primary(incoming.earlier_scorings, scoring.method.normalizer)
        return _Scored(incoming, "rescored", scoring, [scoring], notes)
    return _replacement(incoming, scoring, same or incoming.earlier_scorings[0], progress)


def _still_primary(earlier: Sequence[StoredScoring], asked: str) -> list[str]:
    """A store that was built again from nothing would show other figures, so this is said."""
    return [
        f"Rankings and the gate still use the scoring under {old.method.normalizer}. To move "
        f"every run: scorecard rescore --normalizer {shlex.quote(asked)} --primary"
        for old in earlier
        if old.is_primary and old.method.normalizer != asked
    ]


def _replacement(
    incoming: Incoming, new: NewScoring, slot: StoredScoring, progress: Progress
) -> _Scored:
    """Each earlier scoring is made again in its place, so that its page keeps its address.

    `new` takes the place of `slot`. It becomes primary if the request chose it.
    """
    others = [old for old in incoming.earlier_scorings if old is not slot]
    kept = [old for old in others if not old.method.scored_by]
    is_chosen = incoming.request.normalizer is not None or not slot.method.is_like(new.method)
    primary = next((old for old in kept if old.is_primary and not is_chosen), slot)
    remade = []
    for old in sorted([slot, *kept], key=lambda old: old.scoring_id):
        made = new
        if old is not slot:
            recipe, skips = Recipe.of_stored(old.method), incoming.run.skips_missing
            made = score_run(incoming.rows, recipe, skips_missing=skips, progress=progress)
        remade.append(replace(made, in_place_of=old, is_primary=old is primary))
    notes = [
        f"The scoring under {old.method.normalizer} was made again from the new text."
        if old in kept
        else f"The alignment by {old.method.scored_by} was of the old text, so it is dropped with "
        "its page, and the pages of this run's later scorings move up."
        for old in others
    ]
    return _Scored(incoming, "replaced", new, remade, notes)


def _store_texts(store: Store, incoming: Sequence[Incoming]) -> list[int]:
    """Returns each run's id."""
    revisions = {(each.test_set.name, each.test_set.revision): each.test_set for each in incoming}
    ids = {key: test_sets.save(store, test_set) for key, test_set in revisions.items()}
    run_ids = []
    for each in incoming:
        if each.earlier and not each.replaces:
            run_ids.append(each.earlier.run_id)
            if each.states_mode:
                runs.state_language_mode(store, each.earlier)
        else:
            test_set_id = ids[each.test_set.name, each.test_set.revision]
            run_ids.append(
                runs.add_run(store, test_set_id, each.run, each.hypotheses, each.attributes)
            )
    return run_ids


def _store_scorings(
    store: Store, scored: Sequence[_Scored], run_ids: Sequence[int], progress: Progress
) -> list[Receipt]:
    progress("Storing", 0, None)
    for run, run_id in zip(scored, run_ids, strict=True):
        with run.incoming.request.located():
            for scoring in run.scorings:
                scorings.add(store, run_id, scoring)
    # Only now, since removing a run also removes a first revision that has none yet.
    receipts = []
    for run, run_id in zip(scored, run_ids, strict=True):
        receipt, new = run.receipt(scorings.id_of(store, run_id, run.asked.method)), run.incoming
        if new.earlier and new.replaces:
            notes = replacing.complete(store, new.earlier, run_id, new.recipe)
            receipt = replace(receipt, notes=[*receipt.notes, *notes])
        receipts.append(receipt)
    speaker_labels.regroup_changed(store, (run.incoming.test_set for run in scored))
    rescoring.score_transcribers(store, progress)
    return receipts
