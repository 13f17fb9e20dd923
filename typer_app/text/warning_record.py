"""A warning about a run's text. It stands apart so that reading a store loads no normalizer."""

from typing import TypedDict

# The kinds that tell of something that was put right, and so call for nothing.
REPAIRS = ("removed_markup", "removed_speaker_labels", "repaired_letters")


class TextWarning(TypedDict):
    """Text that may mislead, or that the normalizer removed or repaired."""

    kind: str
    """What was found, such as `garbled_encoding`. A repair is `removed_…` or `repaired_…`."""
    count: int
    """The number of utterances that have it."""
    message: str
    """What was found, in a sentence that holds no text of a transcript."""
    example_id: str
    """The id of one such utterance."""
    example: str
    """The text in question, from that utterance."""
    remedy: str
    """What to do about it, or how to turn a repair off."""
