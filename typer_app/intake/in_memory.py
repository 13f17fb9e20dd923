"""Score runs as `ingest` does, and keep nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake.ingest import ingest_into
from typer_app.intake.prepare import prepared
from typer_app.intake.receipt import Receipt
from typer_app.intake.request import Request
from typer_app.measures.base import Measure
from typer_app.measures.registry import MEASURES
from typer_app.readers import read_runs
from typer_app.readers.schema import Progress
from typer_app.scoring.core import no_progress
from typer_app.scoring.options import ScoringOptions
from typer_app.scoring.utterances import as_utterances
from typer_app.settings import Settings
from typer_app.store import Store, catalog
from typer_app.store.catalog import UNVERSIONED, Scoring
from typer_app.store.in_memory import temporary_store

TEST_SET = "this sample"  # as the reports' sentences then call it


def request_of(*, system: str = "system", **keywords: Any) -> Request:
    """Describe one run that needs no version, date or test set."""
    names = {"system": system, "version": UNVERSIONED, "test_set": TEST_SET}
    if keywords.get("wide") or {"system", "version"} & {
        role for role, header in (keywords.get("columns") or {}).items() if header != "-"
    }:
        remedy = "Store them with `scorecard ingest`, and then use `scorecard rank`."
        raise ScorecardError("`score` takes one run, not a table of several.", remedy)
    return Request.of(**names, is_kept=False, **keywords)


@contextmanager
def ingested(
    requests: Sequence[Request],
    settings: Settings,
    folder: Path = Path(),
    progress: Progress = no_progress,
    measures: Sequence[Measure] = MEASURES,
) -> Iterator[tuple[Store, list[Scoring], list[Receipt]]]:
    """Give a temporary store of these runs, with the scoring and the receipt of each."""
    with temporary_store() as store:
        receipts = ingest_into(store, requests, settings, folder, progress, measures)
        by_id = {scoring.scoring_id: scoring for scoring in catalog.scorings(store)}
        yield store, [by_id[receipt.scoring_id or 0] for receipt in receipts], receipts


def utterances_of(request: Request, options: ScoringOptions) -> pl.DataFrame:
    """Read and check a run whose references come with it, without any store."""
    (paired,) = read_runs(request.sources, (), (), request.read_options)
    return as_utterances(prepared(paired, request, options, None, set()).source.frame)
