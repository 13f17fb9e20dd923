"""One utterance's reference and hypothesis, and the steps that lead from one to the other.

`ops` has one letter for each step:

| Letter | Step | Takes a token from |
|---|---|---|
| C | a correct word | both sides |
| S | a substitution | both sides |
| D | a deletion | the reference |
| I | an insertion | the hypothesis |
| O | an optional word that was left out, which counts as correct | the reference |
| F | a word opposite an inaudible passage, which is forgiven and not counted | the hypothesis |

Code that works on one utterance reads the letters through `Alignment`. Only code that works on a
whole column at once, in NumPy or Polars, reads them itself.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

ERROR_OPS = "SDI"
HYP_ONLY_OPS = "IF"
REF_ONLY_OPS = "DO"

Token = TypeVar("Token")


class Region(NamedTuple):
    """Some consecutive steps of an alignment, and the tokens that they take from each side."""

    steps: slice
    ref: slice
    hyp: slice


@dataclass(frozen=True)
class Alignment:
    """The tokens of both sides, and one letter for each step. Slicing it selects steps."""

    ref: Sequence[str]
    hyp: Sequence[str]
    ops: str

    @staticmethod
    def of_text(ref_tokens: str, hyp_tokens: str, ops: str) -> Alignment:
        """Read an alignment as it is stored, with each side's tokens joined by single spaces."""
        return Alignment(_tokens(ref_tokens), _tokens(hyp_tokens), ops)

    @staticmethod
    def of_row(row: Mapping[str, Any]) -> Alignment:
        """Read the columns `ref_tokens`, `hyp_tokens` and `ops`."""
        return Alignment.of_text(row["ref_tokens"], row["hyp_tokens"], row["ops"])

    def __getitem__(self, steps: slice) -> Alignment:
        first, stop, _ = steps.indices(len(self.ops))
        return Alignment(
            self.ref[self.ref_before[first] : self.ref_before[stop]],
            self.hyp[self.hyp_before[first] : self.hyp_before[stop]],
            self.ops[first:stop],
        )

    def steps(self) -> Iterator[tuple[str, str, str]]:
        """Give each step's letter and its two tokens. A side that takes no part has ""."""
        return pair_up(self.ops, self.ref, self.hyp, absent="")

    @property
    def errors(self) -> int:
        return sum(map(self.ops.count, ERROR_OPS))

    @cached_property
    def ref_before(self) -> list[int]:
        """Count the reference's tokens before each step, and before the end."""
        return [0, *accumulate(op not in HYP_ONLY_OPS for op in self.ops)]

    @cached_property
    def hyp_before(self) -> list[int]:
        """Count the hypothesis's tokens before each step, and before the end."""
        return [0, *accumulate(op not in REF_ONLY_OPS for op in self.ops)]

    def step_of_ref(self, token: int) -> int:
        """Find the step that takes this token of the reference. After the last comes the end."""
        return bisect_right(self.ref_before, token) - 1

    def step_of_hyp(self, token: int) -> int:
        """Find the step that takes this token of the hypothesis. After the last comes the end."""
        return bisect_right(self.hyp_before, token) - 1

    def steps_of_ref(self, tokens: range) -> range:
        """Find the steps from the first to the last of these tokens of the reference."""
        first = self.step_of_ref(tokens.start)
        return range(first, max(bisect_left(self.ref_before, tokens.stop), first))

    def steps_of_hyp(self, tokens: range) -> range:
        """Find the steps from the first to the last of these tokens of the hypothesis."""
        first = self.step_of_hyp(tokens.start)
        return range(first, max(bisect_left(self.hyp_before, tokens.stop), first))

    def ref_range(self, steps: range) -> range:
        """Find the reference's tokens that these steps take."""
        return range(self.ref_before[steps.start], self.ref_before[steps.stop])

    def hyp_range(self, steps: range) -> range:
        """Find the hypothesis's tokens that these steps take."""
        return range(self.hyp_before[steps.start], self.hyp_before[steps.stop])

    def regions(self, pattern: re.Pattern[str]) -> Iterator[Region]:
        """Find where the letters match a pattern, without a look at each step in between."""
        ref_stop = hyp_stop = done = 0
        for match in pattern.finditer(self.ops):
            ref_start, hyp_start = ref_stop, hyp_stop
            if skipped := self.ops[done : match.start()]:
                ref_start += ref_count(skipped)
                hyp_start += hyp_count(skipped)
            ref_stop, hyp_stop = ref_start + ref_count(match[0]), hyp_start + hyp_count(match[0])
            done = match.end()
            yield Region(
                slice(match.start(), done), slice(ref_start, ref_stop), slice(hyp_start, hyp_stop)
            )

    def parts(self, pattern: re.Pattern[str]) -> Iterator[Alignment]:
        """Give each region whose letters match a pattern as an alignment of its own."""
        for steps, ref, hyp in self.regions(pattern):
            yield Alignment(self.ref[ref], self.hyp[hyp], self.ops[steps])

    def without_forgiven(self) -> Alignment:
        """Leave out the words that stand opposite an inaudible passage."""
        if "F" not in self.ops:
            return self
        hyp = [token for op, _, token in self.steps() if op != "F" and op not in REF_ONLY_OPS]
        return Alignment(self.ref, hyp, self.ops.replace("F", ""))

    def scored_hyp(self) -> list[str]:
        """Give the hypothesis without its forgiven words, and with the optional words put back."""
        return [ref if op == "O" else hyp for op, ref, hyp in self.steps() if op not in "DF"]


def pair_up(
    ops: str, ref: Iterable[Token], hyp: Iterable[Token], *, absent: Token
) -> Iterator[tuple[str, Token, Token]]:
    """Walk through an alignment whose tokens need not be text, as `Alignment.steps` does."""
    refs, hyps = iter(ref), iter(hyp)
    for op in ops:
        if op in HYP_ONLY_OPS:
            yield op, absent, next(hyps)
        elif op in REF_ONLY_OPS:
            yield op, next(refs), absent
        else:
            yield op, next(refs), next(hyps)


def ref_count(ops: str) -> int:
    """Count the tokens that these steps take from the reference."""
    return len(ops) - ops.count("I") - ops.count("F")


def hyp_count(ops: str) -> int:
    """Count the tokens that these steps take from the hypothesis."""
    return len(ops) - ops.count("D") - ops.count("O")


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(text.split(" ")) if text else ()
