"""Cut an aligned utterance into passages: at each change of speaker, and at pauses in a long turn.

A passage is a range of the reference's words, so another run has the same one. Added words go
with the word before them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

from markupsafe import Markup
from rapidfuzz.distance import Levenshtein

from typer_app.publish import alignment_html
from typer_app.store.queries.utterances import LostElement, Occurrence, SpokenTurn, Utterance

LONG = 250  # words; a longer utterance is a call, which is never shown on one line
_SHORTEST, _USUAL, _LONGEST = 15, 50, 100  # words in a passage of a long turn
_SLACK = 2  # words by which the system's pauses may miss the reference's turns
_ERRORS = "SDI"


class Alignment:
    def __init__(self, row: Utterance) -> None:
        self.row, self.ops = row, row["ops"]
        self.said: list[str] = row["ref_tokens"].split(" ") if row["ref_tokens"] else []
        self.written: list[str] = row["hyp_tokens"].split(" ") if row["hyp_tokens"] else []
        self.is_long = len(self.said) > LONG
        # How many tokens of each side stand before each step.
        self.said_before = [0, *accumulate(op not in "IF" for op in self.ops)]
        self.written_before = [0, *accumulate(op not in "DO" for op in self.ops)]
        self.span_at = {
            step: span
            for span in row["spans"]
            for step in range(span["step"], span["step"] + span["steps"])
        }

    def step_of(self, word: int) -> int:
        return bisect_right(self.said_before, word) - 1 if word else 0

    def cut(self, bounds: list[int]) -> list[tuple[range, range]]:
        """The words and the steps between each two bounds."""
        steps = [0, *map(self.step_of, bounds[1:-1]), len(self.ops)]
        pairs = zip(pairwise(bounds), pairwise(steps), strict=True)
        return [(range(*words), range(*between)) for words, between in pairs]

    def turns(self, *, is_heard: bool = False) -> list[tuple[int, SpokenTurn]]:
        """Each with the word at which it starts. A run stored without their steps has none."""
        turns = self.row["hypothesis_turns" if is_heard else "turns"] or []
        stored = self.row["hypothesis_turn_steps" if is_heard else "turn_steps"]
        steps = [0] if len(turns) == 1 else stored or []
        return [(self.said_before[step], turn) for step, turn in zip(steps, turns, strict=False)]


@dataclass
class Passage:
    alignment: Alignment
    words: range
    steps: range
    direction: str
    speaker: str | None = None
    start: float | None = None  # seconds
    end: float | None = None
    after: float | None = None  # the last time that is known before it
    before: "Passage | None" = None  # the baseline, on the same words
    confusions: list[Occurrence] = field(default_factory=list)
    lost: list[LostElement] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return f"p{self.alignment.row['position']}-{self.words.start}"

    @property
    def ops(self) -> str:
        return self.alignment.ops[self.steps.start : self.steps.stop]

    @property
    def said(self) -> list[str]:
        return self.alignment.said[self.words.start : self.words.stop]

    @property
    def written(self) -> list[str]:
        before = self.alignment.written_before
        return self.alignment.written[before[self.steps.start] : before[self.steps.stop]]

    @cached_property
    def causes(self) -> dict[int, str]:
        """By step, from the passage's first."""
        spans = self.alignment.span_at
        return {at: spans[step]["cause"] for at, step in enumerate(self.steps) if step in spans}

    @cached_property
    def runs(self) -> list[tuple[str, list[alignment_html.DrawnWords]]]:
        return alignment_html.runs(self.ops, self.said, self.written, self.direction, self.causes)

    @cached_property
    def html(self) -> Markup:
        return alignment_html.html(self.runs)

    @property
    def kinds(self) -> str:
        return "".join(op for op in _ERRORS if op in self.ops)

    def errors(self, metric: str) -> int:
        if metric == "wer":
            return sum(map(self.ops.count, _ERRORS))
        if len(self.words) == len(self.alignment.said):
            return self.alignment.row["char_errors"]
        spans = filter(None, map(self.alignment.span_at.get, self.steps))
        return round(sum(span["char_errors"] / span["steps"] for span in spans))

    def change(self, metric: str) -> int | None:
        return self.errors(metric) - self.before.errors(metric) if self.before else None


def passages(alignment: Alignment, direction: str, baseline: Alignment | None) -> list[Passage]:
    """Every step is in exactly one, and so is every step of the baseline."""
    row, size = alignment.row, len(alignment.said)
    speakers = _speakers(alignment)
    times = _Times(alignment)
    bounds = [0]
    for end in [*list(speakers)[1:], size]:
        bounds += [*_pauses(alignment, times, bounds[-1], end), end]
    found, speaker = [], None
    for words, steps in alignment.cut(bounds):
        speaker = speakers.get(words.start, speaker)
        timing = times.start(words.start), times.end(words.stop), times.last_before(words.start)
        found.append(Passage(alignment, words, steps, direction, speaker, *timing))
    if baseline:
        earlier = baseline.cut(_same_places(alignment.said, baseline.said, bounds))
        for passage, (words, steps) in zip(found, earlier, strict=True):
            passage.before = Passage(baseline, words, steps, direction)
    for each in row.get("confusions", ()):
        at = bisect_right(found, each["step"] - 1, key=lambda passage: passage.steps.start)
        found[at - 1].confusions.append(each)
    for element in row.get("lost", ()):
        if passage_of_element := holding(found, element["token"]):
            passage_of_element.lost.append(element)
    return found


def holding(found: Sequence[Passage], word: int | None) -> Passage | None:
    """A run stored before elements had places knows only their utterance."""
    if word is None:
        return found[0] if len(found) == 1 else None
    return found[bisect_right(found, word, key=lambda passage: passage.words.start) - 1]


def _speakers(alignment: Alignment) -> dict[int, str | None]:
    """By the word at which each starts to speak."""
    found = {0: alignment.row["speaker"]}
    last = None
    for word, turn in alignment.turns():
        if turn["speaker"] not in (None, last) and word < len(alignment.said):
            found[word] = last = turn["speaker"]
    return found


class _Times:
    """When the speech from a word on starts, and when that before it ends."""

    def __init__(self, alignment: Alignment) -> None:
        size, row = len(alignment.said), alignment.row
        self._sides = [_timed(alignment.turns(is_heard=side), size) for side in (False, True)]
        for known, word, time in zip(
            self._sides[0], (0, size), (row["start"], row["end"]), strict=True
        ):
            if time is not None:
                known.setdefault(word, time)
        # Words that the system dropped were said between its turns, and are worth hearing.
        heard_starts, heard_ends = self._sides[1]
        heard_ends |= {word: time for word, time in heard_starts.items() if word < size}
        self.pauses = [sorted(starts) for starts, _ in self._sides]

    def start(self, word: int) -> float | None:
        return self._at(word, 0)

    def end(self, word: int) -> float | None:
        return self._at(word, 1)

    def last_before(self, word: int) -> float | None:
        sides = zip(self._sides, self.pauses, strict=True)
        known = [
            starts[words[at - 1]]
            for (starts, _), words in sides
            if (at := bisect_left(words, word))
        ]
        return max(known, default=None)

    def _at(self, word: int, edge: int) -> float | None:
        reference, system = (side[edge] for side in self._sides)
        near = sorted(range(word - _SLACK, word + _SLACK + 1), key=lambda each: abs(each - word))
        return reference.get(word, next((system[each] for each in near if each in system), None))


def _timed(
    turns: list[tuple[int, SpokenTurn]], size: int
) -> tuple[dict[int, float], dict[int, float]]:
    """Start times and end times, by word. A turn without an end lasts until the next starts."""
    starts = {word: t["start_time"] for word, t in reversed(turns) if t["start_time"] is not None}
    ends = dict(starts)
    following = [*(word for word, _ in turns[1:]), size]
    for (_, turn), word in zip(turns, following, strict=False):
        if turn["end_time"] is not None:
            ends[word] = turn["end_time"]
    return starts, ends


def _pauses(alignment: Alignment, times: _Times, first: int, end: int) -> Iterator[int]:
    """Where to cut one speaker's turn. A known time is best, since audio can be cut there."""
    while alignment.is_long and end - first > _LONGEST:
        low, high, usual = first + _SHORTEST, min(first + _LONGEST, end - _SHORTEST), first + _USUAL
        timed = (side[bisect_left(side, low) : bisect_right(side, high)] for side in times.pauses)
        calm = (word for word in range(low, high) if _is_calm(alignment, word))
        choices = next(filter(None, timed), None) or list(calm) or [usual]
        first = min((abs(word - usual), word) for word in choices)[1]
        yield first


def _is_calm(alignment: Alignment, word: int) -> bool:
    step = alignment.step_of(word)
    return alignment.ops[step - 1 : step + 1] == "CC"


def _same_places(said: list[str], other: list[str], bounds: list[int]) -> list[int]:
    """Two runs' references differ where each took another of the accepted readings."""
    blocks = list(Levenshtein.opcodes(said, other, score_hint=64))
    places = [0]
    for word in bounds[1:-1]:
        block = blocks[bisect_right(blocks, word, key=lambda each: each.src_start) - 1]
        places.append(min(block.dest_start + word - block.src_start, block.dest_end))
    return [*places, len(other)]
