"""What an interval leaves out where speakers are not labelled, by the views' `interval_unit`."""

from typer_app.messages import message

# A sentence for a figure or a verdict. The unit `speaker` needs none.
UNIT_NOTES = {
    "recording": message(
        "Without speaker labels the intervals go by recordings, so this may hold only for these "
        "speakers."
    ),
    "group": message(
        "Without speaker labels the intervals go by the groups that the ids or audio paths show, "
        "so this may hold only for these speakers."
    ),
    "block": message(
        "Without speaker labels the intervals go by blocks of neighbouring rows, so this may hold "
        "only for these speakers."
    ),
    "utterance": message(
        "Without speaker labels the intervals go by single utterances, so this may hold only for "
        "these speakers."
    ),
}
# The same as a label beside an interval.
UNIT_LABELS = {
    "recording": message("by recordings, so it may hold only for these speakers"),
    "group": message(
        "by the groups that the ids or audio paths show, so it may hold only for these speakers"
    ),
    "block": message("by blocks of neighbouring rows, so it may hold only for these speakers"),
    "utterance": message("by single utterances, so it may hold only for these speakers"),
}
