"""A word in Latin letters against the same word in the language's other script."""

from collections import Counter
from functools import lru_cache

import polars as pl

from typer_app.text.across_scripts import OTHER_SCRIPT, AcrossScripts
from typer_app.text.forgiving.matcher import HYP, OPS, REF, Matcher
from typer_app.text.forgiving.stretch import Match, Phrase, Stretch
from typer_app.text.rules import Rules


@lru_cache(maxsize=256)
def across_scripts(rules: Rules) -> AcrossScripts:
    """Give a language's sound rules, which remember the words that they have read."""
    return AcrossScripts(rules.choices.latin_spellings.values())


class OtherScript(Matcher):
    """Matches the words that can be read as the same sounds."""

    def __init__(self, rules: Rules) -> None:
        self._scripts = across_scripts(rules)

    def suspects(self) -> pl.Expr:
        one_way, other_way = (
            one.str.contains(r"\p{Latin}") & other.str.contains(OTHER_SCRIPT)
            for one, other in [(REF, HYP), (HYP, REF)]
        )
        return OPS.str.contains("S") & (one_way | other_way)

    def matches(self, stretch: Stretch) -> list[Match]:
        pairs = self._scripts.matches(stretch.ref, stretch.hyp)
        return [Match(*bounds, "script") for bounds in pairs]

    def stand_ins(self, ref: Phrase, hyp: Phrase) -> dict[str, str]:
        """Take, of the words that a token can be, the one that the reference has most often."""
        counts = Counter(ref)
        said = [word for word, _ in counts.most_common()]
        written = [word for word in dict.fromkeys(hyp) if word not in counts]
        pairs = self._scripts.matches(said, written, most_joined=1)
        return {written[pair.other_start]: said[pair.start] for pair in reversed(pairs)}
