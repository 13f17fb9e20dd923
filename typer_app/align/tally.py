"""Count the words, characters, tones and phonemes of one aligned utterance, speaker by speaker."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Any, Generic, TypeVar

from typer_app.align.lattice import Node
from typer_app.align.plain import BAND_HINT, ERRORS, operations
from typer_app.align.search import Step
from typer_app.text.rules import Rules

Unit = TypeVar("Unit")
Speaker = str | None
Turn = tuple[Speaker, list[Node]]
Amounts = Iterator[tuple[Speaker, str, int]]  # who, which column of COUNTS, how many


def tally(
    steps: Sequence[Step], turns: Sequence[Mapping[str, Any]] | None, rules: Rules
) -> list[dict[str, Any]]:
    """A row of COUNTS for each speaker who has something to count, and at least one."""
    turns = turns or [{"speaker": None, "start": 0}]
    starts = [turn["start"] for turn in turns[1:]]

    def speaker_of(node: Node) -> Speaker:
        speaker: Speaker = turns[bisect_right(starts, node.offset)]["speaker"]
        return speaker

    said = [step.ref for step in steps if step.ref and step.ref.word]
    spoken = [(speaker, list(words)) for speaker, words in groupby(said, speaker_of)]
    spoken = spoken or [(turns[0]["speaker"], [])]
    # Forgiven words are out, and an optional word that was left out stands as if it was heard.
    heard = [node for op, ref, hyp in steps if op != "F" and (node := ref if op == "O" else hyp)]

    names = ["words", *ERRORS.values(), "chars", "char_errors", "inaudible"]
    amounts = [*_words(steps, spoken[0][0], speaker_of)]
    characters = _Units(spoken, heard, lambda nodes: rules.characters([n.word for n in nodes]))
    amounts += characters.errors("chars", "char_errors")
    if rules.scores_tones:
        names += ["tone_letters", "tone_errors"]
        amounts += _tones(spoken, heard, rules)
    if rules.choices.phoneme_map:
        names += ["phonemes", "phoneme_errors", "mapped_chars", "mappable_chars"]
        amounts += _phonemes(spoken, heard, rules)

    counts: dict[Speaker, Counter[str]] = defaultdict(Counter)
    for speaker, name, amount in amounts:
        counts[speaker][name] += amount
    return [{"speaker": who, **{name: own[name] for name in names}} for who, own in counts.items()]


def _words(
    steps: Sequence[Step], speaker: Speaker, speaker_of: Callable[[Node], Speaker]
) -> Amounts:
    """An insertion goes to whoever spoke last, or at the very start to the first speaker."""
    for op, ref, _ in steps:
        if ref and op == "*":
            yield speaker_of(ref), "inaudible", 1
        elif ref:
            speaker = speaker_of(ref)
            yield speaker, "words", 1
        if op in ERRORS:
            yield speaker, ERRORS[op], 1


def _tones(spoken: Sequence[Turn], heard: Sequence[Node], rules: Rules) -> Amounts:
    letters = _Units(
        spoken, heard, lambda nodes: rules.toned_letters(" ".join(n.written for n in nodes))
    )
    ops = operations([base for base, _ in letters.said], [base for base, _ in letters.heard])
    for op, said_at, heard_at in _places(ops):
        if op == "C":
            (_, said_tone), (_, heard_tone) = letters.said[said_at], letters.heard[heard_at]
            if said_tone or heard_tone:
                yield letters.speaker_at(said_at), "tone_letters", 1
                yield letters.speaker_at(said_at), "tone_errors", said_tone != heard_tone


def _phonemes(spoken: Sequence[Turn], heard: Sequence[Node], rules: Rules) -> Amounts:
    def units(nodes: Sequence[Node]) -> list[str]:
        sounds = rules.phonemes(" ".join(node.word for node in nodes))
        return sounds.units if sounds else []

    yield from _Units(spoken, heard, units).errors("phonemes", "phoneme_errors")
    for speaker, nodes in spoken:
        if sounds := rules.phonemes(" ".join(node.word for node in nodes)):
            yield speaker, "mapped_chars", sounds.mapped_chars
            yield speaker, "mappable_chars", sounds.mappable_chars


class _Units(Generic[Unit]):
    """Both sides cut into something smaller than words, and who said each part of the reference."""

    def __init__(
        self,
        spoken: Sequence[Turn],
        heard: Sequence[Node],
        cut: Callable[[Sequence[Node]], Sequence[Unit]],
    ) -> None:
        self.speakers = [speaker for speaker, _ in spoken]
        self.said = cut([node for _, nodes in spoken for node in nodes])
        self.heard = cut(heard)
        # The space between two turns, where it counts, belongs to the first.
        self.turn_ends = list(
            accumulate(
                len(cut([*nodes, following[0]])) - len(cut(following[:1]))
                for (_, nodes), (_, following) in pairwise(spoken)
            )
        )

    def speaker_at(self, at: int) -> Speaker:
        return self.speakers[bisect_right(self.turn_ends, at)]

    def errors(self, size_name: str, errors_name: str) -> Amounts:
        extents = pairwise([0, *self.turn_ends, len(self.said)])
        for speaker, (start, end) in zip(self.speakers, extents, strict=True):
            yield speaker, size_name, end - start
        for op, at, _ in _places(operations(self.said, self.heard, BAND_HINT)):
            if op != "C":
                yield self.speaker_at(at), errors_name, 1


def _places(ops: str) -> Iterator[tuple[str, int, int]]:
    """Each operation, with the index of the last unit that it has reached on either side."""
    said = heard = -1
    for op in ops:
        said += op != "I"
        heard += op != "D"
        yield op, said, heard
