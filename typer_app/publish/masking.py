"""The store as pages see it: with no payment card number, and no folder in an id.

Rows are masked as they are read, so that pages, downloads and indexes all get the same text and
no template has to remember it. The figures are computed before that, on the stored text.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Self

from typer_app.alignment import Alignment
from typer_app.measures.causes.word_pairs import phrase
from typer_app.publish import card_numbers
from typer_app.publish.card_numbers import Number, NumberWords, digits_of, numbers_in, series
from typer_app.store import Row, Store
from typer_app.store.connection import Parameters
from typer_app.store.queries import masking as queries
from typer_app.store.queries.utterances import RAW_CHARACTERS, ForgivenStretch
from typer_app.wording import shortened

MASK = "••••"
# What each column holds, by its name in the views.
IDS = ("utterance_id", "recording", "call", "example_id")
FRAGMENTS = ("said", "written", "ref", "hyp", "text", "heard", "nearest", "example")
_LABELS = (*IDS, "speaker", "value", "against")
_TURNS = ("turns", "hypothesis_turns")
_RAW_TEXTS = {
    "reference": "ref_tokens",
    "scored_reference": "ref_tokens",
    "hypothesis": "hyp_tokens",
    "whole_hypothesis": "hyp_tokens",
    "consensus": "hyp_tokens",
}
_SIDES = ("ref_tokens", "hyp_tokens")
_SHARED_DIGITS = 6  # in a row with a known card, which make a number a part or a mishearing of it
_GROUP = 4  # digits


@dataclass
class Mask:
    """What must not be shown of one store. An empty one still knows a whole card number."""

    words: NumberWords = field(default_factory=NumberWords)
    pieces: set[str] = field(default_factory=set)  # the groups and words of the store's cards
    sequences: set[str] = field(default_factory=set)  # of their digits
    parts: set[str] = field(default_factory=set)  # an utterance's digits of a card that has several
    names: dict[str, str] = field(default_factory=dict)  # for ids that cannot be shown as they are

    @classmethod
    def of(cls, store: Store) -> Self:
        """Look through all transcripts, since a fragment alone does not show where it is from."""
        mask = cls(card_numbers.number_words(queries.languages(store)))
        spelled = {
            token: count
            for token in queries.vocabulary(store)
            if (count := card_numbers.most_digits(token, mask.words))
        }
        aligned = queries.with_many_digits(store, spelled, card_numbers.FEWEST_DIGITS, _GROUP)
        texts = {row[side] for row in aligned for side in _SIDES}
        for text in texts.union(queries.element_texts(store)):
            for numbers in filter(card_numbers.holds_card, series(numbers_in(text, mask.words))):
                mask._learn(numbers)
        for (_, recording), rows in groupby(aligned, itemgetter("scoring_id", "recording")):
            if recording is not None:
                mask._learn_across(list(rows))
        for row in aligned if mask.pieces else ():
            for tokens in mask._card_tokens(row).values():
                numbers = numbers_in(" ".join(tokens.values()), mask.words)
                mask.pieces.update(number.spelling for number in numbers)
        mask.names = _names_to_show(queries.revealing_labels(store))
        return mask

    @property
    def digest(self) -> str:
        """Tell a cache when the same rows would be masked in another way."""
        words = (self.words.digits.items(), self.words.languages)
        known = (*words, self.pieces, self.sequences, self.parts, self.names.items())
        return hashlib.sha256(repr([sorted(part) for part in known]).encode()).hexdigest()

    def apply(self, row: Row) -> Row:
        """Return the row as it may be shown."""
        masked = row | {name: self._label(row[name]) for name in _texts(row, _LABELS)}
        for name in _TURNS:
            if row.get(name):
                masked[name] = [self.apply(turn) for turn in row[name]]
        return masked | self._fragments(row) | self._transcripts(row)

    def _learn(self, card: Sequence[Number]) -> None:
        self.pieces.update(number.spelling for number in card)
        for length in (_GROUP, _SHARED_DIGITS):
            self.sequences.update(_sequences(digits_of(card), length))

    def _learn_across(self, call: Sequence[Row]) -> None:
        """Learn the cards that run on from one utterance to the next, as pauses cut them."""
        for side in _SIDES:
            text = "\n".join(row[side] for row in call)
            for card in filter(card_numbers.holds_valid_card, series(numbers_in(text, self.words))):
                self._learn(card)
                for line in text[card[0].start : card[-1].end].split("\n"):
                    if len(digits := digits_of(numbers_in(line, self.words))) >= _GROUP:
                        self.parts.add(digits)

    def _label(self, label: str) -> str:
        return self.names.get(label) or _without_cards(label)

    def _cards(self, text: str) -> list[Number]:
        return [
            number
            for numbers in series(numbers_in(text, self.words))
            if card_numbers.holds_card(numbers)
            or digits_of(numbers) in self.parts
            or not self.sequences.isdisjoint(_sequences(digits_of(numbers), _SHARED_DIGITS))
            for number in numbers
        ]

    def _fragments(self, row: Row) -> Row:
        """Mask all numbers of a row that has a piece of a card: the others are its mishearing."""
        numbers = {name: numbers_in(row[name], self.words) for name in _texts(row, FRAGMENTS)}
        has_piece = any(
            number.spelling in self.pieces or number.digits in self.sequences
            for in_column in numbers.values()
            for number in in_column
        )
        if not has_piece and not any(self._cards(row[name]) for name in numbers):
            return {}
        return {name: _masked(row[name], in_column) for name, in_column in numbers.items()}

    def _transcripts(self, row: Row) -> Row:
        masked: Row = {}
        hidden = self._card_tokens(row) if self.pieces and "ops" in row else {}
        for side, tokens in hidden.items():
            shown = (MASK if at in tokens else token for at, token in enumerate(row[side].split()))
            masked[side] = " ".join(shown)
        for name in _texts(row, _RAW_TEXTS):
            if (side := _RAW_TEXTS[name]) in hidden:
                # Nothing links a token to its raw text, so the masked tokens stand in for that.
                masked[name] = shortened(phrase(masked[side].split()), RAW_CHARACTERS)
            elif cards := self._cards(row[name]):
                masked[name] = _masked(row[name], cards)
        if masked and "audio" in row:
            masked["audio"] = None
        return masked

    def _card_tokens(self, row: Row) -> dict[str, dict[int, str]]:
        """Find, by side and place, the tokens of a card and those aligned with them."""
        alignment = Alignment.of_row(row)
        step_of = {"ref_tokens": alignment.step_of_ref, "hyp_tokens": alignment.step_of_hyp}

        def steps_of(side: str, numbers: Iterable[Number]) -> set[int]:
            return {step_of[side](row[side].count(" ", 0, number.start)) for number in numbers}

        hidden = {step for side in _SIDES for step in steps_of(side, self._cards(row[side]))}
        if not hidden:
            return {}
        # A card that one side has as one token stands opposite only one group of the other's.
        near = {step + shift for step in hidden for shift in (-1, 0, 1)}
        for side in _SIDES:
            for numbers in series(numbers_in(row[side], self.words)):
                if not near.isdisjoint(opposite := steps_of(side, numbers)):
                    hidden |= opposite
        return {
            side: {
                at: token
                for at, token in enumerate(row[side].split())
                if step_of[side](at) in hidden
            }
            for side in _SIDES
        }


class MaskedStore(Store):
    """A store that masks every row as it is read."""

    def __init__(self, store: Store, mask: Mask) -> None:
        super().__init__(store.connection)
        self.mask = mask

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        rows = super().rows(sql, parameters)
        if rows and rows[0].keys().isdisjoint((*_LABELS, *FRAGMENTS, *_RAW_TEXTS, "ops")):
            return rows
        return [self.mask.apply(row) for row in rows]


def without_cards(stretches: list[ForgivenStretch], ref_tokens: str) -> list[ForgivenStretch]:
    """Leave out the forgiven stretches of one utterance that would show a part of a card."""
    if not stretches:
        return stretches
    ref = ref_tokens.split(" ")
    # The system may have digits where the reference has words that the mask cannot read.
    written = " ".join(row["written"] for row in stretches if row["kind"] == "number")
    has_card = any(map(card_numbers.holds_card, series(numbers_in(written, NumberWords()))))
    return [
        row
        for row in stretches
        if MASK not in ref[row["ref_start"] : row["ref_start"] + row["ref_count"]]
        and MASK not in row["written"]
        and not (has_card and row["kind"] == "number")
    ]


def _texts(row: Row, names: Iterable[str]) -> list[str]:
    return [name for name in names if isinstance(row.get(name), str)]


def _sequences(digits: str, length: int) -> Iterable[str]:
    return (digits[start : start + length] for start in range(len(digits) - length + 1))


def _masked(text: str, numbers: Sequence[Number]) -> str:
    for number in reversed(numbers):
        text = text[: number.start] + MASK + text[number.end :]
    return text


def _without_cards(label: str) -> str:
    return _masked(label, card_numbers.cards_in_label(label))


def _without_folders(label: str) -> str:
    """Keep a path's last part. An address also loses its query, which may hold a key."""
    path = label.partition("?")[0] if "://" in label else label
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1] or label[-1:]


def _names_to_show(labels: Sequence[str]) -> dict[str, str]:
    """Name the labels that change, and number those that would then look alike."""
    shown = {label: _without_cards(_without_folders(label)) for label in labels}
    seen = Counter(name for label, name in shown.items() if label == name)
    names = {}
    for label, name in shown.items():
        if label != name:
            seen[name] += 1
            names[label] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names
