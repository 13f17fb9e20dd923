"""`score`, `compare` and `rank` on lists of texts. They read no file and write none."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeAlias

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake.in_memory import ingested, request_of, utterances_of
from typer_app.intake.python_data import as_labels, as_texts
from typer_app.intake.request import Request
from typer_app.readers.pairing.moved_rows import moved_rows_in
from typer_app.results import rank as ranking
from typer_app.results.compare import Compared
from typer_app.results.rank import RankResult
from typer_app.results.score import QuickScore
from typer_app.scoring.few_pairs import totals_of_few
from typer_app.scoring.options import ScoringOptions
from typer_app.scoring.totals import totals_of
from typer_app.settings import Settings
from typer_app.verdicts import compare as comparing
from typer_app.verdicts.entrants import entrants
from typer_app.verdicts.explanation import explained
from typer_app.wording import counted

Texts: TypeAlias = str | Iterable[str | None]
Labels: TypeAlias = Iterable[object] | None


def score(
    references: Texts,
    hypotheses: Texts,
    *,
    language: str | Labels = None,
    speakers: Labels = None,
    normalizer: str | None = None,
) -> QuickScore:
    """Score a system's transcripts against what was said.

    Texts are one string, a list, or a column of pandas, Polars or Hugging Face data. `language` is
    one tag, or one for each utterance. With `speakers`, intervals hold for other speakers too.
    `normalizer` names a preset, and is `fair` by default.
    """
    rows = _run(_sample(references, language, speakers), "hypotheses", hypotheses)
    describe = partial(request_of, sources=rows, normalizer=normalizer, is_order_checked=True)
    options, signature = _options(normalizer)
    totals = totals_of_few(rows, options.normalizer) or totals_of(
        utterances_of(describe(), options), options
    )
    errors = totals.substitutions + totals.deletions + totals.insertions
    return QuickScore(
        wer=_ratio(errors, totals.words),
        cer=_ratio(totals.char_errors, totals.chars),
        wer_as_written=_ratio(totals.errors_as_written, totals.words),
        cer_as_written=_ratio(totals.char_errors_as_written, totals.chars_as_written),
        utterances=totals.utterances,
        words=totals.words,
        errors=errors,
        substitutions=totals.substitutions,
        deletions=totals.deletions,
        insertions=totals.insertions,
        errors_as_written=totals.errors_as_written,
        chars=totals.chars,
        char_errors=totals.char_errors,
        normalizer=options.normalizer.name,
        signature=signature,
        describe=describe,
    )


def compare(
    references: Texts,
    baseline: Texts,
    candidate: Texts,
    *,
    language: str | Labels = None,
    speakers: Labels = None,
    normalizer: str | None = None,
) -> Compared:
    """Tell whether the candidate's transcripts are better than the baseline's.

    The arguments are as for `score`. A difference is the candidate minus the baseline.
    """
    systems = {"baseline": baseline, "candidate": candidate}
    requests = _requests(_sample(references, language, speakers), systems, normalizer)
    settings = Settings()
    with ingested(requests, settings) as (store, (old, new), _):
        comparison = comparing.compare(store, old, new, settings.compare)
        return Compared.of(explained(store, comparison, edges=settings.scoring.duration_buckets))


def rank(
    references: Texts,
    systems: Mapping[str, Texts],
    *,
    language: str | Labels = None,
    speakers: Labels = None,
    normalizer: str | None = None,
) -> RankResult:
    """Rank the transcripts of several systems, given by name, and find those tied with the best.

    The other arguments are as for `score`.
    """
    if not isinstance(systems, Mapping) or not systems:
        remedy = 'Give a dict, such as {"step 500": first, "step 1000": second}.'
        raise ScorecardError("The systems and their transcripts are not named.", remedy)
    named = {str(name): texts for name, texts in systems.items()}
    if len(named) < len(systems):
        raise ScorecardError("Two systems have the same name.", "Rename one of them.")
    requests = _requests(_sample(references, language, speakers), named, normalizer)
    settings = Settings()
    with ingested(requests, settings) as (store, scorings, _):
        return ranking.rank(store, entrants(scorings, settings.compare), settings.weights)


def _sample(references: Texts, language: str | Labels, speakers: Labels) -> dict[str, pl.Series]:
    """Give the columns that all systems share."""
    texts = as_texts("references", references)
    if texts.is_empty():
        raise ScorecardError("There are no references.", "Give at least one.")
    columns = {"reference": texts}
    if isinstance(language, str):
        columns["language"] = pl.Series([language]).new_from_index(0, len(texts))
    elif language is not None:
        columns["language"] = _matching(texts, "languages", as_texts("languages", language))
    if speakers is not None:
        columns["speaker"] = _matching(texts, "speakers", as_labels("speakers", speakers))
    return columns


def _run(sample: dict[str, pl.Series], what: str, hypotheses: Texts) -> pl.DataFrame:
    texts = _matching(sample["reference"], what, as_texts(what, hypotheses))
    rows = pl.DataFrame(sample | {"hypothesis": texts})
    if moved := moved_rows_in(rows):
        raise ScorecardError(
            f"The {what} are out of step with the references: {moved}.",
            "Put both in the same order. If they do belong so, give them to "
            "Workspace().score() as a table, with as_paired=True.",
        )
    return rows


def _requests(
    sample: dict[str, pl.Series], systems: Mapping[str, Texts], normalizer: str | None
) -> list[Request]:
    return [
        request_of(
            system=name,
            sources=_run(sample, f"texts of {name!r}", texts),
            normalizer=normalizer,
            is_order_checked=True,
        )
        for name, texts in systems.items()
    ]


def _matching(references: pl.Series, what: str, column: pl.Series) -> pl.Series:
    if len(column) != len(references):
        raise ScorecardError(
            f"The {what} number {len(column):,}, against {counted(len(references), 'reference')}.",
            "Give one for each reference, in the same order.",
        )
    return column


@lru_cache(maxsize=16)
def _options(normalizer: str | None) -> tuple[ScoringOptions, str]:
    """Give a preset's options and their signature, which take longer than scoring one pair."""
    options = ScoringOptions.resolve(normalizer, Settings(), Path())
    return options, options.to_row().signature


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
