"""What a normalizer does, as records: each step's effect on a text, and the seven topics.

report/normalizer_text.py puts them in words.
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, pairwise
from typing import Any, NamedTuple

import regex

from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.settings import Choices
from typer_app.text.words import GAP, INAUDIBLE

# About six words, or thirty characters of a script without spaces.
_EXCERPT = regex.compile(r"\S{1,30}(?: \S{1,20}(?!\S)){0,5}")
_MAX_EXCERPTS = 1000

Example = tuple[str, str]  # a text before and after


class Statement(NamedTuple):
    """One thing that a normalizer does, such as `case.lower`, with the items that it lists."""

    code: str
    items: tuple[Any, ...] = ()


@dataclass(frozen=True)
class TopicDescription:
    """What a normalizer does about one of the seven topics."""

    topic: str
    shared: list[Statement]  # what holds for every language
    exceptions: dict[tuple[Statement, ...], list[str]]  # the rest, with the tags that it holds for
    example: Example | None


def trace(rules: Rules, text: str) -> list[tuple[str, str]]:
    """List each step's name with the text after it."""
    stages = _stages(rules, rules.without_patterns(text))
    if rules.choices.remove_patterns:
        stages[:1] = [("white space", " ".join(text.split())), ("patterns", stages[0][1])]
    return stages


def _stages(rules: Rules, text: str) -> list[tuple[str, str]]:
    text = " ".join(text.split())
    stages = [("white space", text)]
    for step in rules.steps:
        text = step.change(text)
        stages.append((step.name, " ".join(text.replace(GAP, INAUDIBLE).split())))
    if (with_commas := rules.written(stages[-1][1].split())) != stages[-1][1]:
        stages.append(("numbers kept apart (unscored comma)", with_commas))
    return stages


def describe(
    normalizer: Normalizer, languages: Sequence[str], samples: Sequence[tuple[str, str]]
) -> list[TopicDescription]:
    """Describe what the normalizer does to these languages, on (language, raw text) samples."""
    excerpts = _excerpts(normalizer, samples)
    return [_described(topic, normalizer, languages, excerpts) for topic in _TOPICS]


@dataclass(frozen=True)
class _Excerpt:
    rules: Rules
    text: str
    changed_by: set[str]  # names of steps


@dataclass(frozen=True)
class _Topic:
    code: str
    statements: Callable[[Choices], Iterator[Statement]]
    steps: tuple[str, ...]  # the best example is of the earliest
    subject: str  # where no step changes anything, a text with this in it shows what stays


def _described(
    topic: _Topic, normalizer: Normalizer, languages: Sequence[str], excerpts: list[_Excerpt]
) -> TopicDescription:
    by_language = {tag: list(topic.statements(normalizer.rules(tag).choices)) for tag in languages}
    first, *others = by_language.values() or [list(topic.statements(normalizer.choices))]
    shared = [statement for statement in first if all(statement in other for other in others)]
    exceptions: dict[tuple[Statement, ...], list[str]] = {}
    for tag, statements in by_language.items():
        if rest := tuple(statement for statement in statements if statement not in shared):
            exceptions.setdefault(rest, []).append(tag)
    return TopicDescription(topic.code, shared, exceptions, next(_examples(topic, excerpts), None))


def _excerpts(normalizer: Normalizer, samples: Sequence[tuple[str, str]]) -> list[_Excerpt]:
    """Cut the samples into excerpts, and put first those that make good examples."""
    excerpts = []
    for language, text in samples[:_MAX_EXCERPTS]:
        rules = normalizer.rules(language)
        pieces = _EXCERPT.findall(" ".join(rules.without_patterns(text).split()))
        most = _MAX_EXCERPTS // len(samples) + 1
        excerpts += [_excerpt(rules, piece) for piece in pieces[:most]]
    return sorted(excerpts, key=_is_poor_example)


@lru_cache(maxsize=1 << 13)  # every system's scorecard takes its samples from the same references
def _excerpt(rules: Rules, text: str) -> _Excerpt:
    stages = pairwise(_stages(rules, text))
    return _Excerpt(rules, text, {name for (_, old), (name, new) in stages if old != new})


def _is_poor_example(excerpt: _Excerpt) -> tuple[bool, bool]:
    """Alternatives would seem to be scored all at once, and cut-up text hides any other change."""
    has_alternatives = bool(regex.search("[{}]| / ", excerpt.text))
    return has_alternatives, "scripts without spaces" in excerpt.changed_by


def _examples(topic: _Topic, excerpts: list[_Excerpt]) -> Iterator[Example]:
    """Give the examples of a topic, the best first."""
    if topic.code == "unit":
        yield from _unit_examples(excerpts)
    if topic.code == "variants":
        yield from _variant_examples(excerpts)
    changed = (
        excerpt for step in topic.steps for excerpt in excerpts if step in excerpt.changed_by
    )
    unchanged = (
        excerpt
        for excerpt in excerpts
        if regex.search(topic.subject, unicodedata.normalize("NFD", excerpt.text))
    )
    for excerpt in chain(changed, unchanged):
        yield excerpt.text, " ".join(excerpt.rules.tokens(excerpt.text))


def _unit_examples(excerpts: list[_Excerpt]) -> Iterator[Example]:
    for excerpt in sorted(excerpts, key=lambda excerpt: excerpt.rules.counts_code_points):
        start = " ".join(excerpt.text.split()[:2])
        tokens = [token for token in excerpt.rules.tokens(start) if token != INAUDIBLE]
        if units := excerpt.rules.characters(tokens):
            yield start, " ".join(unit.replace(" ", "␣") for unit in units)


def _variant_examples(excerpts: list[_Excerpt]) -> Iterator[Example]:
    for excerpt in excerpts:
        tokens = excerpt.rules.tokens(excerpt.text) if excerpt.rules.variants else []
        for start, end in combinations(range(len(tokens) + 1), 2):
            phrase = tuple(tokens[start:end])
            if others := excerpt.rules.variants.get(phrase):
                yield " ".join(phrase), " / ".join(map(" ".join, [phrase, *others]))


def _unicode_form(choices: Choices) -> Iterator[Statement]:
    if choices.external != "none":
        yield Statement("whisper_first")
    if choices.unicode_form == "keep":
        yield Statement("unicode_form.keep")
    else:
        yield Statement("unicode_form", (choices.unicode_form,))
    if choices.typography == "remove":
        yield Statement("typography.remove")
    if choices.encodings == "fold":
        yield Statement("encodings.fold")
    if choices.look_alikes == "repair":
        yield Statement("look_alikes.repair")
    if choices.forgive_chinese_script:
        yield Statement("forgive_chinese_script")
    yield Statement(f"case.{choices.case}")


def _unit(choices: Choices) -> Iterator[Statement]:
    yield Statement(f"character_unit.{choices.character_unit}")
    if choices.mixed_error_rate and choices.word_unit == "mixed":
        yield Statement("mixed_error_rate")
    if choices.character_classes:
        yield Statement("character_classes", tuple(choices.character_classes))
    if choices.phoneme_map:
        yield Statement("phoneme_map", (len(choices.phoneme_map),))
    elif choices.manding_sounds:
        yield Statement("manding_sounds")
    else:
        yield Statement("phoneme_map.none")


def _diacritics(choices: Choices) -> Iterator[Statement]:
    if choices.optional_marks and choices.diacritics == "keep":
        yield Statement("optional_marks")
    else:
        yield Statement(f"diacritics.{choices.diacritics}")
    if choices.forgive_yo:
        yield Statement("forgive_yo")


def _punctuation(choices: Choices) -> Iterator[Statement]:
    yield Statement(f"punctuation.{choices.punctuation}")
    yield Statement(f"apostrophes.{choices.apostrophes}")
    yield Statement(f"hyphens.{choices.hyphens}")


def _whitespace(choices: Choices) -> Iterator[Statement]:
    yield Statement("white_space")
    is_mixed = choices.word_unit == "mixed"
    if is_mixed:
        yield Statement("words.dictionary" if choices.dictionary_words else "words.characters")
    if choices.count_spaces:
        yield Statement("spaces.counted_where_written" if is_mixed else "spaces.counted")
    else:
        yield Statement("spaces.not_counted")
    if choices.forgive_word_boundaries:
        yield Statement("forgive_word_boundaries")
    elif choices.forgive_spacing:
        yield Statement("forgive_spacing")


def _digits(choices: Choices) -> Iterator[Statement]:
    if choices.digits == "ascii" and not choices.forgive_numbers:
        yield Statement("digits.ascii_but_not_words")
    else:
        yield Statement(f"digits.{choices.digits}")
    if choices.punctuation == "remove":
        yield Statement("number_signs")
        if choices.number_marks:
            yield Statement("number_marks")
    if choices.forgive_numbers:
        yield Statement("forgive_numbers")
        if choices.number_words:
            yield Statement("number_words", tuple(choices.number_words))


def _variants(choices: Choices) -> Iterator[Statement]:
    if choices.variants:
        yield Statement("variants", tuple(map(tuple, choices.variants)))
    elif not choices.spellings:
        yield Statement("variants.none")
    if choices.spellings:
        yield Statement("spellings")
    if choices.same_letters:
        yield Statement("same_letters")
    if choices.latin_spellings:
        yield Statement("latin_spellings")
    if choices.character_map:
        yield Statement("character_map", tuple(choices.character_map.items()))
    if choices.remove_patterns:
        yield Statement("remove_patterns", tuple(choices.remove_patterns))
    if choices.model_tokens == "remove":
        yield Statement("model_tokens.remove")
    if choices.markup == "remove":
        yield Statement("markup.remove")
    if choices.speaker_labels == "remove":
        yield Statement("speaker_labels.remove")
    if tags := choices.extra_tags + choices.tags:
        yield Statement("tags", tuple(tags))
    if choices.inaudible_tags:
        yield Statement("inaudible.limited" if choices.inaudible_limit else "inaudible")
    if choices.fillers:
        yield Statement("fillers", tuple(choices.fillers))
    elif not choices.hesitations:
        yield Statement("fillers.none")
    if choices.hesitations:
        yield Statement("hesitations")
    yield Statement(f"repetitions.{choices.repetitions}")


_TOPICS = (
    _Topic(
        "unicode_form", _unicode_form, ("encodings", "Unicode form", "case", "typography"), r"\p{L}"
    ),
    _Topic("unit", _unit, (), r"\S"),
    _Topic("diacritics", _diacritics, ("diacritics",), r"\p{M}"),
    _Topic("punctuation", _punctuation, ("apostrophes", "hyphens", "punctuation"), r"\p{P}"),
    _Topic("whitespace", _whitespace, ("scripts without spaces",), " "),
    _Topic(
        "digits",
        _digits,
        ("numbers spelled out", "digits", "number grouping", "number signs"),
        r"\d",
    ),
    _Topic(
        "variants",
        _variants,
        (
            "character map",
            "fillers",
            "repetitions",
            "a model's tokens",
            "tags",
            "inaudible passages",
        ),
        r"(?!)",
    ),
)
