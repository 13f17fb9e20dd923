"""Tell the user when the way that text is written, and not what was heard, costs many errors."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from typer_app import wording
from typer_app.align.run import align
from typer_app.align.schema import ERRORS, word_counts
from typer_app.measures.base import AlignedRun
from typer_app.text.normalizer import Normalizer
from typer_app.text.presets import presets
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.warning_record import TextWarning
from typer_app.text.words import without_added_spaces

TELLING_SHARE = 1 / 20  # of a language's errors
SAMPLE_TOKENS = 12_000  # of each language; a larger one is estimated from about this many

# What the remedy adds to a normalizer other than `standard`.
_SETTINGS = ("forgive_numbers", "forgive_spacing", "forgive_chinese_script")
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
    advisable = [tag for tag in run.rows["language"].unique() if _is_strict(run.normalizer, tag)]
    if not advisable:
        return []
    rows = run.rows.filter(pl.col("language").is_in(advisable))
    slices, forgiving = rows.partition_by("slice", as_dict=True), _forgiving(run.normalizer)
    by_language = (
        _cost(slices[language["language"],], language, forgiving)
        for language in languages.iter_rows(named=True)
        if (language["language"],) in slices
    )
    if not (costs := sorted(filter(None, by_language), reverse=True)):
        return []
    message = (
        "Some errors come from how words and numbers are written, not from what was "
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


def _is_strict(normalizer: Normalizer, language: str) -> bool:
    # Whoever keeps punctuation wants the text as written, or another tool's figures.
    rules = normalizer.rules(language)
    return rules.choices.punctuation == "remove" and not rules.is_lenient


def _is_standard(normalizer: Normalizer) -> bool:
    return normalizer.name.partition("@")[0] == "standard"


@cache
def _fair() -> Normalizer:
    return resolve_normalizer("fair", {}, Path())


def _forgiving(normalizer: Normalizer) -> Normalizer:
    """Make the normalizer that the remedy leads to, so that the points are what it would save."""
    if _is_standard(normalizer):
        return _fair()
    added = dict.fromkeys(_SETTINGS, True)
    languages = {tag: one.model_copy(update=added) for tag, one in normalizer.languages.items()}
    choices = normalizer.choices.model_copy(update=added)
    return Normalizer(normalizer.name, normalizer.versions, choices, languages)


def _cost(
    rows: pl.DataFrame, language: dict[str, str], forgiving: Normalizer
) -> _SpellingCost | None:
    metric = language["primary_metric"]
    # The sample is taken first, so that a large run costs no more than a small one.
    chosen = rows.gather_every(int(rows["ops"].str.len_bytes().sum()) // SAMPLE_TOKENS + 1)
    counted = _ERRORS[metric].cast(pl.Int64)
    sample = chosen.with_columns(before=counted).filter(pl.col("before") > 0)
    sample = sample.with_columns(align(sample, forgiving))
    affected = sample.filter(pl.col("forgiven").is_not_null())
    if not (in_sample := affected.select((pl.col("before") - counted).sum()).item()) > 0:
        return None
    errors, size = rows.select(errors=_ERRORS[metric].sum(), size=_SIZES[metric].sum()).row(0)
    scale = rows.height / chosen.height
    saved = min(in_sample * scale, errors)
    if saved <= TELLING_SHARE * errors:
        return None
    label = wording.Metric.of(metric, language["word_unit"]).label
    about = "about " if scale > 1 else ""
    sentence = (
        f"{language['language_name']} {about}{wording.points(saved / size)} of "
        f"its {wording.percent(errors / size)} {label}"
    )
    return _SpellingCost(
        saved / size, sentence, round(affected.height * scale), *_example(affected)
    )


def _example(rows: pl.DataFrame) -> tuple[str, str]:
    """Give the id of an utterance with the commonest difference, and that difference."""
    stretches = rows.select("id", "forgiven").explode("forgiven").unnest("forgiven")
    commonest = pl.len().over("reference", "hypothesis").arg_max()
    name, ref, hyp = stretches.select(pl.col("id", "reference", "hypothesis").get(commonest)).row(0)
    ref, hyp = without_added_spaces(ref), without_added_spaces(hyp)
    return name, f'the reference has "{ref}" and the system wrote "{hyp}"'


def _remedy(normalizer: Normalizer, declared: Collection[str]) -> str:
    preset = "fair"
    if preset in declared:  # the bare name then means the workspace's own
        preset += f"@{presets()[preset].version}"
    if _is_standard(normalizer):
        return (
            f"To forgive them in every run: scorecard rescore --normalizer {preset} --primary\n  "
            f'Then set normalizer = "{preset}" under [scoring], so that new runs stay comparable.'
        )
    settings = wording.joined([f"{setting} = true" for setting in _SETTINGS])
    return (
        f"To forgive them and keep what {normalizer.name} does, give a normalizer that extends it "
        f"{settings}, and then run: "
        "scorecard rescore --normalizer NAME --primary"
    )
