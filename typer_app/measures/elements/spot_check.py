"""The spot check: look for the elements that someone heard in transcripts with no reference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import polars as pl
from rapidfuzz import fuzz

from typer_app.measures.elements.matching import Matcher, Tokens
from typer_app.measures.elements.reference import RawText
from typer_app.text.normalizer import Normalizer

SPOTS = pl.Schema(
    {
        "call": pl.String,  # as the transcripts spell it
        "element_type": pl.String,
        "text": pl.String,
        "matched": pl.Boolean,
        "overrule": pl.Boolean,
        "nearest": pl.String,  # the passage that matched, or that comes closest
    }
)
CONTEXT_TOKENS = 3


def check_spots(sheet: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Check each row of a sheet, which comes with its call's `hypothesis` and `language`."""
    matcher_for = cache(lambda tag: Matcher(normalizer, tag))
    results: dict[int, tuple[bool, str]] = {}
    for call in sheet.with_row_index().partition_by("call"):
        matcher = matcher_for("+".join(call["language"].unique(maintain_order=True)))
        transcript = _Transcript(call["hypothesis"][0], matcher)
        results.update(zip(call["index"], transcript.check(call.to_dicts()), strict=True))
    checked = [results[index] for index in sorted(results)]
    columns = pl.DataFrame(checked, ["matched", "nearest"], orient="row")
    return sheet.hstack(columns).select(SPOTS.names())


class _Transcript:
    def __init__(self, text: str, matcher: Matcher) -> None:
        self._matcher = matcher
        text = matcher.rules.without_patterns(text)
        self._tokens = matcher.rules.tokens(text)
        self._raw = RawText(text, matcher, self._tokens)

    def check(self, rows: Sequence[Mapping[str, Any]]) -> Iterator[tuple[bool, str]]:
        """Tell for each element whether it is there, and give the passage that shows it."""
        forms = [list(map(self._matcher.phrase, [row["text"], *row["variants"]])) for row in rows]
        places = list(map(self._raw.search.find, forms))
        everywhere = {place for of_row in places for place in of_row}
        used: dict[Tokens, set[int]] = defaultdict(set)  # what is listed twice must occur twice
        for (form, *_), candidates in zip(forms, places, strict=True):
            taken = used[self._matcher.values(form)]
            for place in candidates:
                if taken.isdisjoint(place) and not self._runs_on(place, everywhere):
                    taken.update(place)
                    yield True, self._passage(place)
                    break
            else:
                yield False, self._nearest(form, taken)

    def _runs_on(self, place: range, listed_places: set[range]) -> bool:
        """Tell whether a digit stands beside a number, with no pause and no element to own it."""
        whole = self._matcher.whole_number(self._tokens, place)
        before = whole.start < place.start and not (
            self._raw.pauses_before(place.start)
            or any(other.stop == place.start for other in listed_places)
        )
        after = whole.stop > place.stop and not (
            self._raw.pauses_before(place.stop)
            or any(other.start == place.stop for other in listed_places)
        )
        return before or after

    def _nearest(self, form: Tokens, taken: set[int]) -> str:
        """Find the passage that is most like an element, outside the tokens that are taken."""
        wanted = self._matcher.values(form)
        if not wanted:
            return ""
        # In the other script, only the words that did arrive can show where the element was.
        respelled = self._matcher.respeller.towards(form, tuple(self._tokens))
        units = self._matcher.numbers.units(respelled.tokens if respelled else self._tokens)
        if respelled:
            sources = (respelled.source_of(range(unit.start, unit.stop)) for unit in units)
            units = [
                unit._replace(start=source.start, stop=source.stop)
                for unit, source in zip(units, sources, strict=True)
            ]
        units = [unit for unit in units if unit.start not in taken]
        if not units:
            return ""
        text, owners = "", []
        for unit in units:
            text += unit.value
            owners += [unit] * len(unit.value)
        best = fuzz.partial_ratio_alignment("".join(wanted), text)
        if best is None or best.score == 0:
            return ""
        return self._passage(range(owners[best.dest_start].start, owners[best.dest_end - 1].stop))

    def _passage(self, place: range) -> str:
        stop = min(place.stop + CONTEXT_TOKENS, len(self._tokens))
        return self._raw.passage(range(max(place.start - CONTEXT_TOKENS, 0), stop))
