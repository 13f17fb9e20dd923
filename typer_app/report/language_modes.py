"""Words for a run's language mode that claim no more than somebody stated.

A run whose mode nobody gave is stored as forced, so that it pairs with earlier runs and keeps its
address. That is an assumption, and no page may state it as a fact.
"""

from typer_app.messages import Text, message

_NAMES = {"forced": message("forced"), "detected": message("detected")}
_PHRASES = {"forced": message("language forced"), "detected": message("language detected")}


def mode_name(mode: str, is_stated: bool) -> Text:
    """Name the mode in a column that is headed as such."""
    return _NAMES[mode] if is_stated else message("mode not stated")


def mode_phrase(mode: str, is_stated: bool) -> Text:
    """Name the mode in a list of facts."""
    return _PHRASES[mode] if is_stated else message("language mode not stated")
