"""A number in figures against the same number in words, and all else that `lenient` forgives."""

import polars as pl

from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import HYP, OPS, REF, Matcher
from typer_app.text.forgiving.stretch import Kind, Match, Stretch
from typer_app.text.leniency import Forgiven, Leniency, may_forgive
from typer_app.text.rules import Rules


class Numbers(Matcher):
    """Matches numbers by value.

    Chinese script, ё and the splits of `lenient` are found in the same search, because a number
    may be written with them.
    """

    def __init__(self, rules: Rules, letters: FreeLetters) -> None:
        self._choices = rules.choices
        self._leniency = Leniency(rules.choices, rules.language, fold=letters.of_token)

    def suspects(self) -> pl.Expr:
        if self._choices.forgive_word_boundaries:
            return may_forgive(REF, HYP, OPS)
        signs = r"[\d\p{Han}ё\u0308]"
        return REF.str.contains(signs) | HYP.str.contains(signs)

    def matches(self, stretch: Stretch) -> list[Match]:
        return [
            Match(part.ref_start, part.ref_end, part.hyp_start, part.hyp_end, _kind(part, stretch))
            for part in self._leniency.in_stretch(stretch.ref, stretch.hyp)
        ]

    def forgiven(self, stretch: Stretch) -> list[Match]:
        return self.matches(stretch)  # the search has made the choice


def _kind(part: Forgiven, stretch: Stretch) -> Kind:
    if part.kind == "spelling_variant":
        return "chinese_script" if max(stretch.ref[part.ref_start]) >= "\u2e80" else "spelling"
    return "number" if part.kind == "number_format" else "spacing"
