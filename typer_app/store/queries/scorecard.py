"""The queries behind a scorecard's tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict, get_args

from typer_app.store.connection import Store
from typer_app.store.query import Query, filled
from typer_app.store.schema import statement
from typer_app.text.forgiving.stretch import Kind

_OF_SCORING = "\nwhere scoring_id = {scoring}"
_COUNTS = "utterances, speakers, words, errors, substitutions, deletions, insertions"
_RATES = "wer, wer_low, wer_high, chars, char_errors, cer, cer_low, cer_high"
_INTACT = "elements, intact, intact_rate, intact_rate_low, intact_rate_high"
_LARGEST_FIRST = "words desc, chars desc, language"
# --json gives a view's whole row, apart from the columns that only name the scoring.
_THE_REST = (
    "* exclude (system, version, date, test_set, language_mode, normalizer, is_primary,"
    " custom_vocabulary, scoring_id)"
)

AVERAGES = Query(
    "averages",
    "micro_wer, micro_wer_low, micro_wer_high, macro_wer, macro_wer_low, macro_wer_high,\n"
    "  micro_cer, micro_cer_low, micro_cer_high, macro_cer, macro_cer_low, macro_cer_high,\n"
    f"  {_COUNTS}, chars, char_errors,\n"
    "  errors_as_written, micro_wer_as_written, micro_cer_as_written",
    f"run_scores{_OF_SCORING}",
    "scoring_id",
    unlisted=_THE_REST,
)
LANGUAGES = Query(
    "languages",
    f"language, language_name, primary_metric, word_share, macro_share,\n  {_COUNTS},\n"
    f"  substitution_share, deletion_share, insertion_share,\n  {_RATES}, warnings,\n"
    "  char_share, macro_cer_share, errors_as_written, rate_as_written, other_script_share",
    f"language_scores{_OF_SCORING}",
    _LARGEST_FIRST,
    unlisted=_THE_REST,
)
FORGIVEN_KINDS: tuple[Kind, ...] = get_args(Kind)
FORGIVEN = Query(
    "forgiven",
    ",\n  ".join(
        [
            "language, primary_metric",
            *(f"max(primary_rate) filter (kind = '{kind}') as {kind}" for kind in FORGIVEN_KINDS),
        ]
    ),
    f"forgiven_kinds{_OF_SCORING}\ngroup by language, primary_metric",
    "language nulls last",
)
FORGIVEN_IN_ONE_LANGUAGE = replace(
    FORGIVEN, source=f"{FORGIVEN.source} having language is not null"
)
FLOORS = Query(
    "floors",
    "language, language_name, primary_metric, floor, floor_low, floor_high,\n"
    "  rate, rate_low, rate_high",
    "(select scoring_id, language, floor, floor_low, floor_high from floors)\n"
    f"join language_scores using (scoring_id, language){_OF_SCORING}",
    _LARGEST_FIRST,
    unlisted="word_unit",
)
SOUNDS = Query(
    "sounds",
    "language, tone_letters, tone_accuracy, tone_accuracy_low, tone_accuracy_high,\n"
    "  phonemes, per, per_low, per_high, phoneme_coverage",
    f"sound_scores{_OF_SCORING}",
    "language",
    unlisted=_THE_REST,
)
ELEMENT_TYPES = Query(
    "element-types",
    f"element_type, {_INTACT}, unspoken",
    f"element_totals{_OF_SCORING} and language is null",
    "element_type is not null, elements desc, element_type",
    unlisted=_THE_REST,
)
ELEMENT_LANGUAGES = Query(
    "element-languages",
    f"language, {_INTACT}, unspoken",
    f"element_totals{_OF_SCORING} and language is not null",
    "elements desc, language",
)
SURVIVAL = Query(
    "element-survival",
    "unit, units, survived, survival_rate, survival_rate_low, survival_rate_high",
    f"element_survival{_OF_SCORING}",
    "unit",
    unlisted=_THE_REST,
)
LOST_ELEMENTS = Query(
    "lost-elements",
    "utterance_id, language, element_type, text, outcome, heard",
    f"elements{_OF_SCORING} and outcome != 'intact'",
    "position, element_type, text, outcome, heard",
)


def rates_by_scoring(scoring_ids: Sequence[int]) -> Query:
    """Make a query for each language's rate_1, rate_2…, in the order of the scorings."""
    rates = [
        f"max(rate{end}) filter (scoring_id = {scoring_id:d}) as rate_{number}{end}"
        for number, scoring_id in enumerate(scoring_ids, 1)
        for end in ("", "_low", "_high")
    ]
    return Query(
        "normalizers",
        ",\n  ".join(["language, max(language_name) as language_name, primary_metric", *rates]),
        "language_scores\nwhere scoring_id in {scorings}\ngroup by language, primary_metric",
        "max(words) desc, language, primary_metric",
    )


class Extras(TypedDict):
    """What a scoring may have figures for. Most lack some, and are spared those queries."""

    floors: bool
    elements: bool
    sounds: bool
    forgiven: bool


def extras(store: Store, scoring_id: int) -> Extras:
    """Tell which of the rarer figures a scoring may have."""
    return store.records(Extras, filled(statement("scoring_extras"), scoring=scoring_id))[0]


def worst_utterance(store: Store, scoring_id: int, language: str, metric: str) -> str:
    """Give the id of the utterance with most errors in a language."""
    errors = "char_errors" if metric == "cer" else "errors"
    (utterance_id,) = store.values(
        "select utterance_id from utterance_scores where scoring_id = ? and language = ?"
        f" order by {errors} desc, position limit 1",
        [scoring_id, language],
    )
    return str(utterance_id)
