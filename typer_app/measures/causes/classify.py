"""Split one stretch of errors into parts that each have one cause."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from typer_app.measures.causes.fillers import fillers
from typer_app.measures.causes.kinds import OF_FORM, Cause
from typer_app.measures.causes.word_pairs import WordPair, Words, is_near, pair_stretch
from typer_app.text.leniency import Forgiven
from typer_app.text.scripts import script_of

_ONE_WRITING = {"Hira": "Hani", "Kana": "Hani"}
_DIGIT = re.compile(r"\d")


class CausedErrors(NamedTuple):
    cause: Cause
    steps: int
    said: Words
    written: Words


def parts_of(
    said: Words, written: Words, forgiven: Sequence[Forgiven], language: str
) -> list[CausedErrors]:
    """The parts in order. Together they take as many steps as the longer side has words.

    `forgiven` counts from the start of the stretch, and may reach beyond it.
    """
    parts: list[CausedErrors] = []
    i = j = 0
    for each in forgiven:
        a, b = (min(max(at, i), len(said)) for at in (each.said_start, each.said_end))
        c, d = (min(max(at, j), len(written)) for at in (each.written_start, each.written_end))
        if a < b or c < d:
            parts += _misheard(said[i:a], written[j:c], language)
            parts.append(CausedErrors(Cause[each.kind], max(b - a, d - c), said[a:b], written[c:d]))
            i, j = b, d
    parts += _misheard(said[i:], written[j:], language)
    # A split word beside a fused one takes fewer steps than the two would apart.
    excess = sum(part.steps for part in parts) - max(len(said), len(written))
    for at, part in enumerate(parts):
        if excess and part.cause in OF_FORM:
            parts[at] = part._replace(steps=max(part.steps - excess, 1))
            excess -= part.steps - parts[at].steps
    if excess:
        parts = [*_misheard(said, written, language)]
    return [_joined(list(alike)) for _, alike in groupby(parts, lambda part: part.cause)]


@lru_cache(maxsize=1 << 16)
def writing_system(character: str) -> str | None:
    """A letter's script, with Japanese as one."""
    script = script_of(character) if character.isalpha() else None
    return _ONE_WRITING.get(script or "", script)


@lru_cache(maxsize=1 << 14)
def _misheard(said: Words, written: Words, language: str) -> list[CausedErrors]:
    if _in_other_scripts(said, written):
        return [CausedErrors(Cause.wrong_script, max(len(said), len(written)), said, written)]
    return [
        CausedErrors(_cause_of(pair, language), len(pair.ops), pair.said, pair.written)
        for pair in (pair_stretch(said, written) if said or written else ())
    ]


def _cause_of(pair: WordPair, language: str) -> Cause:
    if fillers(language).issuperset(pair.said + pair.written):
        return Cause.filler
    if not (pair.said and pair.written) or pair.said == pair.written:
        return Cause.other
    if _in_other_scripts(pair.said, pair.written):
        return Cause.wrong_script
    said, written = "".join(pair.said), "".join(pair.written)
    is_alike = is_near(Levenshtein.distance(said, written), max(len(said), len(written)))
    # A number that is one digit off is another number, not a near miss.
    return Cause.near_miss if is_alike and not _DIGIT.search(said + written) else Cause.other


def _in_other_scripts(said: Words, written: Words) -> bool:
    ours, theirs = (set(map(writing_system, "".join(side))) - {None} for side in (said, written))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _joined(parts: list[CausedErrors]) -> CausedErrors:
    if len(parts) == 1:
        return parts[0]
    causes, steps, said, written = zip(*parts, strict=True)
    return CausedErrors(causes[0], sum(steps), _flat(said), _flat(written))


def _flat(phrases: tuple[Words, ...]) -> Words:
    return tuple(word for words in phrases for word in words)
