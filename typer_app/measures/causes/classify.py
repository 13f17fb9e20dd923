"""Split one stretch of errors into parts that each have one cause."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from typer_app.alignment import Alignment
from typer_app.measures.causes.fillers import fillers
from typer_app.measures.causes.kinds import OF_FORM, Cause
from typer_app.measures.causes.word_pairs import is_near, pair_stretch
from typer_app.text.leniency import Forgiven
from typer_app.text.scripts import script_of

Words = tuple[str, ...]

_ONE_WRITING = {"Hira": "Hani", "Kana": "Hani"}
_DIGIT = re.compile(r"\d")


class CausedErrors(NamedTuple):
    """Consecutive errors with one cause, and their words on each side."""

    cause: Cause
    steps: int
    ref: Words
    hyp: Words


def split_by_cause(
    ref: Words, hyp: Words, forgiven: Sequence[Forgiven], language: str
) -> list[CausedErrors]:
    """Split a stretch into parts that together take as many steps as its longer side has words.

    `forgiven` counts from the start of the stretch, and may reach beyond it.
    """
    parts: list[CausedErrors] = []
    ref_done = hyp_done = 0
    for match in forgiven:
        ref_start, ref_end = _clipped(match.ref_start, match.ref_end, ref_done, len(ref))
        hyp_start, hyp_end = _clipped(match.hyp_start, match.hyp_end, hyp_done, len(hyp))
        if steps := max(ref_end - ref_start, hyp_end - hyp_start):
            parts += _unforgiven(ref[ref_done:ref_start], hyp[hyp_done:hyp_start], language)
            words = ref[ref_start:ref_end], hyp[hyp_start:hyp_end]
            parts.append(CausedErrors(Cause[match.kind], steps, *words))
            ref_done, hyp_done = ref_end, hyp_end
    parts += _unforgiven(ref[ref_done:], hyp[hyp_done:], language)
    # A split word beside a fused one takes fewer steps than the two would apart.
    excess = sum(part.steps for part in parts) - max(len(ref), len(hyp))
    for at, part in enumerate(parts):
        if excess and part.cause in OF_FORM:
            parts[at] = part._replace(steps=max(part.steps - excess, 1))
            excess -= part.steps - parts[at].steps
    if excess:
        parts = [*_unforgiven(ref, hyp, language)]
    return [_joined(list(alike)) for _, alike in groupby(parts, lambda part: part.cause)]


@lru_cache(maxsize=1 << 16)
def writing_system(character: str) -> str | None:
    """Name a letter's script, with those of Japanese as one."""
    script = script_of(character) if character.isalpha() else None
    return _ONE_WRITING.get(script or "", script)


@lru_cache(maxsize=1 << 14)
def _unforgiven(ref: Words, hyp: Words, language: str) -> list[CausedErrors]:
    """Find the causes of errors that are more than a matter of writing, pair by pair."""
    if _in_other_scripts(ref, hyp):
        return [CausedErrors(Cause.wrong_script, max(len(ref), len(hyp)), ref, hyp)]
    return [
        CausedErrors(_cause_of(pair, language), len(pair.ops), tuple(pair.ref), tuple(pair.hyp))
        for pair in (pair_stretch(ref, hyp) if ref or hyp else ())
    ]


def _cause_of(pair: Alignment, language: str) -> Cause:
    if fillers(language).issuperset((*pair.ref, *pair.hyp)):
        return Cause.filler
    if not (pair.ref and pair.hyp) or pair.ref == pair.hyp:
        return Cause.other
    if _in_other_scripts(pair.ref, pair.hyp):
        return Cause.wrong_script
    ref, hyp = "".join(pair.ref), "".join(pair.hyp)
    is_alike = is_near(Levenshtein.distance(ref, hyp), max(len(ref), len(hyp)))
    # A number that is one digit off is another number, not a near miss.
    return Cause.near_miss if is_alike and not _DIGIT.search(ref + hyp) else Cause.other


def _in_other_scripts(ref: Sequence[str], hyp: Sequence[str]) -> bool:
    """Tell whether both sides have letters, and share no script."""
    in_ref, in_hyp = (set(map(writing_system, "".join(side))) - {None} for side in (ref, hyp))
    return bool(in_ref and in_hyp) and in_ref.isdisjoint(in_hyp)


def _clipped(start: int, end: int, low: int, high: int) -> tuple[int, int]:
    return min(max(start, low), high), min(max(end, low), high)


def _joined(parts: list[CausedErrors]) -> CausedErrors:
    if len(parts) == 1:
        return parts[0]
    causes, steps, ref, hyp = zip(*parts, strict=True)
    return CausedErrors(causes[0], sum(steps), _flat(ref), _flat(hyp))


def _flat(phrases: tuple[Words, ...]) -> Words:
    return tuple(word for words in phrases for word in words)
