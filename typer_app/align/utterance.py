"""Align one utterance that the fast path cannot take."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from typer_app.align.lattice import Kind, Node, lattice
from typer_app.align.plain import operations
from typer_app.align.search import Step, as_sclite, fewest_errors
from typer_app.errors import ScorecardError
from typer_app.text.rules import Rules
from typer_app.wording import quoted


def align_utterance(
    row: Mapping[str, Any], rules: Rules, aligner: str, optional_words: bool
) -> list[Step]:
    place = f"utterance {quoted(row['id'])}"
    with _naming(f"the reference of {place}"):
        ref = lattice(row["reference"], rules, is_reference=True, optional_words=optional_words)
    with _naming(f"the hypothesis of {place}"):
        hyp = lattice(row["hypothesis"], rules, is_reference=False, optional_words=optional_words)
    with _naming(place):
        return as_sclite(ref, hyp) if aligner == "sclite" else _at_unit_cost(ref, hyp)


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except ScorecardError as error:
        raise ScorecardError(f"In {place}, {error.cause}.", error.remedy) from None


def _at_unit_cost(reference: Sequence[Node], hypothesis: Sequence[Node]) -> list[Step]:
    """The search chooses the reading, which is then aligned as if it had been written plainly."""
    if all(node.kind is Kind.WORD for node in (*reference[1:], *hypothesis[1:])):
        return _plainly(reference[1:], hypothesis[1:])
    steps = []
    for plain, group in groupby(fewest_errors(reference, hypothesis), lambda s: s.op in "CSDI"):
        found = list(group)
        if plain:
            found = _plainly([s.ref for s in found if s.ref], [s.hyp for s in found if s.hyp])
        steps += found
    return steps


def _plainly(reference: Sequence[Node], hypothesis: Sequence[Node]) -> list[Step]:
    ops = operations([node.word for node in reference], [node.word for node in hypothesis])
    ref, hyp = iter(reference), iter(hypothesis)
    return [
        Step(op, None if op == "I" else next(ref), None if op == "D" else next(hyp)) for op in ops
    ]
