"""A language's published passages, as an index that its pages load when a reader first filters."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from typer_app.alignment import ERROR_OPS
from typer_app.measures.causes.word_pairs import phrase
from typer_app.publish.alignment_html import DrawnWords
from typer_app.publish.passages import Passage
from typer_app.publish.quotes import Quote
from typer_app.store.queries.utterances import Occurrence


@dataclass(frozen=True)
class Published:
    """A passage that a page shows. The index is made from these alone, so it leaks nothing."""

    quote: Quote
    passage: Passage
    address: str  # of its page


class SearchIndex:
    """Knows which speakers, causes, types and confusions a filter would find."""

    def __init__(self, published: Sequence[Published]) -> None:
        self.published = published
        self.addresses = {entry.passage.anchor: entry.address for entry in published}
        passages = [entry.passage for entry in published]
        self.speakers = {passage.speaker for passage in passages}
        self.causes = {cause for passage in passages for cause in passage.causes.values()}
        self.element_types = {loss["element_type"] for passage in passages for loss in passage.lost}
        self.confusions = Counter(
            (pair["ref"], pair["hyp"]) for passage in passages for pair in passage.confusions
        )

    def script(self, shown_as: Callable[[Published], Mapping[str, object]]) -> str:
        """Write the index as a script. `shown_as` gives what only a page can: links and HTML."""
        entries = [{**_facts(entry), **shown_as(entry)} for entry in self.published]
        filled = [
            {key: value for key, value in entry.items() if value or value == 0} for entry in entries
        ]
        return f"scorecardPassages({json.dumps(filled, ensure_ascii=False, separators=(',', ':'))})"


def _facts(published: Published) -> dict[str, object]:
    """Gather what a reader can filter and order a passage by."""
    quote, passage = published.quote, published.passage
    drawn = [words for _, run in passage.direction_runs for words in run]
    errors = [words for words in drawn if words.op in ERROR_OPS]
    return {
        "anchor": passage.anchor,
        "id": quote.row["utterance_id"],
        "call": quote.row["recording"],
        "speaker": passage.speaker,
        "errors": passage.errors(quote.metric),
        "rate": _rate(quote, passage),
        "change": passage.change(quote.metric),
        "kinds": passage.kinds,
        "causes": sorted(set(passage.causes.values())),
        "confusions": [
            [pair["ref"] or "", pair["hyp"] or "", *_drawn_at(pair, passage, errors)]
            for pair in passage.confusions
        ],
        "lost": [loss["element_type"] for loss in passage.lost],
        "words": _searched(quote, passage, drawn),
    }


def _rate(quote: Quote, passage: Passage) -> float | None:
    """Give a passage's error rate. Characters are counted only for whole utterances."""
    if len(quote.passages) == 1:
        rate = quote.row["cer"] if quote.metric == "cer" else quote.row["wer"]
    else:
        has_rate = quote.metric == "wer" and passage.words
        rate = passage.errors("wer") / len(passage.words) if has_rate else None
    return rate and round(rate, 4)


def _drawn_at(pair: Occurrence, passage: Passage, errors: Sequence[DrawnWords]) -> list[int]:
    """Say which of a passage's drawn errors show a confusion: the first of them, and how many.

    For one word of a longer dropped or added phrase, its first character and its stop follow.
    """
    first = pair["step"] - 1 - passage.steps.start
    stop = first + pair["steps"]
    covered = [
        at
        for at, words in enumerate(errors)
        if first < words.steps.stop and words.steps.start < stop
    ]
    if not covered:
        return []
    words = errors[covered[0]]
    if words.op != "S" and pair["steps"] == 1 < len(words.steps):
        return [covered[0], 1, *words.span_of(first)]
    return [covered[0], len(covered)]


def _searched(quote: Quote, passage: Passage, drawn: Sequence[DrawnWords]) -> str:
    """Gather the text to search: the reference as scored, then each other spelling once."""
    said = phrase([words.ref_text for words in drawn if words.ref])
    others = [
        phrase([words.hyp_text for words in drawn if words.hyp]),
        *quote.as_typed(passage),
        *(loss["text"] for loss in passage.lost),
    ]
    known = set(said.split())
    more = dict.fromkeys(word for text in others for word in text.split() if word not in known)
    return " | ".join([said, " ".join(more)]) if more else said
