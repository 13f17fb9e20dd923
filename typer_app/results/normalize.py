"""What `normalize` gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from typer_app.report.normalize import steps_and_tokens
from typer_app.report.section import Block
from typer_app.store import Row

if TYPE_CHECKING:
    from typer_app.text.normalizer import Normalizer


@dataclass(frozen=True)
class Normalized:
    """What each step of a normalizer does to one text."""

    normalizer: str
    """The normalizer's name."""
    language: str
    """The tag of the language whose rules were used."""
    steps: list[Row]
    """Each step in order: its name in `step`, the `text` after it, and whether it `changed`."""
    tokens: list[str]
    """The tokens that would be scored."""
    blocks: Sequence[Block] = field(repr=False, compare=False)

    @classmethod
    def of(cls, text: str, normalizer: Normalizer, language: str) -> Self:
        """Take a text through the normalizer's rules for a language."""
        from typer_app.text.describe import trace

        rules = normalizer.rules(language)
        steps: list[Row] = []
        before = text
        for step, after in trace(rules, text):
            steps.append({"step": step, "text": after, "changed": after != before})
            before = after
        tokens = rules.tokens(rules.without_patterns(text))
        blocks = list(steps_and_tokens(text, steps, tokens, normalizer.name, language))
        return cls(normalizer.name, language, steps, tokens, blocks)
