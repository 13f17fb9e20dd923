"""Where a phoneme map comes from, and how much of the text it covers."""

import json
from collections.abc import Sequence

from typer_app.messages import Text, message
from typer_app.report.section import Record
from typer_app.store.catalog import Scoring
from typer_app.text.normalizer import Normalizer
from typer_app.wording import percent


def on_maps(scoring: Scoring, rows: Sequence[Record]) -> Text | None:
    """Say whose map gave the phonemes in these rows of sound_scores, if they have any."""
    if not (mapped := [row for row in rows if row["per"] is not None]):
        return None
    normalizer = Normalizer.from_json(json.dumps(scoring.settings))
    share = percent(min(row["phoneme_coverage"] for row in mapped), 1)
    if all(normalizer.rules(row["language"]).choices.phoneme_map for row in mapped):
        return message("The declared phoneme map covers {share} of the letters.", share=share)
    return message(
        "No speaker has reviewed the built-in phoneme map. It covers {share} of the letters, and "
        "a normalizer can replace it.",
        share=share,
    )
