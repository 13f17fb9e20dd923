"""Say what an interval leaves out where speakers are not labelled, and what that limits."""

# By the `interval_unit` of the views.
_TAKEN_OVER = {
    "recording": "recordings",
    "group": "the groups that the ids or audio paths show",
    "block": "blocks of neighbouring rows",
    "utterance": "single utterances",
}


def caution(unit: str) -> str:
    """Give the sentence for a figure or a verdict whose unit is not the speaker."""
    return (
        f"Without speaker labels the intervals go by {_TAKEN_OVER[unit]}, so this may hold only "
        "for these speakers."
    )


def remark(unit: str) -> str:
    """Give the same as a remark beside an interval."""
    return f"by {_TAKEN_OVER[unit]}, so it may hold only for these speakers"
