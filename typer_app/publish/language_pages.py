"""From a language's rate to its errors: speakers, causes, confusions and aligned utterances."""

import posixpath
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from typer_app.publish import PASSAGE_INDEX, addresses, call_pages, quotes
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.html_text import plain
from typer_app.publish.language_tables import LanguageTables
from typer_app.publish.page import Page
from typer_app.publish.passages import LONG
from typer_app.publish.quotes import Quote, utterances_at
from typer_app.publish.search_index import Published, SearchIndex
from typer_app.publish.templating import rendered
from typer_app.report import comparison_sentences, run_labels
from typer_app.report.explanation import main_cause_label
from typer_app.report.published_attributes import Breakdowns
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Section
from typer_app.store.queries import utterances
from typer_app.store.queries.causes import CHARACTER_CONFUSIONS
from typer_app.store.queries.score_rows import LanguageScores
from typer_app.store.queries.utterances import Utterance
from typer_app.store.query import Query, QueryResult
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.explanation import ExplainedComparison

_UTTERANCES_A_PAGE = 200
_STEPS_A_PAGE = 3000
_LOST_LISTED, _FEWEST_LOST_OF_A_TYPE = 100, 20


def of_scorecard(
    source: Source,
    card: Scorecard,
    comparison: Comparison | None,
    quoted: dict[str, list[Utterance]],
    breakdowns: Breakdowns,
) -> CachedPages:
    """Make the pages of a scorecard's languages and long calls. `quoted` is from `examples`."""
    pages = _LanguagePages(source, card, comparison, quoted)
    files: dict[str, str] = {}
    for row in card.languages:
        files |= pages.of_language(row, breakdowns.section(row["language"]))
    for call in pages.calls:
        files |= call_pages.call_pages(source, card.scoring, call, pages.names)
    return CachedPages(files, pages.quoted)


class _LanguagePages:
    """Makes the pages of a scoring's languages, running each query once for all of them."""

    def __init__(
        self,
        source: Source,
        card: Scorecard,
        comparison: Comparison | None,
        listed: dict[str, list[Utterance]],
    ) -> None:
        self._source, self._card, self._scoring = source, card, card.scoring
        self._comparison, self._listed = comparison, listed
        self._baseline = comparison.baseline if comparison and comparison.comparable else None
        self._quotes_all = source.settings.site.transcripts == "all"
        self._address = source.places[card.scoring.scoring_id]
        self._results = self._run_queries()
        self._quotes = self._read_quotes()
        self.names = comparison and comparison_sentences.names(comparison)
        self.calls = call_pages.long_calls(
            self._address, self._quotes.values() if self._quotes_all else ()
        )
        self._in_calls = call_pages.places(self.calls)
        self._calls_in = defaultdict(list)
        for call in self.calls:
            for tag in {quote.row["language"] for quote in call.quotes}:
                self._calls_in[tag].append(call)

    @property
    def quoted(self) -> list[tuple[int, int]]:
        """List the transcripts that the pages quote, each as its run and its position."""
        quoted = [(self._scoring.run_id, position) for position in self._quotes]
        if self._baseline:
            paired = [position for position, quote in self._quotes.items() if quote.baseline]
            quoted += [(self._baseline.run_id, position) for position in paired]
        return quoted

    def of_language(self, row: LanguageScores, breakdowns: Section | None) -> dict[str, str]:
        """Make a language's pages, and the index that their filter loads."""
        tag, scoring = row["language"], self._scoring
        first = addresses.of_language(self._address, tag)
        results = {name: by_language[tag] for name, by_language in self._results.items()}
        changed = None
        if "changed" in results:
            changed = quotes.with_quotes(results["changed"], self._quotes)
        listed = [self._quotes[utterance["position"]] for utterance in self._listed.get(tag, ())]
        listed.sort(key=lambda quote: (-quote.errors, quote.row["position"]))
        sheets = {addresses.of_sheet(first, at): sheet for at, sheet in enumerate(_sheets(listed))}
        index = SearchIndex(list(self._published(sheets, changed)))
        tables = LanguageTables(row, first, index, is_private=self._source.is_private)
        changes = self._comparison.languages if self._comparison else []
        on_first_page = [passage for quote in sheets[first] for passage in quote.shown()]
        values = {
            "card": self._card,
            "row": row,
            "comparison": self._comparison,
            "change": next((change for change in changes if change.language == tag), None),
            "main_causes": self._main_causes(tag),
            "tables": tables.of(results, self._quotes),
            "changed": changed,
            "breakdowns": breakdowns,
            "sheets": list(sheets),
            "names": self.names,
            "finder": index,
            "listed_anchors": {passage.anchor for passage in on_first_page},
            "calls": self._calls_in[tag],
            "call_table": call_pages.listing(scoring, self._calls_in[tag]),
            "places": self._in_calls,
        }
        title = run_labels.language_title(scoring, row)
        files: dict[str, str] = {}
        for address, sheet in sheets.items():
            page = Page(address, title, scoring.notice, is_searched=address == first)
            table = quotes.listing(scoring, sheet)
            files |= page.render(self._source, "language.html", utterances=table, **values)
        if index.published:
            # With one page of whole utterances, the script shows that page's own rows.
            on_page = {quote.row["position"] for quote in listed if len(sheets) == 1}
            entry = partial(self._entry, Page(first, title), on_page)
            files[posixpath.join(first, PASSAGE_INDEX)] = index.script(entry)
        return files

    def _main_causes(self, tag: str) -> list[str]:
        if not isinstance(self._comparison, ExplainedComparison):
            return []
        causes = self._comparison.main_causes
        return [main_cause_label(cause) for cause in causes if cause.language == tag]

    def _entry(self, page: Page, on_page: set[int], published: Published) -> Values:
        quote, passage = published.quote, published.passage
        if quote.row["position"] in on_page and len(quote.passages) == 1 and not quote.is_long:
            return {}
        values = {"page": page, "quote": quote, "passage": passage}
        html = rendered(self._source.templates, "found.html", **values)
        place = plain(quotes.place(passage), self._source.locale) if quote.is_long else None
        return {"page": page.href(published.address), "html": html, "place": place}

    def _published(
        self, sheets: dict[str, list[Quote]], changed: QueryResult | None
    ) -> Iterator[Published]:
        """List each passage that the pages show, once."""
        seen = set()
        shown = [
            (quote, passage, address)
            for address, sheet in sheets.items()
            for quote in sheet
            for passage in (quote.passages if self._quotes_all else quote.shown())
        ]
        first_page = next(iter(sheets))
        for quote in [row["quote"] for row in changed.rows] if changed else ():
            shown += [(quote, passage, first_page) for passage in quote.shown(by_change=True)]
        for quote, passage, address in shown:
            if passage.anchor not in seen:
                seen.add(passage.anchor)
                in_call = self._in_calls.get(passage.anchor) if quote.is_long else None
                yield Published(quote, passage, in_call or address)

    def _run_queries(self) -> dict[str, dict[str, QueryResult]]:
        """Run the pages' queries, and give their results by name and then by language."""
        is_private, types = self._source.is_private, len(self._card.elements[1:])
        speakers = utterances.UNNAMED_SPEAKERS if is_private else utterances.SPEAKERS
        tables = {
            "speakers": self._by_metric(speakers),
            "causes": self._run(utterances.CAUSES),
        }
        if types:
            tables["elements"] = self._run(utterances.ELEMENTS)
        if is_private:
            return tables
        tables["confusions"] = self._run(utterances.CONFUSIONS)
        if any(row["primary_metric"] == "cer" for row in self._card.languages):
            tables["characters"] = self._run(CHARACTER_CONFUSIONS)
        if types:
            most = max(_LOST_LISTED // types, _FEWEST_LOST_OF_A_TYPE)
            tables["lost"] = self._run(utterances.LOST_ELEMENTS, most=most)
        if self._baseline:
            baseline = self._baseline.scoring_id
            tables["changed"] = self._by_metric(utterances.CHANGES, baseline=baseline)
        return tables

    def _run(self, query: Query, **values: object) -> dict[str, QueryResult]:
        tags, scoring_id = self._card.language_names, self._scoring.scoring_id
        return query.run_by(self._source.store, "language", tags, scoring=scoring_id, **values)

    def _by_metric(self, query: Query, **values: object) -> dict[str, QueryResult]:
        metrics = {row["language"]: row["primary_metric"] for row in self._card.languages}
        results = {
            metric: self._run(utterances.in_metric(query, metric), **values)
            for metric in set(metrics.values())
        }
        return {tag: results[metric][tag] for tag, metric in metrics.items()}

    def _read_quotes(self) -> dict[int, Quote]:
        store, scoring_id = self._source.store, self._scoring.scoring_id
        rows = {row["position"]: row for listed in self._listed.values() for row in listed}
        changes = self._results.get("changed", {}).values()
        changed = [row["position"] for result in changes for row in result.rows]
        rows |= utterances_at(store, self._scoring, [at for at in changed if at not in rows])
        if not rows:
            return {}
        positions = None if self._quotes_all else sorted(rows)
        lost = utterances.lost_elements(store, scoring_id, positions)
        baseline = utterances_at(store, self._baseline, positions) if self._baseline else {}
        whole = (row | {"lost": lost[at]} for at, row in rows.items())
        quoted = quotes.quotes_of(self._card, whole, baseline)
        self._add_confusions(quoted, positions)
        return {quote.row["position"]: quote for quote in quoted}

    def _add_confusions(self, quoted: Sequence[Quote], positions: utterances.Positions) -> None:
        """Give each passage that may be published its confusions."""
        excerpts = {
            quote.row["position"]: [
                passage.steps for passage in (*quote.shown(), *quote.shown(by_change=True))
            ]
            for quote in quoted
            if quote.is_long and not self._quotes_all
        }
        store, scoring_id = self._source.store, self._scoring.scoring_id
        confusions = utterances.occurrences(store, scoring_id, positions, excerpts)
        for quote in quoted:
            starts = [passage.steps.start for passage in quote.passages]
            for pair in confusions[quote.row["position"]]:
                quote.passages[bisect_right(starts, pair["step"] - 1) - 1].confusions.append(pair)


def _sheets(listed: Sequence[Quote]) -> Iterator[list[Quote]]:
    """Split utterances into small pages, whether they are many or long. There is always a first."""
    sheet: list[Quote] = []
    steps = 0
    for quote in listed:
        if len(sheet) == _UTTERANCES_A_PAGE or steps >= _STEPS_A_PAGE:
            yield sheet
            sheet, steps = [], 0
        sheet.append(quote)
        steps += min(len(quote.row["ops"]), LONG)
    yield sheet
