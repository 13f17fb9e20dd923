"""A remark to the reader, as a record. The report that shows it words it from its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

# info: it helps to read a figure. caution: it limits how far a figure can be trusted.
# alert: the figure misleads without it, so it stands next to the answer.
Level = Literal["info", "caution", "alert"]


@dataclass(frozen=True)
class Note:
    """Something that a reader should know beside a figure or a verdict. It changes neither."""

    code: str
    values: Mapping[str, Any] = field(default_factory=dict)  # figures, tags and names; no prose
    level: Level = "caution"
