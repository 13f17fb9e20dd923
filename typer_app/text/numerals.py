"""The setting `numerals`: the words from which a language builds its numbers."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

_Value = Annotated[str, StringConstraints(pattern=r"^(0|[1-9][0-9]{0,14})$")]
_Scale = Annotated[str, StringConstraints(pattern=r"^10{1,12}$")]
_Word = Annotated[str, StringConstraints(pattern=r"^\S+$")]


class Numerals(BaseModel):
    """Number words by their value, for a language that the Unicode CLDR cannot spell."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # Words that are a number by themselves.
    words: dict[_Value, list[_Word]] = {}
    # Words that are multiplied, as "hundred" is in "three hundred".
    scales: dict[_Scale, list[_Word]] = {}
    # Forms that multiply a scale, and mean something else alone.
    counts: dict[_Value, list[_Word]] = {}
    # Whether the language says "three hundred" or "hundred three".
    product: Literal["count-first", "scale-first"] = "count-first"
    # Whether it says "five and twenty".
    units_first: bool = False
    # The words for "and" between the parts of a sum.
    joiners: list[_Word] = []
    # Prepositions and articles that are written as part of a number's first word.
    prefixes: list[_Word] = []
    # Number words that, alone, are more often another word.
    homographs: list[_Word] = []
    # The tags of languages whose numbers its speakers also use.
    borrowed_from: list[_Word] = []
