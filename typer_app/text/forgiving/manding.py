"""One Manding word in two scripts or two spellings, and a contraction against its full form."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from typer_app.text.forgiving.matcher import HYP, OPS, REF, Matcher
from typer_app.text.forgiving.stretch import Kind, Match, Phrase, Stretch
from typer_app.text.manding import APOSTROPHE, NKO_LETTER, ends_unfinished, readings
from typer_app.text.phonemes import manding_sounds
from typer_app.text.rules import Rules

Sounds = tuple[str, ...]


class _Word(NamedTuple):
    """A token, or the two of a contraction that was typed with a space."""

    start: int
    end: int
    text: str


class Manding(Matcher):
    """Matches words that are read as the same phonemes."""

    def __init__(self, rules: Rules) -> None:
        self._sounds = manding_sounds(rules)
        self._full_forms = {
            self._sounds.of_word(stem): set(map(self._sounds.of_word, words))
            for stem, words in rules.choices.contractions.items()
        }

    def suspects(self) -> pl.Expr:
        # N'Ko against N'Ko can match only in a contraction.
        signs = r"[\p{Latin}'ߴߵ]"
        return OPS.str.contains("S") & (REF.str.contains(signs) | HYP.str.contains(signs))

    def stand_ins(self, ref: Phrase, hyp: Phrase) -> dict[str, str]:
        by_sound, said = {self._key(word): word for word in ref}, set(ref)
        return {
            word: alike
            for word in hyp
            if word not in said
            and (alike := by_sound.get(self._key(word)))
            and _kind(alike, word) == "script"
        }

    def matches(self, stretch: Stretch) -> set[Match]:
        return {
            Match(i, i_end, j, j_end, _kind(stretch.ref[i], stretch.hyp[j]))
            for ref in readings(stretch.ref)
            for hyp in readings(stretch.hyp)
            for i, i_end, j, j_end in self._pairs(ref, hyp)
            if stretch.ref[i:i_end] != stretch.hyp[j:j_end]
        }

    def _pairs(self, ref: Phrase, hyp: Phrase) -> Iterator[tuple[int, int, int, int]]:
        ref_words, hyp_words = list(self._words(ref)), list(self._words(hyp))
        by_sound = defaultdict(list)
        for other in hyp_words:
            by_sound[self._key(other.text)].append(other)
        for word in ref_words:
            for other in by_sound[self._key(word.text)]:
                # Between two N'Ko words a difference is mostly one of tone, which N'Ko spells.
                is_nko = NKO_LETTER.match(word.text) and NKO_LETTER.match(other.text)
                if not is_nko or word.text == other.text:
                    yield word.start, word.end, other.start, other.end
            for start, end in self._in_full(word.text, hyp):
                yield word.start, word.end, start, end
        for other in hyp_words:
            for start, end in self._in_full(other.text, ref):
                yield start, end, other.start, other.end

    def _words(self, tokens: Phrase) -> Iterator[_Word]:
        for at, token in enumerate(tokens):
            yield _Word(at, at + 1, token)
            following = tokens[at + 1 : at + 2]
            if following and ends_unfinished(*map(self._sounds.of_word, (token, *following))):
                apostrophe = "" if APOSTROPHE.match(token[-1]) else "'"
                yield _Word(at, at + 2, token + apostrophe + following[0])

    def _key(self, word: str) -> tuple[Sounds, bool]:
        """Give what two spellings of a word share. `k'a` sounds like `ka`, but is two words."""
        return self._sounds.of_older_spelling(word), bool(APOSTROPHE.search(word))

    def _in_full(self, contraction: str, tokens: Phrase) -> Iterator[tuple[int, int]]:
        """Find where the tokens write out a contraction."""
        *stems, last = APOSTROPHE.split(contraction)
        if not (stems and last):
            return
        for end in range(len(stems), len(tokens)):
            start = end - len(stems)
            if self._key(tokens[end]) == self._key(last) and all(
                map(self._is_full_form, stems, tokens[start:end])
            ):
                yield start, end + 1

    def _is_full_form(self, stem: str, word: str) -> bool:
        if listed := self._full_forms.get(self._sounds.of_word(stem)):
            return self._sounds.of_word(word) in listed
        return self._sounds.lacks_only_last_vowel(stem, word)


def _kind(ref: str, hyp: str) -> Kind:
    return "spelling" if bool(NKO_LETTER.match(ref)) == bool(NKO_LETTER.match(hyp)) else "script"
