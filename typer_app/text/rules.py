"""What a normalizer does to the text of one language."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from typer_app.text.letters import any_of
from typer_app.text.numbers.digits import keep_apart
from typer_app.text.patterns import TimedPattern
from typer_app.text.settings import FORGIVING, Choices, marks_in
from typer_app.text.steps import run, steps_for
from typer_app.text.words import GAP, INAUDIBLE, without_added_spaces
from typer_app.wording import quoted

PhraseTokens = tuple[str, ...]


class Phonemes(NamedTuple):
    """A text's phonemes, and how many of its characters the map covered."""

    units: list[str]
    mapped_chars: int
    mappable_chars: int


class Rules:
    """The steps and settings of a normalizer, as they apply to one language."""

    def __init__(self, choices: Choices, language: str) -> None:
        self.choices = choices
        self.language = language
        self.steps = steps_for(choices, language)
        # Matches every raw text that cannot be normalized one word at a time.
        self.context = "|".join(step.context for step in self.steps if step.context) or r"[^\s\S]"
        self._patterns = [
            TimedPattern(pattern, f"the pattern {quoted(pattern)} under remove_patterns")
            for pattern in choices.remove_patterns
        ]
        self.marks = "".join(map(marks_in, choices.marks))
        self.forgives_inaudible = bool(choices.inaudible_tags)
        self.is_lenient = any(getattr(choices, setting) for setting in FORGIVING)
        self.scores_tones = choices.diacritics == "separate"
        self.counts_code_points = (
            choices.character_unit == "code-point" and not choices.character_classes
        )

    def tokens(self, text: str) -> list[str]:
        """Normalize one text into its tokens."""
        return self.run(" ".join(text.split())).split()

    def without_patterns(self, text: str) -> str:
        """Give a whole transcript, with spaces in place of what `remove_patterns` matches.

        It is no step of `tokens`, which is also given phrases and parts of lines.
        """
        for pattern in self._patterns:
            text = pattern.blanked(text)
        return text

    def written(self, tokens: Sequence[str]) -> str:
        """Write the tokens as a text that gives the same tokens again."""
        text = " ".join(tokens)
        return keep_apart(text, self.language) if self.choices.punctuation == "remove" else text

    def run(self, lines: str) -> str:
        """Normalize each line, whose words are separated by single spaces. It may gain spaces."""
        lines = run(self.steps, lines)
        return lines.replace(GAP, INAUDIBLE) if self.forgives_inaudible else lines

    def characters(self, tokens: Sequence[str]) -> Sequence[str]:
        """Give the units that CER counts."""
        text = " ".join(tokens)
        if self.choices.word_unit == "mixed":
            text = without_added_spaces(text)
        if self.counts_code_points:
            return text if self.choices.count_spaces else text.replace(" ", "")
        units = self._character.findall(text)
        return units if self.choices.count_spaces else [unit for unit in units if unit != " "]

    @cached_property
    def _character(self) -> regex.Pattern[str]:
        unit, marks = (r"\X", r"\p{M}*") if self.choices.character_unit == "grapheme" else (".", "")
        if classes := [key for key, _ in self._normalized(self.choices.character_classes)]:
            return regex.compile(f"(?:{any_of(classes)}){marks}|{unit}")
        return regex.compile(unit)

    def _normalized(self, entries: Iterable[str]) -> list[tuple[str, str]]:
        """Give each entry as it would stand in normalized text, and as typed."""
        pairs = [("".join(self.tokens(entry)), entry) for entry in entries]
        return [pair for pair in pairs if pair[0]]

    @cached_property
    def variants(self) -> Mapping[PhraseTokens, tuple[PhraseTokens, ...]]:
        """Give the other phrases that are accepted for each normalized phrase of a reference."""
        accepted: dict[PhraseTokens, dict[PhraseTokens, None]] = {}
        for group in self.choices.variants:
            phrases = [phrase for spelling in group if (phrase := tuple(self.tokens(spelling)))]
            for phrase in phrases:
                for other in phrases:
                    if other != phrase:
                        accepted.setdefault(phrase, {})[other] = None
        return {phrase: tuple(others) for phrase, others in accepted.items()}

    def phonemes(self, text: str) -> Phonemes | None:
        """Give the text's phonemes by longest match. What the map lacks stands for itself."""
        if not self.choices.phoneme_map:
            return None
        sounds, spelling = self._sounds
        units: list[str] = []
        mapped = mappable = 0
        for token in self.tokens(text):
            if token != INAUDIBLE:
                for letters in spelling.findall(unicodedata.normalize("NFD", token)):
                    units += sounds.get(letters, [letters])
                    mappable += len(letters)
                    if letters in sounds:
                        mapped += len(letters)
        return Phonemes(units, mapped, mappable)

    @cached_property
    def _sounds(self) -> tuple[dict[str, list[str]], regex.Pattern[str]]:
        entries = self.choices.phoneme_map
        # An entry that is already normalized wins over one that only becomes so.
        pairs = sorted(self._normalized(entries), key=lambda pair: pair[0] == pair[1])
        sounds = {unicodedata.normalize("NFD", key): entries[typed].split() for key, typed in pairs}
        return sounds, regex.compile(any_of(sounds) + "|." if sounds else ".")


def rules_for(choices: Choices, language: str) -> Rules:
    """Give the rules for these choices.

    Runs that are scored alike share their rules, and so all that is remembered about them.
    """
    if choices.remove_patterns:  # each use gets its own allowance of time
        return Rules(choices, language)
    return _shared(choices.model_dump_json(), language)


@lru_cache(maxsize=256)
def _shared(choices: str, language: str) -> Rules:
    return Rules(Choices.model_validate_json(choices), language)
