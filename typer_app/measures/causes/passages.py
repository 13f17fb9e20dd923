"""Find the long passages that a system added or dropped, and the loops among those added."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from typer_app.measures.causes.kinds import OF_FORM, Cause

FEWEST_WORDS = 5  # by which one side is longer
FEWEST_LETTERS = 20
LETTERS_ALONE = 60  # enough however few the words, as in text that was not cut into words
_WIDEST_GAP = 3  # correct steps inside a passage, which chance leaves there
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_DIGIT = regex.compile(r"\p{N}")


@dataclass(slots=True)
class Span:
    """Consecutive errors with one cause: a row of the table error_spans in the making."""

    step: int
    steps: int
    ref_start: int
    ref_count: int
    hyp_start: int
    hyp_count: int
    cause: int
    edits: int

    @property
    def surplus(self) -> int:
        """Count the words by which the hypothesis is longer."""
        return self.hyp_count - self.ref_count


def with_passages(spans: list[Span], ref: Sequence[str], hyp: Sequence[str]) -> list[Span]:
    """Give the spans of each passage in an utterance its cause, and join them."""
    for group in _groups(spans):
        first, last = group[0], group[-1]
        ref_words = ref[first.ref_start : last.ref_start + last.ref_count]
        start, end = first.hyp_start, last.hyp_start + last.hyp_count
        letters = sum(span.edits for span in group)
        if abs(end - start - len(ref_words)) < FEWEST_WORDS and letters * 2 < LETTERS_ALONE:
            continue
        cause = None
        if _is_loop(ref_words, hyp, start, end):
            cause = Cause.loop
        elif _is_passage(hyp[start:end], ref_words):
            cause = Cause.added_passage
        elif _is_passage(ref_words, hyp[start:end]):
            cause = Cause.dropped_passage
        for span in group:
            span.cause = cause or span.cause
    return _joined(spans)


def _groups(spans: list[Span]) -> Iterator[list[Span]]:
    """Group uneven spans that lean the same way and lie close, with whatever is between them."""
    uneven = [
        at
        for at, span in enumerate(spans)
        if (span.surplus or span.edits >= LETTERS_ALONE) and span.cause not in OF_FORM
    ]
    start = end = surplus = 0
    for at in uneven:
        span, last = spans[at], spans[end - 1]
        gap = span.step - last.step - last.steps
        is_close = gap <= min(_WIDEST_GAP, abs(surplus), abs(span.surplus))
        if not (surplus * span.surplus > 0 and is_close and gap * 3 <= abs(surplus + span.surplus)):
            if end:
                yield spans[start:end]
            start, surplus = at, 0
        end, surplus = at + 1, surplus + span.surplus
    if end:
        yield spans[start:end]


def _surplus(longer: Sequence[str], shorter: Sequence[str]) -> tuple[int, int]:
    """Count the extra words and letters, less what the shorter side's digits take to spell."""
    digits = len(_DIGIT.findall("".join(shorter)))
    words = len(longer) - len(shorter) - 2 * digits
    return words, _letters(longer) - _letters(shorter) - 8 * digits


def _letters(words: Sequence[str]) -> int:
    """Count letters, and a character that is a whole syllable as two."""
    text = "".join(words)
    return len(text) + len(_SYLLABLE.findall(text))


def _is_passage(longer: Sequence[str], shorter: Sequence[str]) -> bool:
    words, letters = _surplus(longer, shorter)
    is_long = letters >= LETTERS_ALONE or (words >= FEWEST_WORDS and letters >= FEWEST_LETTERS)
    # A stretch that is mostly substitutions was misheard, not added or dropped.
    return is_long and letters * 3 >= _letters(longer)


def _is_loop(ref: Sequence[str], hyp: Sequence[str], start: int, end: int) -> bool:
    words, letters = _surplus(hyp[start:end], ref)
    if words >= FEWEST_WORDS:
        # The copy that was really said may lie on either side.
        return _repeats(hyp[start:end], hyp[max(0, 2 * start - end) : 2 * end - start], 3)
    text = "".join(hyp[start:end])
    return letters >= LETTERS_ALONE and _repeats(text, text, 12)


def _repeats(passage: Sequence[str], around: Sequence[str], length: int) -> bool:
    """Tell whether most sequences of `length` units in the passage come three times or more."""

    def grams(units: Sequence[str]) -> list[tuple[str, ...]]:
        return list(zip(*(units[at:] for at in range(length)), strict=False))

    times, in_passage = Counter(grams(around)), grams(passage)
    return sum(times[gram] >= 3 for gram in in_passage) * 2 > len(in_passage)


def _joined(spans: list[Span]) -> list[Span]:
    """Join the spans that touch and have one cause."""
    joined = spans[:1]
    for span in spans[1:]:
        last = joined[-1]
        if span.cause == last.cause and span.step == last.step + last.steps:
            last.steps += span.steps
            last.ref_count += span.ref_count
            last.hyp_count += span.hyp_count
            last.edits += span.edits
        else:
            joined.append(span)
    return joined
