"""Every decision that a normalizer makes, as it is written in scorecard.toml."""

import unicodedata
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    model_validator,
)

from typer_app.languages import canonical_language
from typer_app.text.numerals import Numerals
from typer_app.text.patterns import Pattern
from typer_app.text.sound_rules import LatinSpelling

FORGIVING = ("forgive_numbers", "forgive_word_boundaries", "forgive_chinese_script", "forgive_yo")
# The lists to which a normalizer adds, where any other list replaces the one that it extends.
ADDED_TO = {
    "extra_tags",
    "free_prefixes",
    "free_suffixes",
    "hesitations",
    "not_hesitations",
    "optional_marks",
    "remove_patterns",
    "spellings",
    "variants",
}

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_CODE_POINTS = regex.compile(r"U\+([0-9A-F]{4,5})(?:-U\+([0-9A-F]{4,5}))?", regex.IGNORECASE)


def marks_in(entry: str) -> str:
    """Give the combining marks that an entry names: U+0301, U+07EB-U+07F1, or a letter like à."""
    if named := _CODE_POINTS.fullmatch(entry):
        first, last = int(named[1], 16), int(named[2] or named[1], 16)
        entry = "".join(map(chr, range(first, last + 1)))
    else:
        entry = unicodedata.normalize("NFD", entry)
    return "".join(regex.findall(r"\p{M}", entry))


def _names_marks(entry: str) -> str:
    if not marks_in(entry):
        raise ValueError(f'"{entry}" holds no combining mark; write one as "U+0301" or "á"')
    return entry


def _phrase(text: str) -> str:
    if not text.strip():
        raise ValueError("an entry is empty")
    return " ".join(text.split())


def letters(text: str) -> str:
    """Check that an entry of a map or a character class is some letters of one word."""
    if text.split() != [text]:
        raise ValueError(f'"{text}" must be one or more characters without a space')
    return text


def _spellings(group: list[str]) -> list[str]:
    if len(group) < 2:
        raise ValueError('each group needs two spellings or more, as in [["ok", "okay"]]')
    return group


def _spellings_or_stems(group: list[str]) -> list[str]:
    if "*" in "".join(group):
        shapes = {_LETTERS.sub("a", entry) for entry in group}
        if shapes not in ({"a*"}, {"*a"}, {"*a*"}):
            raise ValueError(
                'each entry of a group needs its * at the same end, as in ["colour*", "color*"]'
            )
    return _spellings(group)


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def number_or_sign(text: str) -> str:
    """Check that a listed number word stands for a whole number or a sign."""
    if not regex.fullmatch(r"0|[1-9][0-9]{0,14}|%|\p{Sc}", text):
        raise ValueError(f'"{text}" must be a whole number in digits, "%" or a currency sign')
    return text


PhraseSetting = Annotated[str, AfterValidator(_phrase)]
Phrases = Annotated[list[PhraseSetting], BeforeValidator(_one_or_more)]
FileName = Annotated[str, Field(pattern=r"^[^\x00]+$")]
Letters = Annotated[str, AfterValidator(letters)]


class Choices(BaseModel):
    """The decisions for one language. The defaults change nothing: they are the preset `none`."""

    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())

    remove_patterns: list[Pattern] = []
    external: Literal["none", "whisper-english"] = "none"
    unicode_form: Literal["keep", "NFC", "NFD", "NFKC", "NFKD"] = "keep"
    typography: Literal["keep", "remove"] = "keep"
    model_tokens: Literal["keep", "remove"] = "keep"
    markup: Literal["keep", "remove"] = "keep"
    speaker_labels: Literal["keep", "remove"] = "keep"
    damaged_text: Literal["score", "refuse"] = "score"
    tags: list[PhraseSetting] = []
    extra_tags: list[PhraseSetting] = []
    inaudible_tags: list[PhraseSetting] = []
    inaudible_limit: StrictBool = False
    digits: Literal["keep", "ascii", "spell"] = "keep"
    number_marks: StrictBool = False
    case: Literal["keep", "lower", "lower-ascii"] = "keep"
    encodings: Literal["keep", "fold"] = "keep"
    look_alikes: Literal["keep", "repair"] = "keep"
    diacritics: Literal["keep", "collapse", "separate"] = "keep"
    marks: list[Annotated[str, AfterValidator(_names_marks)]] = [
        "U+0300-U+036F",  # accents and tones of Latin, Greek and Cyrillic
        "U+1DC4-U+1DC9",  # contour tones
        "U+0591-U+05C7",  # Hebrew points
        "U+064B-U+0652",  # Arabic short vowels
        "U+0670",
        "U+07EB-U+07F1",  # N'Ko tones
    ]
    character_map: dict[Letters, str] = {}
    punctuation: Literal["keep", "remove"] = "keep"
    apostrophes: Literal["keep", "elision", "split", "remove"] = "keep"
    hyphens: Literal["keep", "split", "remove"] = "keep"
    word_unit: Literal["word", "mixed"] = "word"
    dictionary_words: StrictBool = False
    mixed_error_rate: StrictBool = False
    fillers: list[PhraseSetting] = []
    repetitions: Literal["keep", "collapse"] = "keep"
    variants: list[Annotated[list[PhraseSetting], AfterValidator(_spellings)]] = []
    forgive_numbers: StrictBool = False
    number_words: dict[Annotated[str, AfterValidator(number_or_sign)], Phrases] = {}
    extended_numbers: StrictBool = False
    numerals: Numerals = Numerals()
    number_joiners: list[PhraseSetting] = []
    forgive_word_boundaries: StrictBool = False
    forgive_chinese_script: StrictBool = False
    forgive_yo: StrictBool = False
    same_letters: dict[Letters, Annotated[str, Field(pattern=r"^\S*$")]] = {}
    optional_marks: list[Annotated[str, AfterValidator(_names_marks)]] = []
    spellings: list[Annotated[list[PhraseSetting], AfterValidator(_spellings_or_stems)]] = []
    forgive_spacing: StrictBool = False
    free_prefixes: list[Letters] = []
    free_suffixes: list[Letters] = []
    hesitations: list[PhraseSetting] = []
    not_hesitations: list[PhraseSetting] = []
    recognized_by: list[PhraseSetting] = []
    own_script: StrictBool = False
    latin_spellings: dict[str, LatinSpelling] = {}
    joined_prefixes: list[Letters] = []
    manding_sounds: dict[Letters, str] = {}
    contractions: dict[Letters, list[Letters]] = {}
    element_amounts: StrictBool = False
    character_unit: Literal["code-point", "grapheme"] = "code-point"
    character_classes: list[Letters] = []
    count_spaces: StrictBool = True
    phoneme_map: dict[Letters, str] = {}


class Layer(Choices):
    """Some decisions, laid over those of the normalizer that it extends."""

    extends: str | None = None
    character_map_file: FileName | None = None
    variants_file: FileName | None = None
    phoneme_map_file: FileName | None = None


def _name_means_extends(value: Any) -> Any:
    return {"extends": value} if isinstance(value, str) else value


class NormalizerSettings(Layer):
    """A normalizer as it is declared: a layer, and further ones for single languages."""

    languages: dict[str, Annotated[Layer, BeforeValidator(_name_means_extends)]] = Field(
        default_factory=dict
    )
    languages_folder: FileName | None = None

    @model_validator(mode="after")
    def has_each_language_once(self) -> Self:
        labels: dict[str, str] = {}
        for label in self.languages:
            if (first := labels.setdefault(canonical_language(label), label)) != label:
                raise ValueError(f'"{first}" and "{label}" are one language; keep one of them')
        return self
