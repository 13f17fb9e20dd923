"""Read a run, settle its test set, score it, and store all of it or nothing."""

import datetime
import json
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake import rescoring, revisions
from typer_app.intake.joining import left_join
from typer_app.intake.receipt import Receipt
from typer_app.intake.recipe import Imported, Recipe, short_digest
from typer_app.intake.request import Request
from typer_app.intake.scoring import Progress, score_run
from typer_app.languages import canonical_language
from typer_app.readers import Paired, read_run
from typer_app.readers.elements import mark_elements
from typer_app.readers.shape import ATTRIBUTE_PREFIX, ReadOptions
from typer_app.settings import Settings
from typer_app.store import Database, Row, Store, removal, runs
from typer_app.store.runs import TestSet
from typer_app.wording import listed

PREVIEW_ROWS = 5


@dataclass(frozen=True)
class _Known:
    """What the store already has that bears on this run."""

    run: Row | None = None
    test_set: TestSet | None = None
    forgotten: list[Row] = field(default_factory=list)
    recipes: list[Recipe] = field(default_factory=list)
    hypotheses: pl.DataFrame | None = None  # the run's, where `forget` outdated its fingerprint


def ingest(
    database: Database, request: Request, settings: Settings, folder: Path, progress: Progress
) -> Receipt:
    """The caller holds the database's lock, unless this is a dry run."""
    identity = _identity(request)
    known = _look_up(database, request, identity)
    progress("Reading", 0, None)
    paired = _read(request, known)
    test_set, overruled = revisions.settle(
        paired.source, request.test_set, known.test_set, revise=request.revise
    )
    rows = _run_rows(paired, test_set, request)
    paired = _without_rows(paired)
    hypotheses = rows.select("position", "hypothesis", pl.col("^detected_language$"))
    attributes = revisions.own_attributes(rows, test_set)
    if own := sorted(set(attributes["name"].unique()) & set(test_set.attributes["name"].unique())):
        overruled.append(f"This run has its own values of {listed(own, 5)}, unlike the test set's.")
    header = identity | _content(request, paired, hypotheses, attributes)
    earlier = known.run
    change = earlier and _change(known, earlier, header, test_set, hypotheses)
    is_repeat = not change
    if earlier and change and not request.replace:
        raise _clash(request, earlier, change)

    recipe, imported = _method(request, paired, known, settings, folder)
    scoring = score_run(
        rows, recipe, skips_missing=header["skips_missing"], progress=progress, imported=imported
    )
    notes = [*paired.source.notes, *overruled, *_assumptions(request, header, test_set)]
    receipt = _receipt(paired, rows, scoring.header, notes)
    if request.dry_run:
        return receipt

    progress("Storing", 0, None)
    with database.writing() as store:
        test_set_id = test_set.test_set_id or runs.add_test_set(
            store, test_set, revisions.fingerprint(test_set.utterances.select("id", "reference"))
        )
        runs.describe_test_set(store, test_set_id, dict(request.about_test_set))
        same = earlier and rescoring.stored_scoring_id(store, earlier["run_id"], scoring.header)
        if earlier and is_repeat and (same or not request.replace):
            status = "unchanged" if same else "rescored"
            scoring_id = same or runs.add_scoring(store, earlier["run_id"], scoring)
        else:
            status = "replaced" if earlier else "stored"
            run_id = runs.add_run(store, test_set_id, header, hypotheses, attributes)
            scoring_id = runs.add_scoring(store, run_id, scoring)
            if earlier:
                removal.remove_run(store, earlier["run_id"])
        rescoring.score_transcribers(store, progress)
    return replace(receipt, status=status, scoring_id=scoring_id)


def _identity(request: Request) -> Row:
    return {
        "is_human": request.is_human,
        "system": request.system,
        "version": request.version,
        "date": request.date or datetime.date.today(),
        "language_mode": request.language_mode or "forced",
        "custom_vocabulary": request.custom_vocabulary,
    }


def _look_up(database: Database, request: Request, identity: Row) -> _Known:
    if not database.path.exists():
        return _Known()
    with database.reading() as store:
        test_set_id = runs.latest_test_set_id(store, request.test_set)
        run = _same_run(store, request, identity, test_set_id)
        if run and not (request.replace or request.revise):
            test_set_id = run["test_set_id"]
        forgotten = store.rows("from base.forgotten where test_set in (?, '')", [request.test_set])
        if test_set_id is None:
            return _Known(forgotten=forgotten)
        recipes = rescoring.recipes_in_use(store, test_set_id) if request.is_human else []
        stored = runs.load_hypotheses(store, run["run_id"]) if run and forgotten else None
        return _Known(run, runs.load_test_set(store, test_set_id), forgotten, recipes, stored)


def _same_run(store: Store, request: Request, identity: Row, latest_id: int | None) -> Row | None:
    keys = identity | {"name": request.test_set}
    if request.is_human:
        # A person transcribes each revision once, on whatever day.
        del keys["date"]
        keys["test_set_id"] = latest_id
    matches = " and ".join(f"{key} is not distinct from ?" for key in keys)
    tables = "base.runs as runs inner join base.test_sets using (test_set_id)"
    return store.row(f"select runs.* from {tables} where {matches}", list(keys.values()))


def _read(request: Request, known: _Known) -> Paired:
    options = ReadOptions(request.format, request.columns, request.encoding)
    stored = revisions.as_source(known.test_set) if known.test_set else None
    paired = read_run(request.sources, request.reference, request.metadata, options, stored)
    source = mark_elements(paired.source, request.elements, options)
    frame = revisions.without_forgotten(source.frame, known.forgotten, by_id=paired.has_ids)
    notes = source.notes
    if dropped := source.frame.height - frame.height:
        notes += (f"{dropped:,} utterance(s) of a forgotten speaker were left out.",)
    if request.is_human:
        is_blank = pl.col("hypothesis").str.strip_chars() == ""
        is_blank &= pl.col("reference").str.strip_chars() != ""
        if blank := frame.filter(is_blank).height:
            notes += (f"{blank:,} blank row(s) are taken as not transcribed.",)
            frame = frame.with_columns(pl.when(~is_blank).then("hypothesis"))
    if request.language:
        stated = pl.col("language").replace("und", None) if "language" in frame else pl.lit(None)
        frame = frame.with_columns(
            language=pl.coalesce(stated, pl.lit(canonical_language(request.language)))
        )
    return replace(paired, source=replace(source, frame=frame, notes=notes))


def _run_rows(paired: Paired, test_set: TestSet, request: Request) -> pl.DataFrame:
    """Every utterance of the test set, with what this run says about it."""
    outputs = paired.source.frame.select(
        "id", pl.col(f"^(hypothesis|detected_language|alignment|{ATTRIBUTE_PREFIX}(?s:.*))$")
    )
    rows = left_join(test_set.utterances, outputs, "id")
    absent = rows.filter(pl.col("hypothesis").is_null())["id"]
    if request.missing == "error" and len(absent):
        raise ScorecardError(
            f"{len(absent):,} utterance(s) have no hypothesis: {listed(absent.to_list(), 3)}",
            "Add them, or use --missing empty to score them as deleted, or --missing skip.",
            path=paired.source.name,
        )
    return rows


def _without_rows(paired: Paired) -> Paired:
    """Lets go of the input's copy of the references before scoring needs the memory."""
    source, *inputs = (
        replace(each, frame=pl.DataFrame(schema=each.frame.schema))
        for each in (paired.source, *paired.inputs)
    )
    return replace(paired, source=source, inputs=inputs)


def _content(
    request: Request, paired: Paired, hypotheses: pl.DataFrame, attributes: pl.DataFrame
) -> Row:
    conditions = json.dumps(dict(request.conditions), sort_keys=True, ensure_ascii=False)
    skips = request.missing == "skip"
    texts = [revisions.fingerprint(frame) for frame in (hypotheses, attributes)]
    return {
        "conditions": conditions,
        "skips_missing": skips,
        "extra": len(paired.extra),
        "source_format": paired.source.format,
        "fingerprint": short_digest(texts, conditions, skips),
    }


def _change(
    known: _Known, earlier: Row, header: Row, test_set: TestSet, hypotheses: pl.DataFrame
) -> str | None:
    """What tells this run from the stored one of its name, if anything."""
    if known.hypotheses is None:
        same_text = earlier["fingerprint"] == header["fingerprint"]
    else:
        same_text = known.hypotheses.equals(hypotheses.select("position", "hypothesis"))
    same = {
        "other references": earlier["test_set_id"] == test_set.test_set_id,
        "other conditions": earlier["conditions"] == header["conditions"],
        "another choice of --missing": earlier["skips_missing"] == header["skips_missing"],
        "other hypotheses or attributes": same_text,
    }
    return next((change for change, is_same in same.items() if not is_same), None)


def _clash(request: Request, earlier: Row, change: str) -> ScorecardError:
    if request.is_human:
        cause = f"Another transcription by {request.system} is stored for {request.test_set}."
        return ScorecardError(cause, "Add --replace to overwrite it.")
    return ScorecardError(
        f"{request.system}@{request.version} is already stored for {request.test_set} on "
        f"{earlier['date']}, with {change}.",
        "Give this run its own --version or --date, or add --replace to overwrite that one.",
    )


def _method(
    request: Request, paired: Paired, known: _Known, settings: Settings, folder: Path
) -> tuple[Recipe, Imported | None]:
    source, imported, name = paired.source, None, request.normalizer
    if source.scored_by and not request.is_human:
        imported = Imported(source.scored_by, name or "imported", source.scored_unit == "character")
        name = "standard"  # for finding decisive elements only
    elif known.recipes and name is None:
        return known.recipes[0], None
    return Recipe.named(name, request.aligner, request.optional_words, settings, folder), imported


def _assumptions(request: Request, header: Row, test_set: TestSet) -> list[str]:
    notes = []
    if request.date is None and not request.is_human:
        notes.append(f"No --date was given, so the run is dated today, {header['date']}.")
    if header["date"] > datetime.date.today():
        notes.append(
            f"The date {header['date']} is in the future, so this will stay the latest run."
        )
    if request.language_mode is None and not request.is_human:
        notes.append(
            "The language is taken as forced. If the system chose it, add --language-mode detected."
        )
    if test_set.test_set_id is None and (count := (test_set.utterances["language"] == "und").sum()):
        notes.append(
            f"{count:,} utterance(s) have no language. To give one, ingest again with "
            "--language TAG --revise --replace."
        )
    return notes


def _receipt(paired: Paired, rows: pl.DataFrame, scoring: Row, notes: list[str]) -> Receipt:
    if paired.extra:
        notes = [*notes, f"Not scored, for want of a reference: {listed(paired.extra, 3)}."]
    return Receipt(
        status="dry_run",
        inputs=[
            {"name": each.name, "format": each.format, "columns": dict(each.mapping)}
            for each in paired.inputs
        ],
        attributes=[
            name.removeprefix(ATTRIBUTE_PREFIX)
            for name in rows.columns
            if name.startswith(ATTRIBUTE_PREFIX)
        ],
        utterances=rows.height,
        missing=scoring["missing"],
        empty=scoring["empty"],
        extra=len(paired.extra),
        notes=notes,
        warnings=json.loads(scoring["warnings"]),
        preview=rows.select("id", "language", "speaker", "reference", "hypothesis")
        .head(PREVIEW_ROWS)
        .to_dicts(),
    )
