"""A normalizer in plain words: the seven answers, and what each step does to a text."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, pairwise

import regex

from typer_app.languages import language_name
from typer_app.text import wording
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.settings import Choices
from typer_app.text.words import GAP, INAUDIBLE

# About six words, or thirty characters of a script without spaces.
_EXCERPT = regex.compile(r"\S{1,30}(?: \S{1,20}(?!\S)){0,5}")
_MAX_EXCERPTS = 1000

Example = tuple[str, str]


@dataclass(frozen=True)
class Answer:
    topic: str
    question: str
    answer: str
    before: str | None
    after: str | None


def trace(rules: Rules, text: str) -> list[tuple[str, str]]:
    """Each step's name and the text after it."""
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
    if (written := rules.written(stages[-1][1].split())) != stages[-1][1]:
        stages.append(("numbers kept apart (unscored comma)", written))
    return stages


def seven_answers(
    normalizer: Normalizer, languages: Sequence[str], samples: Sequence[tuple[str, str]]
) -> list[Answer]:
    """What the normalizer does to these languages, shown on (language, raw text) samples."""
    excerpts = _excerpts(normalizer, samples)
    answers = []
    for topic in _TOPICS:
        example = next(_examples(topic, excerpts), (None, None))
        answer = _answer(topic, normalizer, languages)
        answers.append(Answer(topic.name, topic.question, answer, *example))
    return answers


@dataclass(frozen=True)
class _Excerpt:
    rules: Rules
    text: str
    changed_by: set[str]  # names of steps


@dataclass(frozen=True)
class _Topic:
    name: str
    question: str
    sentences: Callable[[Choices], Iterator[str]]
    steps: tuple[str, ...]  # the best example is of the earliest
    subject: str  # where no step changes anything, a text with this in it shows what stays


def _answer(topic: _Topic, normalizer: Normalizer, languages: Sequence[str]) -> str:
    """What holds for every language, then what holds for only some."""
    said = {tag: list(topic.sentences(normalizer.rules(tag).choices)) for tag in languages}
    lists = list(said.values()) or [list(topic.sentences(normalizer.choices))]
    shared = [sentence for sentence in lists[0] if all(sentence in other for other in lists)]
    groups: dict[str, list[str]] = {}
    for tag, sentences in said.items():
        if own := " ".join(sentence for sentence in sentences if sentence not in shared):
            groups.setdefault(own, []).append(language_name(tag))
    return " ".join([*shared, *(f"{', '.join(names)}: {own}" for own, names in groups.items())])


def _excerpts(normalizer: Normalizer, samples: Sequence[tuple[str, str]]) -> list[_Excerpt]:
    excerpts = []
    for language, text in samples[:_MAX_EXCERPTS]:
        rules = normalizer.rules(language)
        for excerpt in _EXCERPT.findall(" ".join(rules.without_patterns(text).split()))[
            : _MAX_EXCERPTS // len(samples) + 1
        ]:
            stages = _stages(rules, excerpt)
            changed = {name for (_, old), (name, new) in pairwise(stages) if old != new}
            excerpts.append(_Excerpt(rules, excerpt, changed))
    return sorted(excerpts, key=_is_poor_example)


def _is_poor_example(excerpt: _Excerpt) -> tuple[bool, bool]:
    """Alternatives would seem to be scored all at once, and cut-up text hides any other change."""
    has_alternatives = bool(regex.search("[{}]| / ", excerpt.text))
    return has_alternatives, "scripts without spaces" in excerpt.changed_by


def _examples(topic: _Topic, excerpts: list[_Excerpt]) -> Iterator[Example]:
    if topic.sentences is wording.unit:
        yield from _unit_examples(excerpts)
    if topic.sentences is wording.variants:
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
        tokens = excerpt.rules.tokens(excerpt.text)
        for start, end in combinations(range(len(tokens) + 1), 2):
            phrase = tuple(tokens[start:end])
            if others := excerpt.rules.variants.get(phrase):
                yield " ".join(phrase), " / ".join(map(" ".join, [phrase, *others]))


_TOPICS = (
    _Topic(
        "Unicode form",
        "When are two letters the same letter?",
        wording.unicode_form,
        ("encodings", "Unicode form", "case", "typography"),
        r"\p{L}",
    ),
    _Topic("Scoring unit", "What is counted?", wording.unit, (), r"\S"),
    _Topic(
        "Tones and diacritics",
        "Do tones and diacritics count?",
        wording.diacritics,
        ("diacritics",),
        r"\p{M}",
    ),
    _Topic(
        "Punctuation",
        "Does punctuation count?",
        wording.punctuation,
        ("apostrophes", "hyphens", "punctuation"),
        r"\p{P}",
    ),
    _Topic(
        "Whitespace", "Where does a word end?", wording.whitespace, ("scripts without spaces",), " "
    ),
    _Topic(
        "Digits and symbols",
        "How are numbers compared?",
        wording.digits,
        ("numbers spelled out", "digits", "number grouping", "number signs"),
        r"\d",
    ),
    _Topic(
        "Accepted variants",
        "Which other differences are forgiven?",
        wording.variants,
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
