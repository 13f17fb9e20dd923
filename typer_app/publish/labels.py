"""Shorten a chart's labels so that they fit and still differ from each other."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

_WORD_START = re.compile(r"(?<=[\W_])(?=\w)")


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def distinct(names: Sequence[str], length: int) -> list[str]:
    """Shorten names to the parts in which they differ: whisper-large-v2 becomes …large-v2."""
    short = [_telling_part(name, set(names) - {name}, length) for name in names]
    sharing = Counter(label for _, label in set(zip(names, short, strict=True)))
    return [
        label if sharing[label] == 1 else cut(f"{number}: {name}", length)
        for number, (name, label) in enumerate(zip(names, short, strict=True), 1)
    ]


def _telling_part(name: str, others: set[str], length: int) -> str:
    differs_at = max((_first_difference(name, other) for other in others), default=0)
    if len(name) <= length or differs_at < length - 1:
        return cut(name, length)
    # Leave room for an ellipsis on the left, and on the right unless the name's end fits.
    earliest = min(differs_at - (length - 3), len(name) - (length - 1))
    starts = (match.start() for match in _WORD_START.finditer(name))
    start = next((at for at in starts if earliest <= at <= differs_at), earliest)
    return cut("…" + name[start:], length)


def _first_difference(one: str, other: str) -> int:
    return next(at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b)
