"""Which script a language's text is written in, and what follows for its scores."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal

import polars as pl
import regex
from babel.core import get_global

from typer_app.text.rules import Rules
from typer_app.text.words import INAUDIBLE
from typer_app.unspaced import DICTIONARY_SCRIPTS, UNSPACED_SCRIPTS

UNKNOWN = "Zzzz"
RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}
_OTHERS = (
    "Latn Cyrl Grek Armn Geor Ethi Tfng Vaii Bamu Hang Mong Cans Cher Deva Beng Guru Gujr Orya "
    "Taml Telu Knda Mlym Sinh Olck Mtei"
)
_SCRIPTS = [*_OTHERS.split(), *RIGHT_TO_LEFT, *UNSPACED_SCRIPTS]
_SCRIPT = regex.compile("|".join(rf"(?P<{script}>\p{{Script={script}}})" for script in _SCRIPTS))
_KANA = {"Hira", "Kana"}
_SAMPLE_ROWS = 500
_SAMPLE_CHARACTERS = 2000
_MIXED_FROM = 0.02  # a Chinese name quoted in English text does not change the row's unit
_MIXED_UNITS = (r"\p{Latin}\S*", r"\p{Han}")
_SWITCHING_FROM = 0.05  # of the tokens; names quoted in Chinese text come to 1 or 2 in 100


@dataclass(frozen=True)
class Writing:
    """How a language's references are written, and the unit and metric that suit them."""

    script: str  # ISO 15924
    word_unit: Literal["word", "mixed"]
    primary_metric: Literal["wer", "cer"]


def writing_of(references: pl.Series, language: str, rules: Rules) -> Writing:
    """Judge the writing from normalized references, or from the tag if they hold no letters."""
    texts = sample(references).str.replace_all(INAUDIBLE, "", literal=True)
    letters = letters_by_script(texts) or Counter([_usual_script(language)])
    script = letters.most_common(1)[0][0]
    choices, unspaced = rules.choices, {*UNSPACED_SCRIPTS, "Jpan"}
    by_character = unspaced - set(DICTIONARY_SCRIPTS) if choices.dictionary_words else unspaced
    share = sum(letters[name] for name in by_character) / letters.total()
    is_mixed = choices.word_unit == "mixed" and share >= _MIXED_FROM
    has_mixed_rate = (
        is_mixed and choices.mixed_error_rate and _mixes_chinese(texts, language, letters)
    )
    return Writing(
        script=script,
        word_unit="mixed" if is_mixed else "word",
        primary_metric="cer" if script in {*unspaced, "Nkoo"} and not has_mixed_rate else "wer",
    )


def _mixes_chinese(texts: pl.Series, language: str, letters: Counter[str]) -> bool:
    """Tell whether Chinese alternates with a language in Latin letters, by tag or words."""
    if not (letters["Hani"] and letters["Latn"]):
        return False
    latin, chinese = (int(texts.str.count_matches(unit).sum()) for unit in _MIXED_UNITS)
    return "+" in language or latin >= _SWITCHING_FROM * (latin + chinese)


def sample(texts: pl.Series) -> pl.Series:
    """Take evenly spread texts, enough to tell how all are written."""
    return texts.gather_every(len(texts) // _SAMPLE_ROWS + 1).str.head(_SAMPLE_CHARACTERS)


def letters_by_script(texts: pl.Series) -> Counter[str]:
    """Count the letters of each script.

    A Chinese character or kana weighs three letters, being a syllable.
    """
    letters: Counter[str] = Counter()
    for character, count in Counter(texts.str.join("").item()).items():
        if character.isalpha() and (script := script_of(character)):
            letters[script] += count * (3 if script in {"Hani", *_KANA} else 1)
    if kana := sum(letters.pop(script, 0) for script in _KANA):
        letters["Jpan" if kana * 10 > letters["Hani"] else "Hani"] = kana + letters.pop("Hani", 0)
    return +letters


def main_script(texts: pl.Series) -> str | None:
    """Find the script that most of the texts' letters are in, if they have any."""
    letters = letters_by_script(sample(texts.filter(texts != "")))
    return letters.most_common(1)[0][0] if letters else None


def are_in_two_scripts(texts: pl.Series, others: pl.Series) -> bool:
    """Tell whether two columns of text are mainly in different scripts."""
    return len({main_script(texts), main_script(others)} - {None}) == 2


def is_mostly_in(texts: pl.Expr, script: str) -> pl.Expr:
    """Tell for each text whether over half of its letters are of this script."""
    of_script = texts.str.count_matches(rf"[{letter_of(script)}&&\p{{L}}]")
    return 2 * of_script > texts.str.count_matches(r"\p{L}")


def letter_of(script: str) -> str:
    """Make a pattern for one letter of this script. Chinese and Japanese share theirs."""
    scripts = ["Hani", *_KANA] if script in {"Hani", "Jpan"} else [script]
    return "[" + "".join(rf"\p{{Script={name}}}" for name in scripts) + "]"


@cache
def script_of(letter: str) -> str | None:
    """Give the ISO 15924 code of a letter's script, if it is one that is known here."""
    match = _SCRIPT.match(letter)
    return match.lastgroup if match else None


def _usual_script(language: str) -> str:
    base, *subtags = language.split("+")[0].split("-")
    likely = get_global("likely_subtags").get(base, "").split("_") if base != "und" else []
    script = next((tag for tag in subtags + likely if len(tag) == 4), UNKNOWN)
    return {"Hans": "Hani", "Hant": "Hani", "Kore": "Hang"}.get(script, script)
