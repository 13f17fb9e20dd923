"""An alignment as it is shown: the words around each error, in runs of one direction."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

import regex
from rapidfuzz.distance import Levenshtein

from typer_app.store import Row
from typer_app.text.letters import UNSPACED
from typer_app.text.scripts import RIGHT_TO_LEFT
from typer_app.wording import shortened

MOST_SHOWN = 250  # steps; a longer utterance shows only the passages around its errors
CONTEXT = 6
_LONGEST_RUN = 40
_LONGEST_TOKEN = 80
_ERRORS = "SDI"
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_NEEDLESS_SPACE = regex.compile(rf" (?=[{UNSPACED}])(?<=[{UNSPACED}]\p{{M}}* )")
_GRAPHEME = regex.compile(r"\X")
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}


@dataclass
class Piece:
    op: str  # C, S, D, I, F (forgiven), or G for a gap
    direction: str
    ref: list[str] = field(default_factory=list)
    hyp: list[str] = field(default_factory=list)
    steps: int = 0

    @property
    def said(self) -> str:
        return _joined(self.ref)

    @property
    def written(self) -> str:
        return _joined(self.hyp)

    @property
    def letters(self) -> list[tuple[str, bool]]:
        """What was written, with the wrong letters flagged where most are right."""
        said, written = _GRAPHEME.findall(self.said), _GRAPHEME.findall(self.written)
        if Levenshtein.normalized_similarity(said, written) < 0.6:
            return [(self.written, False)]
        return [
            ("".join(written[block.dest_start : block.dest_end]), block.tag != "equal")
            for block in Levenshtein.opcodes(said, written)
            if block.tag != "delete"
        ]


@dataclass(frozen=True)
class Passages:
    direction: str
    runs: list[tuple[str, list[Piece]]]
    kinds: str  # of errors
    is_cut: bool  # errors were left out


def passages(utterance: Row, direction: str) -> Passages:
    """For a row of utterance_scores."""
    ops, ref, hyp = utterance["ops"], utterance["ref_tokens"], utterance["hyp_tokens"]
    pieces = _pieces(ops, iter(ref.split(" ")), iter(hyp.split(" ")), direction)
    runs = [(way, list(run)) for way, run in groupby(pieces, lambda piece: piece.direction)]
    shown = sum(piece.steps for piece in pieces if piece.op in _ERRORS)
    kinds = "".join(op for op in _ERRORS if op in ops)
    return Passages(direction, runs, kinds, shown < sum(map(ops.count, _ERRORS)))


def direction_of(utterance: Row, script: str) -> str:
    """A Darija sentence runs right to left even when it opens with three French words."""
    text = utterance["ref_tokens"] or utterance["hyp_tokens"]
    found = list(filter(None, map(_direction, text[:2000].split())))
    is_expected = script in RIGHT_TO_LEFT or "+" in utterance["language"]
    return "rtl" if found.count("rtl") > (0 if is_expected else len(found) / 2) else "ltr"


@lru_cache(maxsize=1 << 16)
def _direction(token: str) -> str | None:
    kinds = map(unicodedata.bidirectional, token)
    return next((_DIRECTIONS[kind] for kind in kinds if kind in _DIRECTIONS), None)


def _shown_steps(ops: str) -> set[int]:
    if len(ops) <= MOST_SHOWN or not ops.strip("CFO"):
        return set(range(MOST_SHOWN))
    shown: set[int] = set()
    # A system that loops writes hundreds of words in a row; the start tells the story.
    for errors in regex.finditer(r"S+|D+|I+", ops):
        start, end = errors.span()
        if end - start > _LONGEST_RUN:
            shown.update(range(max(0, start - CONTEXT), start + _LONGEST_RUN))
        else:
            shown.update(range(max(0, start - CONTEXT), end + CONTEXT))
        if len(shown) >= MOST_SHOWN:
            break
    return shown


def _pieces(ops: str, refs: Iterator[str], hyps: Iterator[str], base: str) -> list[Piece]:
    shown, direction = _shown_steps(ops), base
    pieces: list[Piece] = []
    for step, op in enumerate(ops):
        ref = "" if op in "IF" else next(refs)
        hyp = "" if op in "DO" else next(hyps)
        if step not in shown:
            op, direction, ref, hyp = "G", base, "", ""
        # Numbers and added words go with the word before them, so the reference keeps its order.
        direction = _direction(ref) or direction
        op = op.replace("O", "C")
        is_word_for_word = op == "S" and not _UNSPACED.match(ref)
        if (
            is_word_for_word
            or not pieces
            or (pieces[-1].op, pieces[-1].direction) != (op, direction)
        ):
            pieces.append(Piece(op, direction))
        pieces[-1].steps += 1
        pieces[-1].ref += [shortened(ref, _LONGEST_TOKEN)] * bool(ref)
        pieces[-1].hyp += [shortened(hyp, _LONGEST_TOKEN)] * bool(hyp)
    return pieces


def _joined(tokens: list[str]) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(tokens))
