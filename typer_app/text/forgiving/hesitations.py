"""Hesitations, such as `um` and `euh`, which a transcript may have or leave out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import polars as pl
from rapidfuzz.distance import Levenshtein

from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import HYP, REF, Matcher, has_any
from typer_app.text.forgiving.raw_text import RawText
from typer_app.text.forgiving.stretch import Match, Phrase, Stretch
from typer_app.text.leniency import Leniency
from typer_app.text.rules import Rules


class Hesitations(Matcher):
    """Matches a hesitation with nothing, or with another. In the place of a word it is an error."""

    def __init__(self, rules: Rules, letters: FreeLetters) -> None:
        listed, words = (
            set(map(letters.of_phrase, entries))
            for entries in (rules.choices.hesitations, rules.choices.not_hesitations)
        )
        self._phrases = listed - words - {()}
        self._starting_with: dict[str, list[Phrase]] = defaultdict(list)  # the longest first
        for phrase in sorted((listed | words) - {()}, key=len, reverse=True):
            self._starting_with[phrase[0]].append(phrase)
        self._abbreviations = {entry for group in rules.choices.spellings for entry in group}
        self._numbers = Leniency(rules.choices, rules.language, fold=letters.of_token)
        self.words = {phrase[0] for phrase in self._phrases if len(phrase) == 1}
        self._openings = {phrase[0] for phrase in self._phrases}

    def suspects(self) -> pl.Expr:
        listed = [" ".join(phrase) for phrase in self._phrases]
        return has_any(REF, listed) | has_any(HYP, listed)

    def matches(self, stretch: Stretch) -> Iterator[Match]:
        """Align the words alone, and then look at the hesitations between the correct ones."""
        ref, hyp = stretch.ref, stretch.hyp
        if self._openings.isdisjoint(ref) and self._openings.isdisjoint(hyp):
            return
        ref_words, hyp_words = self._words(ref, stretch), self._words(hyp, stretch)
        steps = Levenshtein.opcodes([ref[i] for i in ref_words], [hyp[j] for j in hyp_words])
        paired = [
            (ref_words[step.src_start + at], hyp_words[step.dest_start + at])
            for step in steps
            if step.tag in ("equal", "replace")
            for at in range(step.src_end - step.src_start)
        ]
        for (i, j), (i_end, j_end) in pairwise([(-1, -1), *paired, (len(ref), len(hyp))]):
            if i_end + j_end > i + j + 2 and ref[i + 1 : i_end] != hyp[j + 1 : j_end]:
                yield from _in_gap(range(i + 1, i_end), range(j + 1, j_end), ref_words, hyp_words)

    def forgiven(self, stretch: Stretch) -> list[Match]:
        return list(self.matches(stretch))  # they never overlap

    def _words(self, tokens: Phrase, stretch: Stretch) -> list[int]:
        """Give the places of the tokens that are no hesitations."""
        hesitations: set[int] = set()
        done = 0
        for at, token in enumerate(tokens):
            if token in self._starting_with and at >= done:
                listed = self._starting_with[token]
                phrase = next((p for p in listed if tokens[at : at + len(p)] == p), ())
                done = at + len(phrase)
                if phrase in self._phrases and not self._is_meant(tokens, at, stretch.raw):
                    hesitations.update(range(at, done))
        return [at for at in range(len(tokens)) if at not in hesitations]

    def _is_meant(self, tokens: Phrase, at: int, raw: RawText) -> bool:
        """Tell whether what looks like a hesitation is a word here: 5 mm, the ER, or uh-uh."""
        token = tokens[at]
        if at and token in self._abbreviations and self._is_number(tokens[at - 1]):
            return True
        around = pairwise(tokens[max(at - 1, 0) : at + 2])
        return raw.is_capitalized(token) or not raw.hyphenated.isdisjoint(around)

    def _is_number(self, token: str) -> bool:
        return token[-1].isdigit() or self._numbers.is_number_in_words([token])


def _in_gap(ref: range, hyp: range, ref_words: list[int], hyp_words: list[int]) -> Iterator[Match]:
    """Match the hesitations between two pairs of words. At most one side has words there."""
    dropped, added = [i for i in ref if i in ref_words], [j for j in hyp if j in hyp_words]
    if not dropped and not added:
        yield Match(ref.start, ref.stop, hyp.start, hyp.stop, "hesitation")
        return
    # As many hesitations as the other side has words stand in their place, and stay errors.
    spare_ref = [i for i in ref if i not in dropped][len(added) :]
    spare_hyp = [j for j in hyp if j not in added][len(dropped) :]
    if dropped:
        yield from (Match(i, i + 1, hyp.start, hyp.start, "hesitation") for i in spare_ref)
        yield from (Match(ref.stop, ref.stop, j, j + 1, "hesitation") for j in spare_hyp)
    else:
        yield from (Match(ref.start, ref.start, j, j + 1, "hesitation") for j in spare_hyp)
        yield from (Match(i, i + 1, hyp.stop, hyp.stop, "hesitation") for i in spare_ref)
