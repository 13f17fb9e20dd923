"""A language's published passages, as an index that its pages load when a reader first filters."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from typer_app.measures.causes.word_pairs import phrase
from typer_app.publish.passages import Passage
from typer_app.publish.quotes import Quote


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
    return {
        "anchor": passage.anchor,
        "id": quote.row["utterance_id"],
        "call": quote.row["recording"],
        "speaker": passage.speaker,
        "errors": passage.errors(quote.metric),
        "change": passage.change(quote.metric),
        "kinds": passage.kinds,
        "causes": sorted(set(passage.causes.values())),
        "confusions": [[pair["ref"] or "", pair["hyp"] or ""] for pair in passage.confusions],
        "lost": [loss["element_type"] for loss in passage.lost],
        "words": " ".join(
            [
                phrase([words.ref_text for words in drawn if words.ref]),
                *(words.hyp_text for words in drawn if words.op != "C"),
                *(loss["text"] for loss in passage.lost),
            ]
        ),
    }
