"""Tell the user when the way that text is written, and not what was heard, costs many errors."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from typer_app import wording
from typer_app.align.apply_leniency import with_leniency
from typer_app.align.batch_levenshtein import distances
from typer_app.align.run import character_units
from typer_app.align.schema import ERRORS, scored_hyp_tokens, word_counts
from typer_app.alignment import Alignment
from typer_app.measures.base import AlignedRun
from typer_app.text.leniency import leniency_for, may_forgive
from typer_app.text.normalizer import Normalizer
from typer_app.text.presets import presets
from typer_app.text.settings import FORGIVING
from typer_app.text.warning_record import TextWarning
from typer_app.text.words import without_added_spaces

TELLING_SHARE = 1 / 20  # of a language's errors
SAMPLE_TOKENS = 12_000  # of each language; a larger one is estimated from about this many

_EXAMPLES_TRIED = 30
_ALIGNMENT = ("ref_tokens", "hyp_tokens", "ops")
_ERRORS = {
    "wer": pl.sum_horizontal(word_counts()[name] for name in ERRORS.values()),
    "cer": pl.col("char_errors"),
}
_SIZES = {"wer": word_counts()["words"], "cer": pl.col("chars")}


class _SpellingCost(NamedTuple):
    """What spelling costs in one language."""

    points: float
    sentence: str
    utterances: int
    example_id: str
    example: str


def form_warnings(
    run: AlignedRun, languages: pl.DataFrame, declared: Collection[str] = ()
) -> list[TextWarning]:
    """Give one warning for all languages, or none. `languages` has rows of scoring_languages.

    `declared` names the workspace's own normalizers.
    """
    if run.imported:
        return []
    rows = run.rows.select("id", "language", "slice", "chars", "char_errors", *_ALIGNMENT)
    slices = rows.partition_by("slice", as_dict=True)
    by_language = (
        _cost(slices[language["language"],], language, run.normalizer)
        for language in languages.iter_rows(named=True)
    )
    if not (costs := sorted(filter(None, by_language), reverse=True)):
        return []
    message = (
        "Some errors come from how numbers, spaces or letters are written, not from what was "
        f"heard. They cost {wording.joined([cost.sentence for cost in costs])}."
    )
    count, worst = sum(cost.utterances for cost in costs), costs[0]
    remedy = _remedy(run.normalizer, declared)
    return [
        TextWarning(
            kind="written_form",
            count=count,
            message=message,
            example_id=worst.example_id,
            example=worst.example,
            remedy=remedy,
        )
    ]


def _cost(
    rows: pl.DataFrame, language: dict[str, str], normalizer: Normalizer
) -> _SpellingCost | None:
    metric = language["primary_metric"]
    # The sample is taken first, so that a large run costs no more than a small one.
    chosen = rows.gather_every(int(rows["ops"].str.len_bytes().sum()) // SAMPLE_TOKENS + 1)
    sample = chosen.filter(may_forgive(*map(pl.col, _ALIGNMENT)))
    if sample.is_empty():
        return None
    sample = sample.with_columns(saved=_saved(sample, normalizer, metric))
    if not sample["saved"].sum() > 0:
        return None
    errors, size = rows.select(errors=_ERRORS[metric].sum(), size=_SIZES[metric].sum()).row(0)
    scale = rows.height / chosen.height
    saved = min(float(sample["saved"].sum()) * scale, errors)
    if saved <= TELLING_SHARE * errors:
        return None
    label = wording.Metric.of(metric, language["word_unit"]).label
    about = "about " if scale > 1 else ""
    sentence = (
        f"{language['language_name']} {about}{wording.points(saved / size)} of "
        f"its {wording.percent(errors / size)} {label}"
    )
    affected = sample.filter(pl.col("saved") > 0)
    example = _example(affected.head(_EXAMPLES_TRIED), normalizer)
    return _SpellingCost(saved / size, sentence, round(affected.height * scale), *example)


def _saved(rows: pl.DataFrame, normalizer: Normalizer, metric: str) -> pl.Series:
    """Count how many fewer errors each row would have, were all its spelling forgiven."""
    after, tags = rows, rows["language"]
    for tag in tags.unique():
        rules = normalizer.rules(tag)
        # Whoever keeps punctuation wants the text as written, or another tool's figures.
        if rules.choices.punctuation == "remove" and not rules.is_lenient:
            after = with_leniency(after, tags == tag, leniency_for(tag, rules))
    if metric == "cer":
        sides = (after["ref_tokens"], scored_hyp_tokens(after))
        ref_units, hyp_units = (character_units(side, tags, normalizer) for side in sides)
        after = after.with_columns(char_errors=distances(ref_units, hyp_units))
    errors = _ERRORS[metric].cast(pl.Int64)
    return rows.select(errors).to_series() - after.select(errors).to_series()


def _example(rows: pl.DataFrame, normalizer: Normalizer) -> tuple[str, str]:
    """Give the id of an utterance with the commonest difference, and that difference."""
    ids: dict[str, list[str]] = defaultdict(list)
    for name, language, ref, hyp, ops in rows.select("id", "language", *_ALIGNMENT).iter_rows():
        alignment = Alignment.of_text(ref, hyp, ops)
        leniency = leniency_for(language, normalizer.rules(language))
        for part in leniency.in_alignment(alignment):
            in_ref = without_added_spaces(" ".join(alignment.ref[part.ref_start : part.ref_end]))
            in_hyp = without_added_spaces(" ".join(alignment.hyp[part.hyp_start : part.hyp_end]))
            ids[f'the reference has "{in_ref}" and the system wrote "{in_hyp}"'].append(name)
    commonest = max(ids, key=lambda example: len(ids[example]))
    return ids[commonest][0], commonest


def _remedy(normalizer: Normalizer, declared: Collection[str]) -> str:
    preset = "lenient"
    if preset in declared:  # the bare name then means the workspace's own
        preset += f"@{presets()[preset].version}"
    if normalizer.name.partition("@")[0] == "standard":
        return (
            f"To forgive them in every run: scorecard rescore --normalizer {preset} --primary\n  "
            f'Then set normalizer = "{preset}" under [scoring], so that new runs stay comparable.'
        )
    settings = wording.joined([f"{setting} = true" for setting in FORGIVING])
    return (
        f"The lenient preset forgives them. To keep what {normalizer.name} does as well, give a "
        f"normalizer that extends it {settings}, and then run: "
        "scorecard rescore --normalizer NAME --primary"
    )
