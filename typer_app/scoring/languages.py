"""How each language of a run is written, and so what its errors are counted in."""

from typing import Literal

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import language_name
from typer_app.measures.base import AlignedRun
from typer_app.settings import LanguageSettings, Settings
from typer_app.text.phonemes import is_covered
from typer_app.text.scripts import main_script, writing_of
from typer_app.wording import quoted

_COLUMNS = (
    "language",
    "language_name",
    "script",
    "word_unit",
    "primary_metric",
    "output_script",
    "phonemes_decide",
)


def describe_languages(run: AlignedRun, settings: Settings) -> pl.DataFrame:
    """Give the rows of base.scoring_languages."""
    texts = run.rows.select("slice", "language", "ref_tokens", "hyp_tokens", "hypothesis")
    languages = []
    for (tag,), rows in sorted(texts.partition_by("slice", as_dict=True).items()):
        written_in = str(rows["language"].mode().min())
        writing = writing_of(rows["ref_tokens"], written_in, run.normalizer.rules(written_in))
        declared = settings.languages.get(tag, LanguageSettings())
        # Errors are shown and explained in words or characters, even where phonemes decide.
        asks_for_phonemes = declared.primary_metric == "per"
        metric = None if asks_for_phonemes else declared.primary_metric
        languages.append(
            {
                "language": tag,
                "language_name": declared.name or language_name(tag),
                "script": writing.script,
                "word_unit": run.imported or writing.word_unit,
                "primary_metric": (
                    "cer" if run.imported == "character" else metric or writing.primary_metric
                ),
                "output_script": main_script(rows["hypothesis"]),
                "phonemes_decide": _when_phonemes_decide(run, rows, is_asked=asks_for_phonemes),
            }
        )
    return pl.DataFrame(languages, dict.fromkeys(_COLUMNS, pl.String))


def _when_phonemes_decide(
    run: AlignedRun, rows: pl.DataFrame, *, is_asked: bool
) -> Literal["always", "between_scripts"] | None:
    if run.imported:  # another tool's alignment has no phonemes
        return None

    def has_map_for(column: str) -> bool:
        return all(
            is_covered(part[column], run.normalizer.rules(language))
            for (language,), part in rows.partition_by("language", as_dict=True).items()
        )

    if not is_asked:
        return "between_scripts" if all(map(has_map_for, ("ref_tokens", "hyp_tokens"))) else None
    if not has_map_for("ref_tokens"):
        raise ScorecardError(
            f'The language {quoted(rows["slice"][0])} has primary_metric = "per", but the '
            f"normalizer {quoted(run.normalizer.name)} has no phoneme map for its references.",
            "Use fair for a Manding language, declare a phoneme_map, or remove primary_metric.",
        )
    return "always"
