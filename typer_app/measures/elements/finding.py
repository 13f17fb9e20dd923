"""Find the decisive elements of a reference: marked, listed as terms, by pattern, and numbers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import polars as pl
import regex

from typer_app.errors import ScorecardError
from typer_app.measures.element_settings import ElementSettings
from typer_app.measures.elements.matching import Matcher, Search, Tokens, apart, without_clitics
from typer_app.measures.elements.patterns import is_whole
from typer_app.measures.elements.reference import RawText
from typer_app.text.tracing import CharacterRange
from typer_app.text.words import INAUDIBLE
from typer_app.wording import quoted

NUMBER_TYPE = "number"

_DIGITS = regex.compile(r"(?<!\w)\d+(?:[ .,-]\d+)*(?!\w)")


class ListedTerm(NamedTuple):
    """A term of the settings, with the tokens of each of its spellings."""

    kind: str
    text: str
    forms: tuple[Tokens, ...]


@dataclass(frozen=True)
class PlacedElement:
    """A decisive element at one place in a text."""

    kind: str
    text: str
    place: range  # among the tokens of the first reading
    forms: tuple[Tokens, ...]  # its own tokens, then its variants'
    is_unmarked: bool = False  # a number found without set-up


class ElementFinder:
    """Finds elements in one language."""

    def __init__(self, matcher: Matcher, settings: ElementSettings) -> None:
        self._matcher = matcher
        self._numbers = settings.numbers
        # Each form of each term, under its first token.
        self._terms: dict[str, list[tuple[Tokens, ListedTerm]]] = defaultdict(list)
        for kind, typed_terms in settings.terms.items():
            for typed in typed_terms:
                spellings = [spelling.strip() for spelling in typed.split("|")]
                term = ListedTerm(kind.lower(), spellings[0], tuple(map(matcher.phrase, spellings)))
                for form in filter(None, term.forms):
                    self._terms[form[0]].append((form, term))
        # All the forms in a row, so that one pass over a text tells which it may have respelled.
        entries = [entry for of_word in self._terms.values() for entry in of_word]
        self._term_words = tuple(word for form, _ in entries for word in form)
        starts = accumulate((len(form) for form, _ in entries), initial=0)
        self._term_at = dict(zip(starts, entries, strict=False))

    def may_hold_terms(self, normalized: pl.Expr) -> pl.Expr:
        """Rule out the texts that certainly have no term."""
        if self._terms and self._matcher.respeller.changes_words:
            return pl.lit(True)
        phrases = [" ".join(form) for entries in self._terms.values() for form, _ in entries]
        return normalized.str.contains_any(phrases) if phrases else pl.lit(False)

    def elements(
        self,
        reference: RawText,
        marked: Sequence[Mapping[str, Any]],
        matched: Sequence[tuple[str, CharacterRange]],
        turns: Sequence[int],
    ) -> list[PlacedElement]:
        """Find all the elements, in the order spoken.

        `matched` is what the patterns found, and `turns` has the offset of each turn. One place
        under one type is one element, with all its variants.
        """
        elements = [
            *self._marked(reference, marked),
            *self.terms(reference.tokens),
            *(self._at(reference, kind, span) for kind, span in matched),
        ]
        if self._numbers:
            elements += self._unmarked_numbers(reference, elements, turns)
        merged: dict[tuple[int, int, str], PlacedElement] = {}
        for element in elements:
            # Nothing is scored where there is only a tag or punctuation.
            if any(reference.tokens[index] != INAUDIBLE for index in element.place):
                key = (element.place.start, element.place.stop, element.kind.lower())
                first = merged.get(key, element)
                forms = tuple(dict.fromkeys(first.forms + element.forms))
                merged[key] = replace(first, kind=key[2], forms=forms)
        return [merged[key] for key in sorted(merged)]

    def terms(self, tokens: Sequence[str]) -> list[PlacedElement]:
        """Find the listed terms among some tokens, also with a clitic attached or respelled."""
        if not self._terms:
            return []
        places: dict[ListedTerm, list[range]] = defaultdict(list)
        bare = list(map(without_clitics, tokens))
        for start, token in enumerate(tokens):
            for first in dict.fromkeys((token, bare[start])):
                for form, term in self._terms.get(first, ()):
                    place = range(start, start + len(form))
                    if place.stop <= len(tokens) and all(
                        word in (tokens[at], bare[at]) for word, at in zip(form, place, strict=True)
                    ):
                        places[term].append(place)
        for term, place in self._respelled_terms(tuple(tokens)):
            places[term].append(place)
        by_place = {
            (place.start, place.stop, term.kind): PlacedElement(
                term.kind, term.text, place, term.forms
            )
            for term in places
            for place in apart(places[term])
        }
        return [by_place[key] for key in sorted(by_place)]

    def _respelled_terms(self, tokens: Tokens) -> Iterator[tuple[ListedTerm, range]]:
        """Find the terms that have a word in the other script, or behind a joined prefix."""
        if not self._matcher.respeller.changes_words:
            return
        starts = list(self._term_at)
        pairs = self._matcher.respeller.pairs(self._term_words, tokens)
        for start in sorted({starts[bisect_right(starts, pair.start) - 1] for pair in pairs}):
            form, term = self._term_at[start]
            yield from ((term, place) for place in Search(tokens, self._matcher).find([form]))

    def _at(self, reference: RawText, kind: str, span: CharacterRange) -> PlacedElement:
        """Make an element of some characters of the raw text."""
        text = reference.text[slice(*span)].strip() or reference.raw[slice(*span)]
        text = " ".join(text.split())
        if reference.raw.endswith("}", *span):  # a group takes in the punctuation that follows it
            text = text.rstrip(",.;:?!")
        return PlacedElement(kind, text, reference.covering(*span), (self._matcher.phrase(text),))

    def _marked(
        self, reference: RawText, marked: Sequence[Mapping[str, Any]]
    ) -> Iterator[PlacedElement]:
        """Place the elements that the test set marks, by their offsets or else by their text."""
        taken: dict[tuple[str, Tokens], set[range]] = defaultdict(set)
        occupied: set[int] = set()
        for mark in marked:
            variants = tuple(map(self._matcher.phrase, mark["variants"] or ()))
            if mark["start"] is not None:
                element = self._at(reference, mark["type"], (mark["start"], mark["end"]))
                yield replace(element, forms=element.forms + variants)
                continue
            form = self._matcher.phrase(mark["text"])
            places = self._places(reference, mark["text"], variants)
            used = taken[mark["type"].lower(), self._matcher.values(form)]
            free = [place for place in places if place not in used]
            if not free:
                how = "is listed more often than it occurs" if places else "is not"
                raise ScorecardError(
                    f"the element {quoted(mark['text'])} {how} in the reference",
                    "Write it as the reference has it, in whole words, once for each occurrence.",
                )
            # Listed elements may overlap, but an occurrence that no other has is likelier meant.
            place = next(filter(occupied.isdisjoint, free), free[0])
            used.add(place)
            occupied.update(place)
            yield PlacedElement(mark["type"], mark["text"], place, (form, *variants))

    def _places(self, reference: RawText, text: str, variants: Sequence[Tokens]) -> list[range]:
        """Find an element without offsets, by the first of three searches that succeeds."""
        for forms in ([self._matcher.phrase(text)], variants):
            if places := apart(reference.search.find(forms)):
                return places
        # In a later reading, or beside punctuation that the normalizer keeps.
        typed = regex.finditer(regex.escape(text), reference.raw, regex.IGNORECASE)
        spans = [match.span() for match in typed if is_whole(reference.raw, *match.span())]
        return apart([place for span in spans if (place := reference.covering(*span))])

    def _unmarked_numbers(
        self, reference: RawText, others: Sequence[PlacedElement], turns: Sequence[int]
    ) -> list[PlacedElement]:
        """Find the numbers outside other elements, and cut them at pauses and at new turns."""
        tokens = reference.tokens.copy()
        for other in others:
            tokens[other.place.start : other.place.stop] = [INAUDIBLE] * len(other.place)
        new_turns = {reference.covering(start, start + 1).start for start in turns}
        places = []
        for run in self._matcher.numbers.runs(tokens):
            edges = [at for at in run[1:] if at in new_turns or reference.pauses_before(at)]
            if not edges:
                places.append(run)
                continue
            for start, stop in pairwise([run.start, *edges, run.stop]):
                parts = self._matcher.numbers.runs(tokens[start:stop])
                places += [range(start + part.start, start + part.stop) for part in parts]
        if self._matcher.rules.choices.digits == "spell":  # and perhaps in words we cannot parse
            taken = {at for place in (*places, *(other.place for other in others)) for at in place}
            spelled = (
                reference.covering(*digits.span()) for digits in _DIGITS.finditer(reference.text)
            )
            places += [place for place in spelled if taken.isdisjoint(place)]
        phrases = [tuple(tokens[place.start : place.stop]) for place in places]
        return [
            PlacedElement(NUMBER_TYPE, " ".join(phrase), place, (phrase,), is_unmarked=True)
            for phrase, place in zip(phrases, places, strict=True)
        ]
