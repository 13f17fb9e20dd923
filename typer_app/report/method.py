"""How a scoring was made, as far as the site may say."""

import json
from dataclasses import replace
from itertools import chain, zip_longest

from typer_app.report.scorecard import Scorecard
from typer_app.store.queries.utterances import Utterance
from typer_app.text.describe import Answer, seven_answers
from typer_app.text.normalizer import Normalizer
from typer_app.wording import counted

_SAMPLES = 60
_LONGEST_LIST = 30


def answers(
    card: Scorecard, quoted: dict[str, list[Utterance]], *, is_private: bool
) -> list[Answer]:
    """Examples come only from utterances that the site quotes anyway."""
    if (settings := card.scoring.settings) is None:
        return []
    normalizer = Normalizer.from_json(json.dumps(settings))
    in_turn = [row for row in chain(*zip_longest(*quoted.values())) if row][:_SAMPLES]
    samples = [(row["language"], row["reference"][:500]) for row in in_turn]
    *found, last = seven_answers(normalizer, [row["language"] for row in card.languages], samples)
    choices = [normalizer.choices, *normalizer.languages.values()]
    if is_private and any(each.variants for each in choices):
        last = replace(
            last, answer="Accepted spellings are declared. This site does not quote them."
        )
    return [*found, last]


def declared(card: Scorecard, *, is_private: bool) -> str | None:
    """The settings as JSON, with long lists, and private ones, only counted."""

    def shortened(value: object, name: str = "") -> object:
        if isinstance(value, dict | list) and name not in ("", "settings", "languages"):
            is_long = len(value) > _LONGEST_LIST
            if is_long or (is_private and name == "variants"):
                return counted(len(value), "entry", "entries")
        if isinstance(value, dict):
            return {key: shortened(each, key) for key, each in value.items()}
        return value

    settings = card.scoring.settings
    return (settings and json.dumps(shortened(settings), ensure_ascii=False, indent=2)) or None
