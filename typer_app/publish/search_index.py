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
    """The index is made from these alone, so it holds nothing that no page shows."""

    quote: Quote
    passage: Passage
    address: str  # of its page


class SearchIndex:
    def __init__(self, published: Sequence[Published]) -> None:
        self.published = published
        self.addresses = {each.passage.anchor: each.address for each in published}
        passages = [each.passage for each in published]
        self.speakers = {each.speaker for each in passages}
        self.causes = {cause for each in passages for cause in each.causes.values()}
        self.element_types = {lost["element_type"] for each in passages for lost in each.lost}
        self.confusions = Counter(
            (c["ref"], c["hyp"]) for each in passages for c in each.confusions
        )

    def script(self, entry_of: Callable[[Published], Mapping[str, object]]) -> str:
        """`entry_of` gives what only a page can: links and HTML."""
        entries = [{**_facts(each), **entry_of(each)} for each in self.published]
        filled = [{key: v for key, v in each.items() if v or v == 0} for each in entries]
        return f"scorecardPassages({json.dumps(filled, ensure_ascii=False, separators=(',', ':'))})"


def _facts(published: Published) -> dict[str, object]:
    quote, passage = published.quote, published.passage
    shown = [each for _, phrases in passage.runs for each in phrases]
    return {
        "anchor": passage.anchor,
        "id": quote.row["utterance_id"],
        "call": quote.row["recording"],
        "speaker": passage.speaker,
        "errors": passage.errors(quote.metric),
        "change": passage.change(quote.metric),
        "kinds": passage.kinds,
        "causes": sorted(set(passage.causes.values())),
        "confusions": [[each["ref"] or "", each["hyp"] or ""] for each in passage.confusions],
        "lost": [each["element_type"] for each in passage.lost],
        "words": " ".join(
            [
                phrase([each.said for each in shown if each.ref]),
                *(each.written for each in shown if each.op != "C"),
                *(each["text"] for each in passage.lost),
            ]
        ),
    }
