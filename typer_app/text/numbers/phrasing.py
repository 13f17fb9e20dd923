"""The phrases in which a language says times, fractions and ranges, from phrasing.toml."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from importlib import resources
from typing import Any

from typer_app.text.numbers.digits import number_languages
from typer_app.text.numbers.spoken_forms import Speech, joined
from typer_app.text.numbers.units import Frame, is_money

_SLOT = re.compile(r"\{(\w+)\}")
_ABBREVIATED = re.compile(r"(\W*)([0-9]{1,15}(?:\.[0-9]{1,6})?)([a-z]+)(\W*)")
ONLY_FOR_MONEY = {"m", "b"}  # otherwise 5m is a length, and 2b a flat


@dataclass(frozen=True)
class Phrasing:
    """One language's table in phrasing.toml, where the fields are explained."""

    marks: Mapping[str, Sequence[str]] = field(default_factory=dict)
    clock: Mapping[str, Sequence[str]] = field(default_factory=dict)
    day_halves: Sequence[str] = ()
    fractions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    and_fraction: Sequence[str] = ()
    halves: Sequence[str] = ()
    abbreviations: Mapping[str, int] = field(default_factory=dict)
    ordinals_take_a_dot: bool = False
    ordinals: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ordinal_endings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    units: Sequence[Sequence[str]] = ()


def phrasing_of(language: str) -> Phrasing:
    return Phrasing(**_tables().get(language, {}))


def written_in_full(token: str, language: str) -> str:
    """Write a figure with an abbreviation in digits alone: `$2m` gives `$2000000`."""
    if match := _ABBREVIATED.fullmatch(token):
        before, figure, letters, after = match.groups()
        if letters not in ONLY_FOR_MONEY or is_money(Frame(before, after)):
            for base in number_languages(language):
                if zeros := phrasing_of(base).abbreviations.get(letters):
                    return f"{before}{Decimal(figure).scaleb(zeros):f}{after}"
    return token


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("phrasing.toml").read_text("utf-8"))


class Templates:
    """A filler of templates such as `half past {h}`, which gives compact text."""

    def __init__(self, speech: Speech) -> None:
        self._words = cache(lambda words: speech.compact([words]))

    def filled(self, templates: Sequence[str], slots: Mapping[str, set[str]]) -> set[str]:
        """Give each template with every choice of texts for its slots."""
        texts: set[str] = set()
        for template in templates:
            parts = enumerate(_SLOT.split(template))
            texts |= joined(*(slots[part] if n % 2 else self._words(part) for n, part in parts))
        return texts
