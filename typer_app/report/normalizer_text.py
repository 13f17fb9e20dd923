"""A normalizer in plain words: the answers to seven questions."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.labels import language_label
from typer_app.text.describe import Statement, TopicDescription, describe
from typer_app.text.normalizer import Normalizer
from typer_app.wording import with_commas

_MOST_LISTED = 6
# Each topic's name and question.
_TOPICS = {
    "unicode_form": (message("Unicode form"), message("When are two letters the same letter?")),
    "unit": (message("Scoring unit"), message("What is counted?")),
    "diacritics": (message("Tones and diacritics"), message("Do tones and diacritics count?")),
    "punctuation": (message("Punctuation"), message("Does punctuation count?")),
    "whitespace": (message("Whitespace"), message("Where does a word end?")),
    "digits": (message("Digits and symbols"), message("How are numbers compared?")),
    "variants": (message("Accepted variants"), message("Which other differences are forgiven?")),
}
_FIXED_SENTENCES = {
    "whisper_first": message(
        "Whisper's English normalizer runs first: it lower-cases, drops punctuation, accents, "
        "fillers and bracketed words, and rewrites numbers, contractions and spellings. "
        "All else is done after it."
    ),
    "unicode_form.keep": message(
        "No Unicode form is applied, so two encodings of one letter differ."
    ),
    "typography.remove": message(
        "Ligatures and full-width forms become plain letters, and invisible controls go."
    ),
    "encodings.fold": message(
        "Other encodings of the same text are made equal too, such as the two ways to type "
        "Thai am, Romanian letters with a comma or a cedilla, and Vietnamese tones on "
        "either vowel."
    ),
    "forgive_chinese_script": message(
        "Traditional and Simplified Chinese are accepted for each other."
    ),
    "case.keep": message("Capitals differ from small letters."),
    "case.lower": message("Capitals become small letters, by the rules of each language."),
    "case.lower-ascii": message("Only the capitals A to Z become small letters."),
    "character_unit.code-point": message("WER counts words, and CER counts Unicode code points."),
    "character_unit.grapheme": message(
        "WER counts words, and CER counts letters together with their marks."
    ),
    "mixed_error_rate": message(
        "Chinese mixed with another language gets the mixed error rate, which counts Chinese "
        "characters and the other language's words."
    ),
    "manding_sounds": message(
        "Phonemes come from the built-in map of Latin letters and N'Ko, which no speaker has "
        "reviewed. A word is right in either script, in the older spelling, and contracted."
    ),
    "phoneme_map.none": message(
        "No phoneme map is declared: CER is a stand-in, not a phoneme error rate."
    ),
    "diacritics.keep": message("They are kept, so a wrong or missing mark is an error."),
    "diacritics.collapse": message(
        "The declared marks are removed from both sides and never count as errors."
    ),
    "diacritics.separate": message(
        "Rates are on base letters. Tones are scored apart, where the letter is right."
    ),
    "forgive_yo": message("In Russian, ё and е are accepted for each other."),
    "punctuation.keep": message("Punctuation is kept, as part of the word that it touches."),
    "punctuation.remove": message(
        "Punctuation is removed, and separates the words on either side of it."
    ),
    "apostrophes.keep": message("An apostrophe inside a word stays."),
    "apostrophes.elision": message(
        "An apostrophe inside a word stays, and an elided word joins the next."
    ),
    "apostrophes.split": message("An apostrophe separates words."),
    "apostrophes.remove": message("Apostrophes are deleted."),
    "hyphens.keep": message("A hyphen inside a word stays."),
    "hyphens.split": message("A hyphen separates words."),
    "hyphens.remove": message("Hyphenated words are closed up."),
    "white_space": message("Any run of white space ends a word."),
    "words.dictionary": message(
        "Thai, Lao, Khmer and Burmese are cut into words with a dictionary. In other scripts "
        "written without spaces, each character counts as a word."
    ),
    "words.characters": message(
        "In scripts written without spaces, each character counts as a word."
    ),
    "spaces.counted": message("CER counts one space between words."),
    "spaces.counted_where_written": message(
        "CER counts one space between words, except in those scripts."
    ),
    "spaces.not_counted": message("CER counts no spaces."),
    "forgive_word_boundaries": message(
        "Words that are only split or fused are not errors. Digits are never fused."
    ),
    "digits.keep": message("Digits stay in their script and are not spelled out."),
    "digits.ascii": message("Digits of any script become 0 to 9."),
    "digits.ascii_but_not_words": message(
        "Digits of any script become 0 to 9, but 12 and twelve differ."
    ),
    "digits.spell": message("Numbers are spelled out in the words of their language."),
    "number_signs": message(
        "A number keeps its sign, decimal mark, percent and currency, and loses its grouping."
    ),
    "forgive_numbers": message(
        "Where a language's number words are known, numbers are compared by value: 12% is "
        "twelve percent. A different value or unit is an error. The reference's form is counted."
    ),
    "variants.none": message("No list of accepted spellings is declared."),
    "variants.withheld": message("Accepted spellings are declared. This site does not quote them."),
    "look_alikes.repair": message("A letter from another keyboard is read as the one it imitates."),
    "number_marks": message("Fractions, ranges, times and signs such as < stay in their number."),
    "markup.remove": message("Markup, time stamps and transcribers' marks are removed."),
    "speaker_labels.remove": message("Speaker labels that recur are removed."),
    "model_tokens.remove": message("A model's own tokens, such as <|en|>, are removed."),
    "inaudible": message("What the system wrote opposite an inaudible passage is not an error."),
    "inaudible.limited": message(
        "What the system wrote opposite an inaudible passage is not an error, up to as many "
        "words as could have been spoken in it."
    ),
    "optional_marks": message("Marks that writers may leave out are forgiven. Any other counts."),
    "forgive_spacing": message(
        "A space is forgiven where the language leaves it free, or a hyphen shows one word."
    ),
    "spellings": message("Listed spellings of one word are accepted for each other."),
    "same_letters": message("Letters that writers use for one another are accepted."),
    "latin_spellings": message("A word is accepted in Latin or Arabic letters, by its sounds."),
    "hesitations": message("A listed hesitation that is left out or added is not an error."),
    "fillers.none": message("Fillers count."),
    "repetitions.keep": message("Repeated words count."),
    "repetitions.collapse": message("A word repeated at once counts once."),
}


@dataclass(frozen=True)
class NormalizerAnswer:
    """One of the seven questions with its answer, and a text before and after as an example."""

    topic: Text
    question: Text
    answer: Text
    before: str | None
    after: str | None


def seven_answers(
    normalizer: Normalizer,
    languages: Sequence[str],
    samples: Sequence[tuple[str, str]],
    *,
    withholds_spellings: bool = False,
) -> list[NormalizerAnswer]:
    """Say what the normalizer does to these languages, shown on (language, raw text) samples.

    Accepted spellings can be people's names, so a site that quotes nothing withholds them.
    """
    answers = []
    for description in describe(normalizer, languages, samples):
        if withholds_spellings and description.topic == "variants":
            answer = _FIXED_SENTENCES["variants.withheld"]
        else:
            answer = _answer(description)
        before, after = description.example or (None, None)
        answers.append(NormalizerAnswer(*_TOPICS[description.topic], answer, before, after))
    return answers


def _answer(description: TopicDescription) -> Text:
    """Say what holds for every language, and then what holds for only some."""
    exceptions = [
        message(
            "{languages}: {sentences}",
            languages=with_commas([language_label(tag) for tag in tags]),
            sentences=sentences(*map(_sentence, statements)),
        )
        for statements, tags in description.exceptions.items()
    ]
    return sentences(*map(_sentence, description.shared), *exceptions)


def _sentence(statement: Statement) -> Text:
    items = statement.items
    match statement.code:
        case "unicode_form":
            return message(
                "Text is put in {form}, so two encodings of one letter are equal.", form=items[0]
            )
        case "character_classes":
            return message("Each of these counts as one character: {items}.", items=_some(items))
        case "phoneme_map":
            return plural(
                "Phonemes come from a declared map of {count} spelling.",
                "Phonemes come from a declared map of {count} spellings.",
                items[0],
            )
        case "number_words":
            return message("Words are declared for these: {items}.", items=_some(items))
        case "variants":
            return message("Accepted spellings: {items}.", items=_some([*map(_either, items)]))
        case "character_map":
            replacements = _some([_replacement(old, new) for old, new in items])
            return message("Characters are replaced on both sides: {items}.", items=replacements)
        case "remove_patterns":
            return message(
                "Each line loses what these patterns match: {items}.", items=_some(items)
            )
        case "tags":
            return message("Tags are removed: {items}.", items=_some(items))
        case "fillers":
            return message("Fillers are removed: {items}.", items=_some(items))
    return _FIXED_SENTENCES[statement.code]


def _either(spellings: Sequence[str]) -> Text:
    alternatives = sentences(*spellings, separator=message(" or "))
    return message("either {alternatives}", alternatives=alternatives)


def _replacement(old: str, new: str) -> Text:
    # Between two Arabic letters, an arrow or a bare comma would be read from right to left.
    if new:
        return message("from {old} to {new}", old=old, new=new)
    return message("from {old} to nothing", old=old)


def _some(items: Sequence[str]) -> Text:
    """List the first few items, and count the rest."""
    first = with_commas(items[:_MOST_LISTED])
    if (more := len(items) - _MOST_LISTED) <= 0:
        return first
    return plural("{items} and {count} more", "{items} and {count} more", more, items=first)
