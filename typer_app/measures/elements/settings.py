"""The `[elements]` section of the settings."""

import math
from typing import Annotated

import regex
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

# The engine unrolls counted repeats, so nested ones can fill the memory before any search starts.
MAX_REPEATS = 1_000_000


def _checked(pattern: str) -> str:
    repeats = sum(map(int, regex.findall(r"\{(\d+)", pattern)))
    group_repeats = math.prod(max(int(n), 1) for n in regex.findall(r"\)\s*\{(\d+)", pattern))
    if repeats * group_repeats > MAX_REPEATS:
        raise ValueError("the pattern repeats too often; lower the counts in braces")
    if "\b" in pattern:
        raise ValueError(r"between double quotes \b is a backspace; use single quotes")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Pattern = Annotated[str, StringConstraints(min_length=1, max_length=2000), AfterValidator(_checked)]


class ElementSettings(BaseModel):
    """Elements to find in every reference. Terms and patterns are keyed by element type."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    numbers: bool = True
    terms: dict[Text, list[Text]] = Field(default_factory=dict)
    patterns: dict[Text, Pattern] = Field(default_factory=dict)
