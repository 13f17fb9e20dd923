"""How a scoring was made, as far as the site may say."""

import json
from functools import lru_cache
from itertools import chain, zip_longest

from typer_app.messages import plural
from typer_app.report.normalizer_text import NormalizerAnswer, seven_answers
from typer_app.report.scorecard import Scorecard
from typer_app.store.queries.utterances import Utterance
from typer_app.text.normalizer import Normalizer

_MOST_SAMPLES = 60
_SAMPLE_CHARACTERS = 500
_LONGEST_LIST = 30
# Scorings with the same settings share a normalizer, and so the examples that it has worked out.
_normalizer = lru_cache(maxsize=16)(Normalizer.from_json)


def answers(
    card: Scorecard, quoted: dict[str, list[Utterance]], *, is_private: bool
) -> list[NormalizerAnswer]:
    """Answer the seven questions, with examples only from utterances that the site quotes."""
    if (settings := card.scoring.settings) is None:
        return []
    normalizer = _normalizer(json.dumps(settings))
    languages_in_turn = [row for row in chain(*zip_longest(*quoted.values())) if row]
    samples = [
        (row["language"], row["reference"][:_SAMPLE_CHARACTERS])
        for row in languages_in_turn[:_MOST_SAMPLES]
    ]
    all_choices = [normalizer.choices, *normalizer.languages.values()]
    return seven_answers(
        normalizer,
        [row["language"] for row in card.languages],
        samples,
        withholds_spellings=is_private and any(choices.variants for choices in all_choices),
    )


def declared(card: Scorecard, *, is_private: bool) -> str | None:
    """Write the normalizer's settings as JSON. Long lists and private ones are only counted."""

    def shortened(value: object, name: str = "") -> object:
        if isinstance(value, dict | list) and name not in ("", "settings", "languages"):
            is_long = len(value) > _LONGEST_LIST
            if is_long or (is_private and name == "variants"):
                return plural("{count} entry", "{count} entries", len(value))
        if isinstance(value, dict):
            return {key: shortened(setting, key) for key, setting in value.items()}
        return value

    if not (settings := card.scoring.settings):
        return None
    return json.dumps(shortened(settings), ensure_ascii=False, indent=2)
