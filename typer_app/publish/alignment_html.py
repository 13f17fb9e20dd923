"""A piece of an alignment as it is drawn: phrases, in runs of one writing direction."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import groupby

import regex
from markupsafe import Markup
from rapidfuzz.distance import Levenshtein

from typer_app.align import markup
from typer_app.errors import ScorecardError
from typer_app.measures.causes.kinds import CAUSE_LABELS
from typer_app.measures.causes.word_pairs import WordPair, likeliest_pairs, phrase
from typer_app.text.letters import UNSPACED
from typer_app.text.scripts import RIGHT_TO_LEFT
from typer_app.wording import counted, shortened

MOST_ADDED = 120  # words in a row; a system that loops writes thousands
_LONGEST_TOKEN = 80
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_GRAPHEME = regex.compile(r"\X")
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}


@dataclass
class DrawnWords:
    op: str  # C, S, D, I or F (forgiven)
    direction: str
    cause: str | None
    ref: list[str] = field(default_factory=list)
    hyp: list[str] = field(default_factory=list)

    @property
    def said(self) -> str:
        return _joined(self.ref)

    @property
    def written(self) -> str:
        return _joined(self.hyp[: len(self.hyp) - self.unshown])

    @property
    def unshown(self) -> int:
        return max(0, len(self.hyp) - MOST_ADDED) if self.op in "IF" else 0

    @property
    def letters(self) -> list[tuple[str, bool]]:
        """What was written, with the wrong letters flagged where most are right."""
        said, written = map(_graphemes, (self.said, self.written))
        if Levenshtein.normalized_similarity(said, written) < 0.6:
            return [(self.written, False)]
        return [
            ("".join(written[block.dest_start : block.dest_end]), block.tag != "equal")
            for block in Levenshtein.opcodes(said, written)
            if block.tag != "delete"
        ]


@lru_cache(maxsize=1 << 16)
def _graphemes(text: str) -> list[str]:
    return _GRAPHEME.findall(text)


def runs(
    ops: str, said: Sequence[str], written: Sequence[str], direction: str, causes: Mapping[int, str]
) -> list[tuple[str, list[DrawnWords]]]:
    """`causes` are by step, from 0."""
    phrases: list[DrawnWords] = []
    step = 0
    for pair in _pairs(ops, said, written):
        op = "S" if "S" in pair.ops else pair.ops[0].replace("O", "C")
        first = pair.said[0] if pair.said else ""
        # Numbers and added words go with the word before them, so the reference keeps its order.
        direction = _direction(first) or direction
        kind = (op, direction, causes.get(step))
        last = phrases[-1] if phrases else None
        is_word_for_word = op == "S" and not _UNSPACED.match(first)
        if is_word_for_word or not last or (last.op, last.direction, last.cause) != kind:
            phrases.append(DrawnWords(*kind))
        phrases[-1].ref += pair.said
        phrases[-1].hyp += pair.written
        step += len(pair.ops)
    return [(way, list(run)) for way, run in groupby(phrases, lambda each: each.direction)]


def html(drawn: Sequence[tuple[str, list[DrawnWords]]]) -> Markup:
    """The reference runs along the line; what the system wrote sits under it.

    A template would take a quarter of the whole build for this.
    """
    spans = (f'<span dir="{way}">{" ".join(map(_html, run))}</span> ' for way, run in drawn)
    return Markup("".join(spans).replace("\n", "&#10;").replace("\r", "&#13;"))


def _html(shown: DrawnWords) -> str:
    if shown.op == "C":
        return escape(shown.said)
    if shown.op == "D":
        inner = f"<del>{escape(shown.said)}</del>"
    elif shown.op == "S":
        letters = (
            f"<mark>{escape(x)}</mark>" if wrong else escape(x) for x, wrong in shown.letters
        )
        inner = f"<del>{escape(shown.said)}</del> <ins>{''.join(letters)}</ins>"
    else:
        inner = escape(shown.written)
    more = ""
    if shown.unshown:
        more = f' <i dir="ltr" lang="en">and {counted(shown.unshown, "more word")}</i>'
    if shown.op == "F":
        return (
            f'<i title="Opposite an inaudible passage: not an error" dir="auto">[{inner}]</i>{more}'
        )
    inner = f'<ins dir="auto">{inner}</ins>' if shown.op == "I" else inner
    title = f' title="{CAUSE_LABELS[shown.cause]}"' if shown.cause else ""
    return f'<span class="{shown.op}"{title}>{inner}</span>{more}'


def _pairs(ops: str, said: Sequence[str], written: Sequence[str]) -> Iterator[WordPair]:
    """Correct words in one direction come as one pair, as they need no look one by one."""
    i = j = 0
    for run in re.findall("C+|[^C]+", ops):
        refs = tuple(said[i : i + len(run) - run.count("I") - run.count("F")])
        hyps = tuple(written[j : j + len(run) - run.count("D") - run.count("O")])
        if run[0] == "C" and len(set(map(_direction, refs))) == 1:
            yield WordPair(run, refs, hyps)
        else:
            yield from likeliest_pairs(run, refs, hyps)
        i, j = i + len(refs), j + len(hyps)


def direction_of(tokens: str, language: str, script: str) -> str:
    """A Darija sentence runs right to left even when it opens with three French words."""
    found = list(filter(None, map(_direction, tokens[:2000].split())))
    is_expected = script in RIGHT_TO_LEFT or "+" in language
    return "rtl" if found.count("rtl") > (0 if is_expected else len(found) / 2) else "ltr"


def first_reading(reference: str) -> str:
    """Without the markup of alternatives: of { 2020 / twenty twenty }, the first."""
    try:
        parts = list(markup.pieces(reference, optional_words=False))
    except ScorecardError:  # another tool aligned it, and took the braces for text
        return reference
    groups = [[""]]  # the readings of each open group, inside the whole text
    for part in parts:
        if part.kind == "{":
            groups.append([""])
        elif part.kind == "/":
            groups[-1].append("")
        else:
            text = groups.pop()[0].strip() if part.kind == "}" else part.text
            groups[-1][-1] += text
    return groups[0][0]


@lru_cache(maxsize=1 << 16)
def _direction(token: str) -> str | None:
    kinds = map(unicodedata.bidirectional, token)
    return next((_DIRECTIONS[kind] for kind in kinds if kind in _DIRECTIONS), None)


def _joined(tokens: list[str]) -> str:
    if len(tokens) == 1:
        return shortened(tokens[0], _LONGEST_TOKEN)
    return phrase([shortened(token, _LONGEST_TOKEN) for token in tokens])
