"""Draw a piece of an alignment: phrases, in runs of one writing direction.

The HTML is built here because a template took a quarter of the whole build for it.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import NamedTuple

import regex
from markupsafe import Markup
from rapidfuzz.distance import Levenshtein

from typer_app.align import markup
from typer_app.alignment import HYP_ONLY_OPS, Alignment
from typer_app.errors import ScorecardError
from typer_app.measures.causes.word_pairs import likeliest_pairs, phrase
from typer_app.messages import Locale, Text, message, plural
from typer_app.report.cause_labels import CAUSE_LABELS
from typer_app.text.scripts import RIGHT_TO_LEFT
from typer_app.unspaced import UNSPACED
from typer_app.wording import shortened

MOST_ADDED = 120  # words in a row; a system that loops writes thousands
_LONGEST_TOKEN = 80
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_GRAPHEME = regex.compile(r"\X")
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_CORRECT_OR_NOT = re.compile("C+|[^C]+")
_FORGIVEN_TITLE = message("Opposite an inaudible passage: not an error")
_MATCH_TITLES = {
    "script": message("The same in another script: not an error"),
    "chinese_script": message("The same in the other Chinese script: not an error"),
    "number": message("The same number: not an error"),
    "spelling": message("Another spelling: not an error"),
    "spacing": message("Other spaces: not an error"),
    "hesitation": message("A hesitation: not an error"),
}


class ForgivenSteps(NamedTuple):
    """Steps that count as correct, and what the system wrote there."""

    steps: range
    kind: str
    written: str


@dataclass
class DrawnWords:
    """Words that are drawn as one phrase, because they share an operation and a cause."""

    op: str  # C, S, D, I, F (opposite an inaudible passage) or M (matched, but written otherwise)
    direction: str
    cause: str | None  # for M, the kind of forgiveness
    ref: list[str] = field(default_factory=list)
    hyp: list[str] = field(default_factory=list)
    steps: range = range(0)  # of the passage

    def span_of(self, step: int) -> tuple[int, int]:
        """Find the word at one step of a dropped or added phrase: its first character and stop."""
        words, nth = self.ref or self.hyp, step - self.steps.start
        stop = len(_joined(words[: nth + 1]))
        return stop - len(_joined([words[nth]])), stop

    @property
    def ref_text(self) -> str:
        return _joined(self.ref)

    @property
    def hyp_text(self) -> str:
        return _joined(self.hyp[: len(self.hyp) - self.unshown])

    @property
    def unshown(self) -> int:
        """Count the added words that are too many to draw."""
        return max(0, len(self.hyp) - MOST_ADDED) if self.op in HYP_ONLY_OPS else 0

    @property
    def letters(self) -> list[tuple[str, bool]]:
        """Cut the hypothesis into letters, with the wrong ones flagged where most are right."""
        ref, hyp = map(_graphemes, (self.ref_text, self.hyp_text))
        if Levenshtein.normalized_similarity(ref, hyp) < 0.6:
            return [(self.hyp_text, False)]
        return [
            ("".join(hyp[block.dest_start : block.dest_end]), block.tag != "equal")
            for block in Levenshtein.opcodes(ref, hyp)
            if block.tag != "delete"
        ]


DirectionRun = tuple[str, list[DrawnWords]]  # ltr or rtl, and the phrases that run that way


@lru_cache(maxsize=1 << 16)
def _graphemes(text: str) -> list[str]:
    return _GRAPHEME.findall(text)


def direction_runs(
    alignment: Alignment,
    direction: str,
    causes: Mapping[int, str],
    forgiven: Sequence[ForgivenSteps] = (),
) -> list[DirectionRun]:
    """Group the steps into phrases, and the phrases by direction. `causes` are by step, from 0."""
    phrases: list[DrawnWords] = []
    step = 0
    for pair, match in _pairs_and_matches(alignment, forgiven):
        first = pair.ref[0] if pair.ref else ""
        # Numbers and added words go with the word before them, so the reference keeps its order.
        direction = _direction(first) or direction
        if match:
            phrases.append(
                DrawnWords("M", direction, match.kind, [*pair.ref], match.written.split())
            )
            step += len(pair.ops)
            continue
        op = "S" if "S" in pair.ops else pair.ops[0].replace("O", "C")
        kind = (op, direction, causes.get(step))
        last = phrases[-1] if phrases else None
        is_word_for_word = op == "S" and not _UNSPACED.match(first)
        if is_word_for_word or not last or (last.op, last.direction, last.cause) != kind:
            phrases.append(DrawnWords(*kind, steps=range(step, step)))
        phrases[-1].ref += pair.ref
        phrases[-1].hyp += pair.hyp
        step += len(pair.ops)
        phrases[-1].steps = range(phrases[-1].steps.start, step)
    return [(way, list(run)) for way, run in groupby(phrases, lambda words: words.direction)]


def html(runs: Sequence[DirectionRun], locale: Locale) -> Markup:
    """Draw the reference along the line, with the hypothesis under it where the two differ."""
    line = ""
    for direction, phrases in runs:
        inner = " ".join(_phrase_html(words, locale) for words in phrases)
        line += f'<span dir="{direction}">{inner}</span> '
    return Markup(line.replace("\n", "&#10;").replace("\r", "&#13;"))


def _phrase_html(words: DrawnWords, locale: Locale) -> str:
    if words.op == "C":
        return escape(words.ref_text)
    if words.op == "F":
        title = _title(_FORGIVEN_TITLE, locale)
        return f'<i{title} dir="auto">[{escape(words.hyp_text)}]</i>{_unshown_html(words, locale)}'
    if words.op == "M":
        return _match_html(words, locale)
    if words.op == "D":
        inner = f"<del>{escape(words.ref_text)}</del>"
    elif words.op == "I":
        inner = f'<ins dir="auto">{escape(words.hyp_text)}</ins>'
    else:
        letters = "".join(
            f"<mark>{escape(text)}</mark>" if is_wrong else escape(text)
            for text, is_wrong in words.letters
        )
        inner = f"<del>{escape(words.ref_text)}</del> <ins>{letters}</ins>"
    title = _title(CAUSE_LABELS[words.cause], locale) if words.cause else ""
    return f'<span class="{words.op}"{title}>{inner}</span>{_unshown_html(words, locale)}'


def _match_html(words: DrawnWords, locale: Locale) -> str:
    """Set what the system wrote under the reference. A dash stands for a hesitation's absence."""
    title = _title(_MATCH_TITLES[words.cause], locale) if words.cause else ""
    said, written = (escape(text) or "–" for text in (words.ref_text, words.hyp_text))
    return f'<span class="M"{title}><span>{said}</span> <bdi>{written}</bdi></span>'


@lru_cache(maxsize=256)
def _title(label: Text, locale: Locale) -> str:
    return f' title="{escape(label.in_locale(locale))}"'


def _unshown_html(words: DrawnWords, locale: Locale) -> str:
    if not words.unshown:
        return ""
    more = plural("and {count} more word", "and {count} more words", words.unshown)
    return f' <i dir="auto" lang="{locale.tag}">{escape(more.in_locale(locale))}</i>'


def _pairs_and_matches(
    alignment: Alignment, forgiven: Sequence[ForgivenSteps]
) -> Iterator[tuple[Alignment, ForgivenSteps | None]]:
    """Pair the words up, with each forgiven stretch as one pair."""
    done = 0
    for match in forgiven:
        start, stop = match.steps.start, match.steps.stop
        # One kind may forgive inside another's stretch, and a passage may end inside one.
        is_whole = stop <= len(alignment.ops) and not alignment.ops[start:stop].strip("CO")
        if start >= done and is_whole:
            yield from ((pair, None) for pair in _pairs(alignment[done:start]))
            yield alignment[start:stop], match
            done = stop
    yield from ((pair, None) for pair in _pairs(alignment[done:] if done else alignment))


def _pairs(alignment: Alignment) -> Iterator[Alignment]:
    """Pair the words up. Correct words in one direction are one pair, which is quicker to draw."""
    for part in alignment.parts(_CORRECT_OR_NOT):
        is_one_step = len(part.ops) == 1
        if is_one_step or (part.ops[0] == "C" and len(set(map(_direction, part.ref))) == 1):
            yield part
        else:
            yield from likeliest_pairs(part)


def direction_of(tokens: str, language: str, script: str) -> str:
    """Choose a line's direction. Darija runs right to left even after three French words."""
    directions = list(filter(None, map(_direction, tokens[:2000].split())))
    is_expected = script in RIGHT_TO_LEFT or "+" in language
    return "rtl" if directions.count("rtl") > (0 if is_expected else len(directions) / 2) else "ltr"


def without_alternatives(reference: str) -> str:
    """Write a reference for a reader: { 2020 / twenty twenty } becomes 2020."""
    try:
        blanked, groups = markup.first_reading(reference)
    except ScorecardError:  # another tool aligned it, and took the braces for text
        return reference
    pieces, done = [], 0
    for start, end in groups:
        pieces += [blanked[done:start], " ".join(blanked[start:end].split())]
        done = end
    return "".join([*pieces, blanked[done:]])


@lru_cache(maxsize=1 << 16)
def _direction(token: str) -> str | None:
    """Find the direction of a token's first letter. A number has none."""
    kinds = map(unicodedata.bidirectional, token)
    return next((_DIRECTIONS[kind] for kind in kinds if kind in _DIRECTIONS), None)


def _joined(tokens: list[str]) -> str:
    if len(tokens) == 1:
        return shortened(tokens[0], _LONGEST_TOKEN)
    return phrase([shortened(token, _LONGEST_TOKEN) for token in tokens])
