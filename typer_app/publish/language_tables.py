"""The tables of a language's page. Their rows lead to the published passages that they count."""

import unicodedata
from collections.abc import Callable, Mapping
from urllib.parse import urlencode

from typer_app import wording
from typer_app.measures.causes.word_pairs import phrase
from typer_app.messages import Text, message, number, sentences
from typer_app.publish.html_text import PageLink
from typer_app.publish.list_tables import INTACT
from typer_app.publish.passages import passage_holding
from typer_app.publish.quotes import Quote
from typer_app.publish.search_index import SearchIndex
from typer_app.report import columns
from typer_app.report.cause_labels import CAUSE_LABELS, CAUSE_MEANINGS
from typer_app.report.labels import type_label, type_of
from typer_app.report.section import Cell, Column, Record, Table
from typer_app.store.queries.score_rows import LanguageScores
from typer_app.store.query import QueryResult
from typer_app.wording import Metric

_ERROR_KINDS = {"S": message("Wrong"), "D": message("Dropped"), "I": message("Added")}
_UTTERANCES = columns.count(message("Utterances"), "utterances")


class LanguageTables:
    def __init__(
        self, language: LanguageScores, address: str, index: SearchIndex, *, is_private: bool
    ) -> None:
        self._language, self._address, self._index = language, address, index
        self._is_private = is_private
        self._metric = Metric.of(language["primary_metric"], language["word_unit"])
        self._errors = columns.count(message("Word errors"), "errors")
        if self._metric.column == "cer":
            self._errors = columns.count(message("Character errors"), "char_errors")

    def of(
        self, results: Mapping[str, QueryResult], quotes: Mapping[int, Quote]
    ) -> dict[str, Table]:
        """Make a table of each result that has rows, under that result's name."""
        makers: dict[str, Callable[[QueryResult], Table]] = {
            "causes": self._causes,
            "speakers": self._speakers,
            "confusions": self._confusions,
            "characters": _character_confusions,
            "elements": self._elements,
            "lost": lambda result: lost_elements(result, quotes, self._index.addresses),
        }
        return {name: make(results[name]) for name, make in makers.items() if results.get(name)}

    def _causes(self, result: QueryResult) -> Table:
        def cause(row: Record) -> Cell:
            code = row["cause"]
            label = wording.capitalized(CAUSE_LABELS[code])
            words = self._filter(label, cause=code) if code in self._index.causes else label
            return Cell(words, CAUSE_MEANINGS[code])

        name = Column(message("Cause"), cause, "name")
        heading = message("Part of the {metric}", metric=self._metric.label)
        part = columns.share(heading, "primary_rate", 1)
        return Table(message("Causes"), result, [name, self._errors, part, _UTTERANCES])

    def _speakers(self, result: QueryResult) -> Table:
        def speaker(row: Record) -> str:
            label: str = row["speaker"]
            return self._filter(label, speaker=label) if label in self._index.speakers else label

        names = [] if self._is_private else [columns.name(message("Speaker"), speaker)]
        figures = [
            self._errors,
            columns.share(Metric.of("wer", self._language["word_unit"]).label, "wer", 1),
            columns.share(wording.CER.label, "cer", 1),
            columns.count(message("Words"), "words"),
            _UTTERANCES,
            columns.count(message("Wrong (S)"), "substitutions"),
            columns.count(message("Dropped (D)"), "deletions"),
            columns.count(message("Added (I)"), "insertions"),
        ]
        return Table(message("Speakers"), result, names + figures)

    def _confusions(self, result: QueryResult) -> Table:
        def times(row: Record) -> Cell:
            link = ""
            if quoted := self._index.confusions[row["ref"], row["hyp"]]:
                words = message("See {count}", count=quoted)
                if quoted < row["occurrences"]:
                    words = message("See {count} of them", count=quoted)
                link = self._filter(words, said=row["ref"] or "", written=row["hyp"] or "")
            return Cell(number(row["occurrences"]), link, row["occurrences"])

        return Table(
            message("Commonest errors"),
            result,
            [
                columns.text(message("Kind"), lambda row: _ERROR_KINDS[row["op"]]),
                columns.text(message("Said"), lambda row: phrase((row["ref"] or "").split(" "))),
                columns.text(message("Written"), lambda row: phrase((row["hyp"] or "").split(" "))),
                Column(message("Times"), times, "number"),
                _UTTERANCES,
            ],
        )

    def _elements(self, result: QueryResult) -> Table:
        def element_type(row: Record) -> str:
            name: str = row["element_type"]
            label = type_label(name)
            return self._filter(label, element=name) if name in self._index.element_types else label

        types = columns.name(message("Type"), element_type)
        unspoken = columns.count(message("Written but never said"), "unspoken")
        return Table(message("Elements by type"), result, [types, *INTACT, unspoken])

    def _filter(self, words: str, **wanted: str) -> Text:
        """Link words to the page's filter, set to show the passages that are wanted."""
        query = urlencode(wanted)
        return sentences(PageLink(self._address, words, f"?{query}#utterances"))


def lost_elements(
    result: QueryResult, quotes: Mapping[int, Quote], addresses: Mapping[str, str]
) -> Table:
    """List rows of the view `elements`. `addresses` gives each published passage's page."""

    def utterance(row: Record) -> str:
        quote = quotes.get(row["position"])
        passage = passage_holding(quote.passages, row["token"]) if quote else None
        if passage is None or passage.anchor not in addresses:
            return str(row["utterance_id"])
        anchor = passage.anchor
        return sentences(PageLink(addresses[anchor], row["utterance_id"], f"#{anchor}"))

    def by_outcome(heading: Text, if_lost: str, if_unspoken: str) -> Column:
        return columns.text(
            heading, lambda row: row[if_lost if row["outcome"] == "lost" else if_unspoken]
        )

    outcomes = {"lost": message("Lost"), "unspoken": message("Never said")}
    return Table(
        message("Lost elements"),
        result,
        [
            columns.name(message("Utterance"), utterance),
            columns.text(message("Type"), type_of),
            columns.text(message("Outcome"), lambda row: outcomes[row["outcome"]]),
            by_outcome(message("Said"), "text", "heard"),
            by_outcome(message("Written"), "heard", "text"),
        ],
    )


def _character_confusions(result: QueryResult) -> Table:
    return Table(
        message("Commonest character errors"),
        result,
        [
            columns.text(message("Kind"), lambda row: _ERROR_KINDS[row["op"]]),
            columns.text(message("Said"), lambda row: _visible(row["ref"])),
            columns.text(message("Written"), lambda row: _visible(row["hyp"])),
            columns.count(message("Times"), "occurrences"),
        ],
    )


def _visible(character: str | None) -> str:
    """Set a tone or vowel mark on a dotted circle, since it cannot stand alone."""
    if character and unicodedata.category(character).startswith("M"):
        return f"◌{character}"
    return character or ""
