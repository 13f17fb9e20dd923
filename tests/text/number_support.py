from functools import cache
from pathlib import Path

from typer_app.align.levenshtein import operations
from typer_app.alignment import Alignment
from typer_app.text.leniency import Leniency
from typer_app.text.resolve import resolve_normalizer


@cache
def rules_of(language, preset="fair"):
    return resolve_normalizer(preset, {}, Path()).rules(language)


@cache
def _leniency(language, preset):
    return Leniency(rules_of(language, preset).choices, language)


def _is_forgiven(language, reference, hypothesis, preset):
    rules = rules_of(language, preset)
    ref, hyp = rules.tokens(f"xq {reference} xz"), rules.tokens(f"xq {hypothesis} xz")
    parts = _leniency(language, preset).in_alignment(Alignment(ref, hyp, operations(ref, hyp)))
    for part in reversed(parts):
        hyp[part.hyp_start : part.hyp_end] = ref[part.ref_start : part.ref_end]
    return ref == hyp


def are_the_same(language, one, other, preset="fair"):
    """Whether no error is left, which must not depend on which one is the reference."""
    answer = _is_forgiven(language, one, other, preset)
    assert answer == _is_forgiven(language, other, one, preset), (one, other)
    return answer
