"""Cut an aligned utterance into passages: at each change of speaker, and at pauses in a long turn.

A passage is a range of the reference's words, so another run has the same one. Added words go
with the word before them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup
from rapidfuzz.distance import Levenshtein

from typer_app.alignment import ERROR_OPS, Alignment
from typer_app.messages import Locale
from typer_app.publish import alignment_html
from typer_app.store.queries.utterances import LostElement, Occurrence, SpokenTurn, Utterance

LONG = 250  # words; a longer utterance is a call, which is never shown on one line
_SHORTEST, _USUAL, _LONGEST = 15, 50, 100  # words in a passage of a long turn
_NEAREST_FIRST = sorted(range(_SHORTEST - _USUAL, _LONGEST - _USUAL), key=abs)
_SLACK = 2  # words by which the system's pauses may miss the reference's turns

PlacedTurn = tuple[int, SpokenTurn]  # a turn, after the reference word at which it starts


class AlignedUtterance:
    """A stored utterance, with its alignment and the span of errors that each step is in."""

    def __init__(self, row: Utterance) -> None:
        self.row = row
        self.alignment = Alignment.of_row(row)
        self.word_count = len(self.alignment.ref)
        self.is_long = self.word_count > LONG
        self.span_at = {
            step: span
            for span in row["spans"]
            for step in range(span["step"], span["step"] + span["steps"])
        }

    @cached_property
    def forgiven(self) -> list[alignment_html.ForgivenSteps]:
        """Place each forgiven stretch among the steps, in order."""
        placed = []
        for row in self.row.get("forgiven", ()):
            words = range(row["ref_start"], row["ref_start"] + row["ref_count"])
            steps = self.alignment.steps_of_ref(words)
            placed.append(alignment_html.ForgivenSteps(steps, row["kind"], row["written"]))
        return placed

    def cut(self, bounds: list[int]) -> list[tuple[range, range]]:
        """Give the words and the steps between each two bounds, which count reference words."""
        inner = [self.alignment.step_of_ref(word) if word else 0 for word in bounds[1:-1]]
        step_bounds = [0, *inner, len(self.alignment.ops)]
        pairs = zip(pairwise(bounds), pairwise(step_bounds), strict=True)
        return [(range(*words), range(*steps)) for words, steps in pairs]

    def ref_turns(self) -> list[PlacedTurn]:
        return self._placed(self.row["turns"] or [], self.row["turn_steps"])

    def hyp_turns(self) -> list[PlacedTurn]:
        return self._placed(self.row["hypothesis_turns"] or [], self.row["hypothesis_turn_steps"])

    def _placed(self, turns: list[SpokenTurn], steps: list[int] | None) -> list[PlacedTurn]:
        """Find the word at which each turn starts. A run stored without their steps gives none."""
        first_steps = [0] if len(turns) == 1 else steps or []
        pairs = zip(first_steps, turns, strict=False)
        return [(self.alignment.ref_before[step], turn) for step, turn in pairs]


@dataclass
class Passage:
    """A part of an utterance that is drawn on one line, and that a link can point at."""

    utterance: AlignedUtterance
    words: range  # of the reference
    steps: range
    direction: str
    speaker: str | None = None
    start: float | None = None  # seconds
    end: float | None = None
    after: float | None = None  # the last time that is known before it
    baseline: "Passage | None" = None  # on the same words
    confusions: list[Occurrence] = field(default_factory=list)
    lost: list[LostElement] = field(default_factory=list)
    _html: dict[Locale, Markup] = field(default_factory=dict, init=False, repr=False)

    @property
    def anchor(self) -> str:
        return f"p{self.utterance.row['position']}-{self.words.start}"

    @cached_property
    def alignment(self) -> Alignment:
        whole = self.utterance.alignment
        is_whole = len(self.steps) == len(whole.ops)
        return whole if is_whole else whole[self.steps.start : self.steps.stop]

    @cached_property
    def causes(self) -> dict[int, str]:
        """Give the cause of each error by its step, counted from the passage's first."""
        spans = self.utterance.span_at
        return {at: spans[step]["cause"] for at, step in enumerate(self.steps) if step in spans}

    @property
    def forgiven(self) -> list[alignment_html.ForgivenSteps]:
        """Give the forgiven stretches that start in it, counted from the passage's first step."""
        stretches, first = self.utterance.forgiven, self.steps.start
        # A hesitation may be added after the utterance's last step.
        stop = self.steps.stop + (self.steps.stop == len(self.utterance.alignment.ops))
        low, high = (
            bisect_left(stretches, step, key=lambda stretch: stretch.steps.start)
            for step in (first, stop)
        )
        return [
            stretch._replace(steps=range(stretch.steps.start - first, stretch.steps.stop - first))
            for stretch in stretches[low:high]
        ]

    @cached_property
    def direction_runs(self) -> list[alignment_html.DirectionRun]:
        return alignment_html.direction_runs(
            self.alignment, self.direction, self.causes, self.forgiven
        )

    def html_in(self, locale: Locale) -> Markup:
        """Draw the passage, once for each locale however many pages show it."""
        if locale not in self._html:
            self._html[locale] = alignment_html.html(self.direction_runs, locale)
        return self._html[locale]

    @property
    def kinds(self) -> str:
        """Give the letters of the kinds of error that occur in it."""
        return "".join(op for op in ERROR_OPS if op in self.alignment.ops)

    def errors(self, metric: str) -> int:
        """Count its errors. Those in characters are stored by span, and shared among its steps."""
        if metric == "wer":
            ops = self.utterance.alignment.ops
            return sum(ops.count(op, self.steps.start, self.steps.stop) for op in ERROR_OPS)
        if len(self.words) == self.utterance.word_count:
            return self.utterance.row["char_errors"]
        spans = filter(None, map(self.utterance.span_at.get, self.steps))
        return round(sum(span["char_errors"] / span["steps"] for span in spans))

    def change(self, metric: str) -> int | None:
        """Count the errors that it has more than the baseline, if there is one."""
        return self.errors(metric) - self.baseline.errors(metric) if self.baseline else None


def passages_of(
    utterance: AlignedUtterance, direction: str, baseline: AlignedUtterance | None
) -> list[Passage]:
    """Cut an utterance so that each of its steps, and of the baseline's, is in one passage."""
    speakers = _speakers(utterance)
    times = _Times(utterance)
    bounds = [0]
    for turn_end in [*list(speakers)[1:], utterance.word_count]:
        bounds += [*_pauses(utterance, times, bounds[-1], turn_end), turn_end]
    passages, speaker = [], None
    for words, steps in utterance.cut(bounds):
        speaker = speakers.get(words.start, speaker)
        timing = times.start(words.start), times.end(words.stop), times.last_before(words.start)
        passages.append(Passage(utterance, words, steps, direction, speaker, *timing))
    if baseline:
        baseline_bounds = _same_bounds(utterance.alignment.ref, baseline.alignment.ref, bounds)
        for passage, (words, steps) in zip(passages, baseline.cut(baseline_bounds), strict=True):
            passage.baseline = Passage(baseline, words, steps, direction)
    for element in utterance.row.get("lost", ()):
        if passage_of_element := passage_holding(passages, element["token"]):
            passage_of_element.lost.append(element)
    return passages


def passage_holding(passages: Sequence[Passage], word: int | None) -> Passage | None:
    """Find the passage with this word of the reference. Some stored elements name no word."""
    if word is None:
        return passages[0] if len(passages) == 1 else None
    return passages[bisect_right(passages, word, key=lambda passage: passage.words.start) - 1]


def _speakers(utterance: AlignedUtterance) -> dict[int, str | None]:
    """Give the speakers by the word at which each starts to speak."""
    speakers = {0: utterance.row["speaker"]}
    last = None
    for word, turn in utterance.ref_turns():
        if turn["speaker"] not in (None, last) and word < utterance.word_count:
            speakers[word] = last = turn["speaker"]
    return speakers


class _SideTimes(NamedTuple):
    """The seconds that one side's turns give, by the reference word that follows."""

    starts: dict[int, float]
    ends: dict[int, float]
    timed_words: list[int]  # the keys of `starts`, in order

    def last_start_before(self, word: int) -> float | None:
        at = bisect_left(self.timed_words, word)
        return self.starts[self.timed_words[at - 1]] if at else None


class _Times:
    """When the speech from a word on starts, and when the speech before it ends."""

    def __init__(self, utterance: AlignedUtterance) -> None:
        size, row = utterance.word_count, utterance.row
        ref_starts, ref_ends = _starts_and_ends(utterance.ref_turns(), size)
        if row["start"] is not None:
            ref_starts.setdefault(0, row["start"])
        if row["end"] is not None:
            ref_ends.setdefault(size, row["end"])
        hyp_starts, hyp_ends = _starts_and_ends(utterance.hyp_turns(), size)
        # Words that the system dropped were spoken between its turns, and are worth hearing.
        hyp_ends |= {word: time for word, time in hyp_starts.items() if word < size}
        self.ref = _SideTimes(ref_starts, ref_ends, sorted(ref_starts))
        self.hyp = _SideTimes(hyp_starts, hyp_ends, sorted(hyp_starts))

    def start(self, word: int) -> float | None:
        return self.ref.starts.get(word, _time_near(self.hyp.starts, word))

    def end(self, word: int) -> float | None:
        return self.ref.ends.get(word, _time_near(self.hyp.ends, word))

    def last_before(self, word: int) -> float | None:
        times = (side.last_start_before(word) for side in (self.ref, self.hyp))
        return max((time for time in times if time is not None), default=None)

    def timed_words(self, low: int, high: int) -> list[int]:
        """List the words in a range that the reference gives a time, or else the hypothesis."""
        ref, hyp = (
            words[bisect_left(words, low) : bisect_right(words, high)]
            for words in (self.ref.timed_words, self.hyp.timed_words)
        )
        return ref or hyp


def _time_near(times: dict[int, float], word: int) -> float | None:
    if not times:
        return None
    near = sorted(range(word - _SLACK, word + _SLACK + 1), key=lambda other: abs(other - word))
    return next((times[other] for other in near if other in times), None)


def _starts_and_ends(
    turns: list[PlacedTurn], size: int
) -> tuple[dict[int, float], dict[int, float]]:
    """Give the turns' times by word. A turn without an end lasts until the next starts."""
    starts = {word: t["start_time"] for word, t in reversed(turns) if t["start_time"] is not None}
    ends = dict(starts)
    following = [*(word for word, _ in turns[1:]), size]
    for (_, turn), word in zip(turns, following, strict=False):
        if turn["end_time"] is not None:
            ends[word] = turn["end_time"]
    return starts, ends


def _pauses(utterance: AlignedUtterance, times: _Times, first: int, end: int) -> Iterator[int]:
    """Choose where to cut one speaker's turn. A known time is best: audio can be cut there."""
    while utterance.is_long and end - first > _LONGEST:
        low, high, usual = first + _SHORTEST, min(first + _LONGEST, end - _SHORTEST), first + _USUAL
        if timed := times.timed_words(low, high):
            _, first = min((abs(word - usual), word) for word in timed)
        else:
            nearest = (usual + shift for shift in _NEAREST_FIRST if low <= usual + shift < high)
            first = next((word for word in nearest if _is_calm(utterance.alignment, word)), usual)
        yield first


def _is_calm(alignment: Alignment, word: int) -> bool:
    """Tell whether this word and the step before it are correct, so that a cut splits no error."""
    step = alignment.step_of_ref(word)
    return alignment.ops[step - 1 : step + 1] == "CC"


def _same_bounds(ref: Sequence[str], baseline_ref: Sequence[str], bounds: list[int]) -> list[int]:
    """Carry bounds over to the baseline's reference, which may be another accepted reading."""
    blocks = list(Levenshtein.opcodes(ref, baseline_ref, score_hint=64))
    places = [0]
    for word in bounds[1:-1]:
        block = blocks[bisect_right(blocks, word, key=lambda block: block.src_start) - 1]
        places.append(min(block.dest_start + word - block.src_start, block.dest_end))
    return [*places, len(baseline_ref)]
