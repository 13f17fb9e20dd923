"""A normalizer with nothing left to look up: it can be stored, signed and run on whole columns."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import polars as pl

from typer_app.text import bulk
from typer_app.text.libraries import EXPECTED_VERSIONS, unexpected_versions
from typer_app.text.rules import Rules, rules_for
from typer_app.text.settings import ADDED_TO, Choices


def matching_keys(keys: Iterable[str], language: str) -> list[str]:
    """Give the per-language keys that cover a tag, from the most general to the most specific."""
    parts = [part.split("-") for part in language.split("+")]

    def covers(key_part: str) -> bool:
        base, *subtags = key_part.split("-")
        return any(base == part[0] and set(subtags) <= set(part) for part in parts)

    covering = [key for key in keys if all(map(covers, key.split("+")))]
    return sorted(covering, key=lambda key: (key.count("+"), key.count("-"), key))


def overlaid(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Lay settings over others.

    Maps and the lists of ADDED_TO add to those below; any other setting replaces.
    """
    merged = {**below, **above}
    for name in below.keys() & above.keys():
        if isinstance(above[name], dict):
            merged[name] = below[name] | above[name]
        elif name in ADDED_TO:
            merged[name] = below[name] + [item for item in above[name] if item not in below[name]]
    return merged


class Normalizer:
    """A named set of choices, with those for single languages, that gives each its rules."""

    def __init__(
        self,
        name: str,
        versions: Mapping[str, int | str],
        choices: Choices,
        languages: Mapping[str, Choices],
    ) -> None:
        self.name = name
        self.versions = dict(versions)  # of the presets and packages that it rests on
        self.choices = choices
        self.languages = dict(languages)
        self._rules: dict[str, Rules] = {}

    def _behaviour(self) -> dict[str, Any]:
        # Defaults are left out, so that a setting added later changes no signature.
        return {
            "versions": self.versions,
            "settings": self.choices.model_dump(exclude_defaults=True),
            "languages": {
                key: choices.model_dump(exclude_defaults=True)
                for key, choices in self.languages.items()
            },
        }

    @property
    def digest(self) -> str:
        """Give the short digest that stands for this normalizer's behaviour in a signature."""
        behaviour = json.dumps(self._behaviour(), sort_keys=True)
        return hashlib.sha256(behaviour.encode()).hexdigest()[:8]

    def to_json(self) -> str:
        return json.dumps({"name": self.name, **self._behaviour()}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        languages = {key: Choices(**choices) for key, choices in stored["languages"].items()}
        return cls(stored["name"], stored["versions"], Choices(**stored["settings"]), languages)

    def with_installed_libraries(self) -> Self:
        """Give this normalizer as it runs here, where library data may not be what it was."""
        versions = {
            name: version
            for name, version in self.versions.items()
            if name not in EXPECTED_VERSIONS
        }
        versions.update(unexpected_versions([self.choices, *self.languages.values()]))
        return type(self)(self.name, versions, self.choices, self.languages)

    def rules(self, language: str) -> Rules:
        """Give the rules for the text of one language."""
        if language not in self._rules:
            self._rules[language] = rules_for(self._choices_for(language), language)
        return self._rules[language]

    def _choices_for(self, language: str) -> Choices:
        """Give a language's choices.

        Code-switched text with no entry of its own takes the changes of each language.
        """
        keys = matching_keys(self.languages, language)
        if not keys:
            return self.choices
        if "+" in keys[-1] or "+" not in language:
            return self.languages[keys[-1]]
        general = merged = self.choices.model_dump()
        for part in reversed(language.split("+")):
            chosen = self._choices_for(part).model_dump()
            merged = overlaid(
                merged, {key: chosen[key] for key in chosen if chosen[key] != general[key]}
            )
        return Choices(**merged)

    def without_patterns(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Blank what `remove_patterns` matches in whole transcripts, before any other step.

        Offsets into the raw text still hold.
        """
        if not any(choices.remove_patterns for choices in (self.choices, *self.languages.values())):
            return rows
        if "other_references" in rows:
            others = [
                texts and list(map(self.rules(language).without_patterns, texts))
                for texts, language in rows.select("other_references", "language").iter_rows()
            ]
            rows = rows.with_columns(other_references=pl.Series(others, dtype=pl.List(pl.String)))
        return rows.with_columns(
            self._by_language(texts, rows["language"], bulk.without_patterns)
            for texts in rows.select("^(reference|hypothesis)$")
        )

    def normalize(self, texts: pl.Series, languages: pl.Series) -> pl.Series:
        """Give each text's tokens, joined by single spaces."""
        return self._by_language(texts, languages, bulk.normalized)

    def character_strings(self, normalized: pl.Series, languages: pl.Series) -> pl.Series:
        """Give what CER counts, one code point a unit, or null where it has another unit."""
        return self._by_language(normalized, languages, bulk.character_strings)

    def _by_language(
        self,
        texts: pl.Series,
        languages: pl.Series,
        convert: Callable[[pl.Series, Rules], pl.Series],
    ) -> pl.Series:
        if texts.is_empty():
            return texts.cast(pl.String)
        if (languages == languages[0]).all():
            return convert(texts.cast(pl.String), self.rules(languages[0])).alias(texts.name)
        rows = pl.DataFrame({"text": texts.cast(pl.String), "language": languages}).with_row_index()
        parts = [
            part.select("index", text=convert(part["text"], self.rules(part["language"][0])))
            for part in rows.partition_by("language")
        ]
        return pl.concat(parts).sort("index")["text"].alias(texts.name)
