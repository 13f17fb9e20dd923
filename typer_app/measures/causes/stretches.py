"""Every unbroken run of errors in many alignments, found at once and held in arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from typer_app.measures.causes.pairing import Words

Numbers = NDArray[np.integer[Any]]


class Side:
    """The reference's or the hypothesis's words in each stretch."""

    def __init__(self, tokens: pl.Series, row: Numbers, start: Numbers, count: Numbers) -> None:
        self.start, self.count = start, count  # in the utterance's tokens
        self.first = np.cumsum(count) - count  # in `words`
        self.text = _cut(tokens, row, start, count)
        self.words = np.fromiter(self.text.split(" "), object, count.sum())
        self.points = np.frombuffer(self.text.encode("utf-32-le"), "<u4")
        self.openings = np.append(0, np.flatnonzero(self.points == ord(" ")) + 1)  # in `points`
        self.lengths = np.diff(self.openings) - 1

    def of(self, stretch: int) -> Words:
        return tuple(self.words[self.first[stretch] : self.first[stretch] + self.count[stretch]])

    def phrases(self, stretches: Numbers) -> list[str]:
        first = self.first[stretches]
        starts, ends = self.openings[first], self.openings[first + self.count[stretches]] - 1
        return list(map(self.text.__getitem__, map(slice, starts.tolist(), ends.tolist())))

    def sizes(self) -> Numbers:
        """The characters in each stretch, with a space after each word."""
        return self.openings[self.first + self.count] - self.openings[self.first]

    def holding(self, words: Numbers) -> Numbers:
        """The stretch that each of these words is in."""
        return np.searchsorted(self.first, words, "right") - 1


@dataclass(frozen=True)
class Stretches:
    row: Numbers
    step: Numbers
    steps: Numbers
    said: Side
    written: Side


def stretches_of(rows: pl.DataFrame) -> Stretches:
    letters = _bytes(rows["ops"], "\n")
    # Most steps are correct, so only the others are looked at.
    places = np.flatnonzero(letters != ord("C"))
    kinds = letters[places]
    is_break = kinds == ord("\n")
    is_error = (kinds == ord("S")) | (kinds == ord("D")) | (kinds == ord("I"))
    goes_on = is_error[1:] & is_error[:-1] & (np.diff(places) == 1)
    first = np.flatnonzero(is_error[1:] & ~goes_on) + 1
    last = np.flatnonzero(is_error[:-1] & ~goes_on)
    row = np.cumsum(is_break)[first] - 1
    opening = np.flatnonzero(is_break)[row]
    step, steps = places[first] - places[opening] - 1, last - first + 1

    def side(tokens: pl.Series, error: str, forgiven: str) -> Side:
        absent = np.cumsum((kinds == ord(error)) | (kinds == ord(forgiven)))
        before = absent[first - 1]
        return Side(tokens, row, step - (before - absent[opening]), steps - (absent[last] - before))

    said, written = side(rows["ref_tokens"], "I", "F"), side(rows["hyp_tokens"], "D", "O")
    return Stretches(row, step, steps, said, written)


def ranges(starts: Numbers, counts: Numbers) -> Numbers:
    """Each start and the numbers after it, `counts` of them, in one array."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def _cut(tokens: pl.Series, row: Numbers, start: Numbers, count: Numbers) -> str:
    """The chosen tokens, each followed by a space. Splitting all the text costs far more."""
    text = _bytes(tokens, " ")
    spaces = np.flatnonzero(text == ord(" "))
    sizes = tokens.str.len_bytes().to_numpy().astype(np.int64) + 1
    first = np.searchsorted(spaces, np.cumsum(sizes) - sizes)[row] + start
    begin = spaces[first]
    return text.take(ranges(begin + 1, spaces[first + count] - begin)).tobytes().decode()


def _bytes(texts: pl.Series, separator: str) -> NDArray[np.uint8]:
    """All the texts, with the separator before and after each."""
    edge = pl.Series([""])
    joined = pl.concat([edge, texts, edge]).str.join(separator).cast(pl.Binary).item()
    return np.frombuffer(joined, np.uint8)
