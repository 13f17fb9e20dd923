"""A warning about a run's text. It stands apart so that reading a store loads no normalizer."""

from typing import TypedDict


class TextWarning(TypedDict):
    kind: str
    count: int  # of utterances
    message: str  # holds no transcript text
    example_id: str
    example: str
    remedy: str
