"""Find every stretch of consecutive errors in many alignments at once, and hold them in arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from typer_app.alignment import HYP_ONLY_OPS, REF_ONLY_OPS

Numbers = NDArray[Any]


class TokenBytes:
    """One side of many utterances as bytes. Cutting words out costs far less than splitting all."""

    def __init__(self, tokens: pl.Series) -> None:
        self.whole = _bytes(tokens, " ")
        self.spaces = np.flatnonzero(self.whole == ord(" "))
        sizes = tokens.str.len_bytes().to_numpy().astype(np.int64) + 1
        # The space before each utterance's first token, and the one after the last utterance.
        self.firsts: Numbers = np.searchsorted(self.spaces, np.append(0, np.cumsum(sizes)))

    def phrases(self, row: Numbers, start: Numbers, count: Numbers) -> pl.Series:
        """Cut `count` tokens out of each of these utterances, and keep them out of Python."""
        token = self.firsts[row] + start
        begin, end = self.spaces[token], self.spaces[token + count]
        # Each comes with the space before it, which is all that an empty one has.
        sizes = np.maximum(end - begin, 1)
        joined = self.whole.take(ranges(begin, sizes))
        joined[np.cumsum(sizes) - sizes] = ord("\n")
        return pl.Series([joined.tobytes().decode()]).str.split("\n").explode()[1:]


class StretchWords:
    """The reference's or the hypothesis's words in each stretch, numbered in one sequence."""

    def __init__(self, tokens: TokenBytes, row: Numbers, start: Numbers, count: Numbers) -> None:
        self.tokens = tokens
        self.start, self.count = start, count  # in the utterance's tokens
        self.first: Numbers = np.cumsum(count) - count  # the number of the stretch's first word
        whole, spaces, token = tokens.whole, tokens.spaces, tokens.firsts[row] + start
        begin, end = spaces[token], spaces[token + count]
        self._text = whole.take(ranges(begin + 1, end - begin)).tobytes().decode()
        self.points = np.frombuffer(self._text.encode("utf-32-le"), "<u4")
        # Where each word starts in `points`.
        self.openings: Numbers = np.append(0, np.flatnonzero(self.points == ord(" ")) + 1)
        self.lengths: Numbers = np.diff(self.openings) - 1
        # The characters in each stretch, with a space after each word.
        self.sizes: Numbers = self.openings[self.first + count] - self.openings[self.first]
        beside = whole.take([spaces[token - 1] - 1, begin - 1, end + 1], mode="clip")
        self.is_near_digit = ((beside >= ord("0")) & (beside <= ord("9"))).any(axis=0)

    def words(self, numbers: Numbers, count: Numbers | int = 1) -> list[str]:
        """Give these words, or the phrases of `count` words that start with them."""
        starts, ends = self.openings[numbers], self.openings[np.add(numbers, count)] - 1
        return list(map(self._text.__getitem__, map(slice, starts.tolist(), ends.tolist())))

    def phrases(self, stretches: Numbers) -> list[str]:
        """Give all the words of each of these stretches as one text."""
        return self.words(self.first[stretches], self.count[stretches])

    def holding(self, words: Numbers) -> Numbers:
        """Find the stretch that each of these words is in."""
        return np.searchsorted(self.first, words, "right") - 1


@dataclass(frozen=True)
class Stretches:
    """Arrays with one item for each stretch: its row, its first step and its count of steps."""

    row: Numbers
    step: Numbers
    steps: Numbers
    ref: StretchWords
    hyp: StretchWords


def stretches_of(rows: pl.DataFrame) -> Stretches:
    """Find the stretches in the columns `ops`, `ref_tokens` and `hyp_tokens`."""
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

    def side(tokens: pl.Series, other_sides_ops: str) -> StretchWords:
        error, uncounted = other_sides_ops.encode()
        absent = np.cumsum((kinds == error) | (kinds == uncounted))
        before = absent[first - 1]
        start, count = step - (before - absent[opening]), steps - (absent[last] - before)
        return StretchWords(TokenBytes(tokens), row, start, count)

    ref, hyp = side(rows["ref_tokens"], HYP_ONLY_OPS), side(rows["hyp_tokens"], REF_ONLY_OPS)
    return Stretches(row, step, steps, ref, hyp)


def ranges(starts: Numbers, counts: Numbers) -> Numbers:
    """List each start and the numbers after it, `counts` of them, in one array."""
    numbers: Numbers = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    numbers += np.arange(len(numbers))
    return numbers


def _bytes(texts: pl.Series, separator: str) -> NDArray[np.uint8]:
    """Join all the texts, with the separator before and after each."""
    edge = pl.Series([""])
    joined = pl.concat([edge, texts, edge]).str.join(separator).cast(pl.Binary).item()
    return np.frombuffer(joined, np.uint8)
