"""What `normalize` gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from typer_app.store import Row

if TYPE_CHECKING:
    from typer_app.text.normalizer import Normalizer


@dataclass(frozen=True)
class Normalized:
    normalizer: str
    language: str
    steps: list[Row]  # each with `step`, `text` and `changed`
    tokens: list[str]

    @classmethod
    def of(cls, text: str, normalizer: Normalizer, language: str) -> Self:
        from typer_app.text.describe import trace

        rules = normalizer.rules(language)
        stages = trace(rules, text)
        before = [text, *(after for _, after in stages)]
        steps: list[Row] = [
            {"step": step, "text": after, "changed": after != earlier}
            for (step, after), earlier in zip(stages, before, strict=False)
        ]
        return cls(normalizer.name, language, steps, rules.tokens(rules.without_patterns(text)))
