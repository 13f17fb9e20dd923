"""A stretch of errors, and the parts of it that say the same."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from typer_app.text.forgiving.raw_text import RawText

Tokens = Sequence[str]
Phrase = tuple[str, ...]
Kind = Literal["number", "script", "chinese_script", "hesitation", "spelling", "spacing"]


class Match(NamedTuple):
    """Tokens of the reference, and the tokens of the hypothesis that say the same."""

    ref_start: int
    ref_end: int
    hyp_start: int
    hyp_end: int
    kind: Kind


class Stretch(NamedTuple):
    """Some errors with the correct tokens close to them. Free letters are already folded."""

    ref: Phrase
    hyp: Phrase
    raw: RawText  # of the whole utterance
