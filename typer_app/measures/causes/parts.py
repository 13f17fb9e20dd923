"""Split one stretch of errors into parts that each have one cause."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from typer_app.measures.causes.fillers import fillers
from typer_app.measures.causes.names import Cause
from typer_app.measures.causes.pairing import Pair, Words, is_near, pair_stretch
from typer_app.text.scripts import _script_of

_ONE_WRITING = {"Hira": "Hani", "Kana": "Hani"}
_SCRIPT_BITS: dict[str, int] = {}
_MAY_BE_FORM = regex.compile(r"[\p{N}\p{S}%\p{Han}ё]")


class Part(NamedTuple):
    cause: Cause
    steps: int
    said: Words
    written: Words


@lru_cache(maxsize=1 << 16)
def parts_of(said: Words, written: Words, language: str) -> list[Part]:
    """The parts in order. Together they take as many steps as the longer side has words."""
    parts = _misheard(said, written, language)
    return [_joined(list(alike)) for _, alike in groupby(parts, lambda part: part.cause)]


@lru_cache(maxsize=1 << 16)
def kind_of_character(character: str) -> int:
    """A bit for its script, 1 if it may belong to a number or a variant, 0 if it tells nothing."""
    if _MAY_BE_FORM.match(character):
        return 1
    script = writing_system(character)
    return _SCRIPT_BITS.setdefault(script, 2 << len(_SCRIPT_BITS)) if script else 0


@lru_cache(maxsize=1 << 16)
def writing_system(character: str) -> str | None:
    """A letter's script, with Japanese as one."""
    script = _script_of(character) if character.isalpha() else None
    return _ONE_WRITING.get(script or "", script)


def _misheard(said: Words, written: Words, language: str) -> list[Part]:
    if _in_other_scripts(said, written):
        return [Part(Cause.wrong_script, max(len(said), len(written)), said, written)]
    return [
        Part(_cause_of(pair, language), len(pair.ops), pair.said, pair.written)
        for pair in pair_stretch(said, written)
    ]


def _cause_of(pair: Pair, language: str) -> Cause:
    said, written = "".join(pair.said), "".join(pair.written)
    if fillers(language).issuperset(pair.said + pair.written):
        return Cause.filler
    if _in_other_scripts(pair.said, pair.written):
        return Cause.wrong_script
    # A number that is one digit off is another number, not a near miss.
    if said.isalpha() or not any(map(str.isdigit, said + written)):
        if said == written:
            return Cause.word_boundary if pair.said != pair.written else Cause.other
        if is_near(Levenshtein.distance(said, written), max(len(said), len(written))):
            return Cause.near_miss
    return Cause.other


def _in_other_scripts(said: Words, written: Words) -> bool:
    ours, theirs = (set(map(writing_system, "".join(side))) - {None} for side in (said, written))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _joined(parts: list[Part]) -> Part:
    causes, steps, said, written = zip(*parts, strict=True)
    return Part(causes[0], sum(steps), _flat(said), _flat(written))


def _flat(phrases: tuple[Words, ...]) -> Words:
    return tuple(word for words in phrases for word in words)
