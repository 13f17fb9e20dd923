"""What the site's search box is told about a page, beyond the page's own words."""

import re
import unicodedata
from collections.abc import Sequence

from typer_app.publish import addresses
from typer_app.store.catalog import Scoring
from typer_app.verdicts import selection

# A step is large enough to order equal matches, and too small to outweigh a better match.
_STEP = 0.01
_OVER_ITS_SCORECARDS = 1.5


def boosts(scorings: Sequence[Scoring], places: dict[int, str]) -> dict[str, float]:
    """Weigh each system's addresses, so that a newer version comes before an older one.

    Versions are counted from the oldest, so a new one changes no page that is already cached.
    """
    weights = {}
    ages = {}
    for system in {scoring.system for scoring in scorings}:
        for age, version in enumerate(selection.versions(scorings, system)):
            ages[system, version] = weight = 1 + _STEP * age
            weights[addresses.of_version(system, version)] = _OVER_ITS_SCORECARDS * weight
            weights[addresses.of_system(system)] = _OVER_ITS_SCORECARDS * (weight - _STEP / 2)
    for scoring in scorings:
        weight = ages[scoring.system, scoring.version]
        is_variant = scoring.custom_vocabulary or scoring.language_mode == "detected"
        if is_variant or not scoring.is_primary:
            weight -= _STEP / 2
        weights[places[scoring.scoring_id]] = weight
    return {address: round(weight, 4) for address, weight in weights.items()}


def boost(address: str, weights: dict[str, float]) -> float:
    """Give a page's weight. A page below a scorecard has that of the scorecard."""
    return weights.get("/".join(address.split("/")[:4]), 1)


def plain_spellings(title: str) -> list[str]:
    """Spell a title's words as people type them, without accents and apostrophes: Nko for N'Ko."""
    spellings = []
    for word in re.findall(r"\w+(?:['’]\w+)*", unicodedata.normalize("NFC", title)):
        unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
        typed = unicodedata.normalize("NFC", unaccented).replace("’", "'")
        spellings += [form for form in (re.sub("['ʼ]", "", typed), typed) if form != word]
    return list(dict.fromkeys(spellings))
