"""The named steps that a language's choices call for, in the order that they run.

No step reads across a line break, so that many texts can pass through as the lines of one.
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import regex

from typer_app.errors import ScorecardError
from typer_app.text import escapes, garbled, letters, markup, number_marks, words
from typer_app.text.encodings import EncodingFolds
from typer_app.text.letters import TextChange
from typer_app.text.look_alikes import LookAlikes
from typer_app.text.numbers import digits as numbers
from typer_app.text.numbers.cldr import spell_out
from typer_app.text.settings import Choices, marks_in
from typer_app.unspaced import IN_DICTIONARY

EVERY_TEXT = "^"
_BRACKET = r"[\[<［＜﹤]"
_ANY_NUMBER = rf"[\d٪؉−{number_marks.FRACTIONS}]"
_DIGIT = regex.compile(_ANY_NUMBER)


@dataclass(frozen=True)
class NormalizerStep:
    """One named change to text, with what the fast path must know about it."""

    name: str
    change: TextChange
    # Matches every raw text in which the step may look past a space. Polars must accept it.
    context: str | None = None
    # Whether the step looks for sequences of ordinary letters.
    reads_words: bool = False
    # Matches the rarer letters that the step reads together with their neighbours.
    reads_around: str | None = None


def run(steps: Sequence[NormalizerStep], text: str) -> str:
    """Pass a text through the steps in order."""
    for step in steps:
        text = step.change(text)
    return text


def steps_for(choices: Choices, language: str) -> list[NormalizerStep]:
    """List the steps that a language's choices call for, in the order that they run."""
    steps = [
        *_cleaning(choices),
        *_number_steps(choices, language),
        *_letter_steps(choices, language),
        *_word_steps(choices, language),
    ]
    fillers = {" ".join(run(steps, filler).split()) for filler in choices.fillers} - {""}
    if fillers:
        context = EVERY_TEXT if any(" " in filler for filler in fillers) else None
        steps.append(
            NormalizerStep("fillers", words.without_phrases(fillers), context, reads_words=True)
        )
    if choices.repetitions == "collapse":
        steps.append(NormalizerStep("repetitions", words.collapse_repetitions, EVERY_TEXT))
    if choices.punctuation == "remove":
        steps.append(_number_step("number signs", numbers.attach_signs, language))
    if choices.unicode_form != "keep":
        in_form = partial(unicodedata.normalize, choices.unicode_form)
        steps.append(NormalizerStep("final Unicode form", in_form))
    return steps


def _composing(choices: Choices, change: TextChange = str) -> TextChange:
    """Make a change end in composed letters, which later steps compare, whatever the final form."""
    if choices.unicode_form == "keep":
        return change
    if choices.unicode_form in {"NFC", "NFD"}:
        return lambda text: unicodedata.normalize("NFC", change(text))
    return lambda text: unicodedata.normalize("NFKC", change(text))


def _cleaning(choices: Choices) -> Iterator[NormalizerStep]:
    if choices.look_alikes == "repair":
        yield NormalizerStep("garbled letters", garbled.repaired, reads_around=garbled.TRIGGERS)
    if choices.markup == "remove":
        yield NormalizerStep(
            "escapes", escapes.unescaped, escapes.SIGNS, reads_around=escapes.TRIGGERS
        )
        yield NormalizerStep("a model's reasoning", markup.without_reasoning, _BRACKET)
    if choices.external == "whisper-english":
        yield NormalizerStep("Whisper's English normalizer", _whisper_english, EVERY_TEXT)
    if choices.unicode_form != "keep":
        # Compatibility forms turn symbols such as ㎡ into digits and brackets.
        context = EVERY_TEXT if "K" in choices.unicode_form else None
        yield NormalizerStep("Unicode form", _composing(choices), context)
    if choices.typography == "remove":
        yield NormalizerStep("typography", _composing(choices, letters.remove_typography))
    if choices.model_tokens == "remove":
        yield NormalizerStep("a model's tokens", words.without_model_tokens, _BRACKET)
    if choices.inaudible_tags:
        yield _tag_step("inaudible passages", [*choices.inaudible_tags, words.INAUDIBLE], words.GAP)
    if tags := choices.tags + choices.extra_tags:
        yield _tag_step("tags", tags, "")
    if choices.speaker_labels == "remove":
        yield NormalizerStep("speaker labels", markup.without_numbered_speakers, r"[\[［:：﹕]")
    if choices.markup == "remove":
        unclear = words.GAP if choices.inaudible_tags else ""
        yield NormalizerStep(
            "markup", partial(markup.without_markup, unclear=unclear), markup.SIGNS
        )


def _tag_step(name: str, tags: list[str], replacement: str) -> NormalizerStep:
    tags = [unicodedata.normalize("NFC", tag) for tag in tags]
    bracketed = all(tag[0] in "[<({" for tag in tags)
    context = markup.SIGNS if bracketed else EVERY_TEXT
    return NormalizerStep(name, words.without_tags(tags, replacement), context)


def _number_steps(choices: Choices, language: str) -> Iterator[NormalizerStep]:
    if choices.digits != "keep":
        yield NormalizerStep("digits", numbers.ascii_digits)
    if choices.digits == "spell":
        yield _number_step("number grouping", numbers.ungroup, language)
        yield _number_step("numbers spelled out", spell_out, language)


def _number_step(name: str, change: Callable[[str, str], str], language: str) -> NormalizerStep:
    return NormalizerStep(
        name, lambda text: change(text, language) if _DIGIT.search(text) else text, _ANY_NUMBER
    )


def _letter_steps(choices: Choices, language: str) -> Iterator[NormalizerStep]:
    if choices.look_alikes == "repair":  # before case, since B and В are alike but b and в are not
        repair = LookAlikes(language)
        yield NormalizerStep(
            "look-alike letters", _composing(choices, repair), reads_around=repair.triggers
        )
    if choices.case == "lower":
        yield NormalizerStep("case", _composing(choices, letters.lower_case(language)))
    if choices.case == "lower-ascii":
        yield NormalizerStep("case", letters.lower_ascii)
    if choices.encodings == "fold":
        folds = EncodingFolds(language)
        yield NormalizerStep("encodings", _composing(choices, folds), reads_around=folds.triggers)
    if choices.character_map:
        yield _character_map(choices, language)
    if choices.diacritics != "keep" and choices.marks:
        yield NormalizerStep(
            "diacritics", letters.without_marks("".join(map(marks_in, choices.marks)))
        )


def _character_map(choices: Choices, language: str) -> NormalizerStep:
    """Make the step for a character map.

    The map's entries are read as the text is by then, so a capital in one does no harm.
    """
    cased = _composing(choices, letters.lower_case(language) if choices.case == "lower" else str)
    folded = EncodingFolds(language) if choices.encodings == "fold" else str
    repaired = LookAlikes(language) if choices.look_alikes == "repair" else str
    settled = _composing(choices, lambda text: folded(cased(repaired(text))))
    # An entry that is already in that form wins over one that only becomes so.
    entries = sorted(choices.character_map.items(), key=lambda entry: settled(entry[0]) == entry[0])
    replacements = {settled(old): settled(new).replace("\n", " ") for old, new in entries}
    writes_only_letters = regex.fullmatch(r"[\p{L}\p{M}]*", "".join(replacements.values()))
    return NormalizerStep(
        "character map",
        _composing(choices, letters.mapped(replacements)),
        None if writes_only_letters else EVERY_TEXT,
        reads_words=any(len(old) > 1 for old in replacements),
    )


def _word_steps(choices: Choices, language: str) -> Iterator[NormalizerStep]:
    removes_punctuation = choices.punctuation == "remove"
    if removes_punctuation and choices.digits != "spell":
        # After the letter steps, which can change what a number stands next to.
        yield _number_step("number grouping", numbers.ungroup, language)
    if removes_punctuation and choices.number_marks:
        yield _number_step("marks in numbers", number_marks.settle_marks, language)
    if removes_punctuation or choices.apostrophes != "keep":
        context = f"[{words.APOSTROPHES}＇｀ߴߵ]" if choices.apostrophes == "elision" else None
        yield NormalizerStep("apostrophes", words.settle_apostrophes(choices.apostrophes), context)
    if removes_punctuation or choices.hyphens != "keep":
        yield NormalizerStep("hyphens", words.settle_hyphens(choices.hyphens))
    if removes_punctuation:
        change = words.without_punctuation(
            choices.hyphens == "keep", choices.encodings == "fold", choices.number_marks
        )
        yield NormalizerStep("punctuation", change)
    if choices.word_unit == "mixed" and choices.dictionary_words:
        change = words.split_into_dictionary_words
        yield NormalizerStep("scripts without spaces", change, f"[{IN_DICTIONARY}]")
    elif choices.word_unit == "mixed":
        yield NormalizerStep("scripts without spaces", words.split_unspaced)
    if choices.typography == "remove":
        yield NormalizerStep("lone joiners", letters.drop_lone_joiners)


def _whisper_english(text: str) -> str:
    try:
        return "\n".join(map(whisper_normalizer(), text.split("\n")))
    except AssertionError:  # how the package meets a number of thousands of digits
        raise ScorecardError(
            "Whisper's English normalizer cannot read a number in this text.",
            "Use another normalizer, such as standard.",
        ) from None


@cache
def whisper_normalizer() -> TextChange:
    """Load Whisper's English normalizer, or say how to install it."""
    try:
        from whisper_normalizer.english import EnglishTextNormalizer  # type: ignore[import-untyped]
    except ImportError:
        raise ScorecardError(
            "The whisper-english normalizer needs a package that is not installed.",
            'Install it with: pip install "PATH/TO/THE/CLONE[whisper]"',
        ) from None
    normalizer: TextChange = EnglishTextNormalizer()
    return normalizer
