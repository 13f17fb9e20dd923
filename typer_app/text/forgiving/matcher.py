"""What each kind of forgiveness provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import polars as pl

from typer_app.text.forgiving.stretch import Match, Phrase, Stretch
from typer_app.text.match_chain import best_chain

# The columns that `Matcher.suspects` may read. Tokens are joined by spaces.
REF, HYP, OPS = pl.col("ref_tokens"), pl.col("hyp_tokens"), pl.col("ops")
HAS_HYPHENS = pl.col("has_hyphens")


class Matcher(ABC):
    """Finds one kind of difference that is no error. It is made from a language's `Rules`."""

    @abstractmethod
    def suspects(self) -> pl.Expr:
        """Rule out in bulk the rows with nothing of this kind, since the rest go through Python."""

    @abstractmethod
    def matches(self, stretch: Stretch) -> Iterable[Match]:
        """Find the parts of one side that say the same as a part of the other. They may overlap."""

    def forgiven(self, stretch: Stretch) -> list[Match]:
        """Choose the matches whose forgiving leaves the fewest errors, in order."""
        return best_chain(sorted(self.matches(stretch)), stretch.ref, stretch.hyp)

    def stand_ins(self, ref: Phrase, hyp: Phrase) -> dict[str, str]:
        """Give the word of the reference that a token is likely to be, to pair the words anew.

        Only a kind that can leave no word of a long call correct as written needs this.
        """
        return {}


def has_any(tokens: pl.Expr, phrases: Iterable[str]) -> pl.Expr:
    """Tell whether the tokens hold one of these whole words or phrases."""
    return (" " + tokens + " ").str.contains_any([f" {phrase} " for phrase in phrases])
