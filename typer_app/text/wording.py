"""The sentences that state a language's choices, one function for each of the seven topics."""

from collections.abc import Iterator, Sequence

from typer_app.text.settings import Choices

_MAX_LISTED = 6


def _listed(items: Sequence[str]) -> str:
    more = len(items) - _MAX_LISTED
    return ", ".join(items[:_MAX_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def unicode_form(choices: Choices) -> Iterator[str]:
    if choices.external != "none":
        yield (
            "Whisper's English normalizer runs first: it lower-cases, drops punctuation, accents, "
            "fillers and bracketed words, and rewrites numbers, contractions and spellings. "
            "All else is done after it."
        )
    if choices.unicode_form == "keep":
        yield "No Unicode form is applied, so two encodings of one letter differ."
    else:
        yield f"Text is put in {choices.unicode_form}, so two encodings of one letter are equal."
    if choices.typography == "remove":
        yield "Ligatures and full-width forms become plain letters, and invisible controls go."
    if choices.encodings == "fold":
        yield (
            "Other encodings of the same text are made equal too, such as the two ways to type "
            "Thai am, Romanian letters with a comma or a cedilla, and Vietnamese tones on "
            "either vowel."
        )
    if choices.forgive_chinese_script:
        yield "Traditional and Simplified Chinese are accepted for each other."
    yield {
        "keep": "Capitals differ from small letters.",
        "lower": "Capitals become small letters, by the rules of each language.",
        "lower-ascii": "Only the capitals A to Z become small letters.",
    }[choices.case]


def unit(choices: Choices) -> Iterator[str]:
    unit = {"code-point": "Unicode code points", "grapheme": "letters together with their marks"}
    yield f"WER counts words, and CER counts {unit[choices.character_unit]}."
    if choices.mixed_error_rate and choices.word_unit == "mixed":
        yield (
            "Chinese mixed with another language gets the mixed error rate, which counts Chinese "
            "characters and the other language's words."
        )
    if choices.character_classes:
        yield f"Each of these counts as one character: {_listed(choices.character_classes)}."
    if choices.phoneme_map:
        yield f"Phonemes come from a declared map of {len(choices.phoneme_map):,} spellings."
    else:
        yield "No phoneme map is declared: CER is a stand-in, not a phoneme error rate."


def diacritics(choices: Choices) -> Iterator[str]:
    yield {
        "keep": "They are kept, so a wrong or missing mark is an error.",
        "collapse": "The declared marks are removed from both sides and never count as errors.",
        "separate": "Rates are on base letters. Tones are scored apart, where the letter is right.",
    }[choices.diacritics]
    if choices.forgive_yo:
        yield "In Russian, ё and е are accepted for each other."


def punctuation(choices: Choices) -> Iterator[str]:
    yield {
        "keep": "Punctuation is kept, as part of the word that it touches.",
        "remove": "Punctuation is removed, and separates the words on either side of it.",
    }[choices.punctuation]
    yield {
        "keep": "An apostrophe inside a word stays.",
        "elision": "An apostrophe inside a word stays, and an elided word joins the next.",
        "split": "An apostrophe separates words.",
        "remove": "Apostrophes are deleted.",
    }[choices.apostrophes]
    yield {
        "keep": "A hyphen inside a word stays.",
        "split": "A hyphen separates words.",
        "remove": "Hyphenated words are closed up.",
    }[choices.hyphens]


def whitespace(choices: Choices) -> Iterator[str]:
    yield "Any run of white space ends a word."
    is_mixed = choices.word_unit == "mixed"
    if is_mixed and choices.dictionary_words:
        yield (
            "Thai, Lao, Khmer and Burmese are cut into words with a dictionary. In other scripts "
            "written without spaces, each character counts as a word."
        )
    elif is_mixed:
        yield "In scripts written without spaces, each character counts as a word."
    if choices.count_spaces:
        yield f"CER counts one space between words{', except in those scripts' * is_mixed}."
    else:
        yield "CER counts no spaces."
    if choices.forgive_word_boundaries:
        yield "Words that are only split or fused are not errors. Digits are never fused."


def digits(choices: Choices) -> Iterator[str]:
    but = "" if choices.forgive_numbers else ", but 12 and twelve differ"
    yield {
        "keep": "Digits stay in their script and are not spelled out.",
        "ascii": f"Digits of any script become 0 to 9{but}.",
        "spell": "Numbers are spelled out in the words of their language.",
    }[choices.digits]
    if choices.punctuation == "remove":
        yield "A number keeps its sign, decimal mark, percent and currency, and loses its grouping."
    if choices.forgive_numbers:
        yield (
            "Where a language's number words are known, numbers are compared by value: 12% is "
            "twelve percent. A different value or unit is an error. The reference's form "
            "is counted."
        )
        if choices.number_words:
            yield f"Words are declared for these: {_listed(list(choices.number_words))}."


def variants(choices: Choices) -> Iterator[str]:
    if choices.variants:
        groups = ["either " + " or ".join(group) for group in choices.variants]
        yield f"Accepted spellings: {_listed(groups)}."
    else:
        yield "No list of accepted spellings is declared."
    if choices.character_map:
        # Between two Arabic letters, an arrow or a bare comma would be read from right to left.
        pairs = [f"from {old} to {new or 'nothing'}" for old, new in choices.character_map.items()]
        yield f"Characters are replaced on both sides: {_listed(pairs)}."
    if choices.remove_patterns:
        yield f"Each line loses what these patterns match: {_listed(choices.remove_patterns)}."
    if choices.model_tokens == "remove":
        yield "A model's own tokens, such as <|en|>, are removed."
    if tags := choices.extra_tags + choices.tags:
        yield f"Tags are removed: {_listed(tags)}."
    if choices.inaudible_tags and choices.inaudible_limit:
        yield (
            "What the system wrote opposite an inaudible passage is not an error, up to as many "
            "words as could have been spoken in it."
        )
    elif choices.inaudible_tags:
        yield "What the system wrote opposite an inaudible passage is not an error."
    yield (
        f"Fillers are removed: {_listed(choices.fillers)}." if choices.fillers else "Fillers count."
    )
    yield {
        "keep": "Repeated words count.",
        "collapse": "A word repeated at once counts once.",
    }[choices.repetitions]
