"""The counts that a brief gives beside its verdicts."""

from dataclasses import dataclass

from typer_app.store.connection import Store
from typer_app.store.query import run_statement


@dataclass(frozen=True)
class Sample:
    """How much speech one scoring holds."""

    utterances: int
    words: int
    speakers: int  # 0 where none is labelled
    elements: int
    element_types: list[str]
    languages: dict[str, str]  # the stored names by tag, the largest language first


@dataclass(frozen=True)
class ElementsLost:
    """The decisive elements that two scorings both looked for, and how many each lost."""

    elements: int
    element_types: list[str]
    baseline_lost: int
    candidate_lost: int


def sample(store: Store, scoring_id: int) -> Sample:
    (size,) = run_statement(store, "sample_size", scoring=scoring_id)
    rows = run_statement(store, "sample_languages", scoring=scoring_id)
    return Sample(**size, languages={row["language"]: row["language_name"] for row in rows})


def elements_lost(store: Store, baseline: int, candidate: int) -> ElementsLost:
    (row,) = run_statement(store, "elements_lost_by_pair", baseline=baseline, candidate=candidate)
    return ElementsLost(**row)
