"""Score a run whose text is in the store already, and store that scoring."""

import polars as pl

from typer_app.intake.joining import left_join
from typer_app.measures.registry import MEASURES
from typer_app.readers.schema import Progress
from typer_app.scoring.core import no_progress, score_run
from typer_app.scoring.options import ScoringOptions
from typer_app.store import Store, runs, scorings, test_sets
from typer_app.store.runs import StoredRun
from typer_app.store.scorings import StoredScoring


class StoredRunScorer:
    """Adds scorings to stored runs. It reads each revision's utterances only once."""

    def __init__(self, store: Store, progress: Progress = no_progress) -> None:
        self._store = store
        self._progress = progress
        self._utterances: dict[int, pl.DataFrame] = {}

    def score(
        self,
        run: StoredRun,
        options: ScoringOptions,
        *,
        as_primary: bool = False,
        in_place_of: StoredScoring | None = None,
    ) -> int:
        """Give the id of the run's scoring with these options, and make it if there is none."""
        scoring_id = scorings.id_of(self._store, run.run_id, options.to_row())
        if scoring_id is None:
            scored = score_run(
                self._text_of(run),
                options,
                MEASURES,
                skips_missing=run.skips_missing,
                progress=self._progress,
            )
            scoring_id = scorings.add(self._store, run.run_id, scored, in_place_of)
        if as_primary:
            scorings.make_primary(self._store, run.run_id, scoring_id)
        return scoring_id

    def _text_of(self, run: StoredRun) -> pl.DataFrame:
        if run.test_set_id not in self._utterances:
            revision = test_sets.load(self._store, run.test_set_id)
            self._utterances[run.test_set_id] = revision.utterances
        hypotheses = runs.load_hypotheses(self._store, run.run_id)
        return left_join(self._utterances[run.test_set_id], hypotheses, "position")
