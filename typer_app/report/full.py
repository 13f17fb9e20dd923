"""Everything that `show` says about one scoring."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from typer_app.errors import ScorecardError
from typer_app.report.card import Scorecard, scorecard
from typer_app.report.measure_sections import measure_sections
from typer_app.report.section import Section
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring, view_rows
from typer_app.verdicts.gate import Decision, decisions
from typer_app.verdicts.language_id import LanguageId, language_id
from typer_app.verdicts.trends import Drift, drift


@dataclass(frozen=True)
class Report(Scorecard):
    normalizers: list[Row]  # every scoring of the run, if there are several
    slices: list[Row]
    lost_elements: list[Row]
    survival: list[Row]
    language_id: LanguageId
    drift: Drift | None
    gate: Decision | None
    sections: list[Section] = field(repr=False)


def report(
    store: Store, scorings: Sequence[Scoring], scoring: Scoring, by: Sequence[str] = ()
) -> Report:
    card = scorecard(store, scoring)
    siblings = [each for each in scorings if each.run_id == scoring.run_id]
    return Report(
        **vars(card),
        normalizers=[_summary(store, each) for each in siblings if len(siblings) > 1],
        slices=[row for name in by for row in _slices(store, scoring, name.lower())],
        lost_elements=_lost(store, scoring) if card.elements else [],
        survival=view_rows(store, "element_survival", scoring.scoring_id) if card.elements else [],
        language_id=language_id(store, scorings, scoring),
        drift=drift(store, scorings, scoring),
        gate=next(reversed(decisions(store, scoring.run_id)), None),
        sections=measure_sections(store, scoring),
    )


def _summary(store: Store, scoring: Scoring) -> Row:
    (total,) = view_rows(store, "run_scores", scoring.scoring_id)
    languages = view_rows(store, "language_scores", scoring.scoring_id)
    return {
        "normalizer": scoring.normalizer,
        "signature": scoring.signature,
        "is_primary": scoring.is_primary,
        **{name: total[name] for name in ("micro_wer", "macro_wer", "micro_cer")},
        "rates": {row["language"]: row["rate"] for row in languages},
    }


def _lost(store: Store, scoring: Scoring) -> list[Row]:
    return store.rows(
        "select utterance_id, language, element_type, text, outcome, heard from elements"
        " where scoring_id = ? and outcome != 'intact' order by position, element_type, text",
        [scoring.scoring_id],
    )


def _slices(store: Store, scoring: Scoring, dimension: str) -> list[Row]:
    sql = "from slice_scores where scoring_id = ? and language is null"
    rows = store.rows(
        f"{sql} and dimension = ? order by words desc, value", [scoring.scoring_id, dimension]
    )
    if not rows:
        known = store.values(f"select distinct dimension {sql} order by all", [scoring.scoring_id])
        remedy = f"It has: {', '.join(known)}." if known else "Add attributes with --metadata."
        raise ScorecardError(f"This run has no attribute {dimension!r}.", remedy)
    return rows
