"""Words for a run's language mode that claim no more than somebody stated.

A run whose mode nobody gave is stored as forced, so that it pairs with earlier runs and keeps its
address. That is an assumption, and no page may state it as a fact.
"""


def mode_name(mode: str, is_stated: bool) -> str:
    """Name the mode in few words."""
    return mode if is_stated else "mode not stated"


def mode_phrase(mode: str, is_stated: bool) -> str:
    """Name the mode in a list of facts, or after "with the"."""
    return f"language {mode}" if is_stated else "language mode not stated"
