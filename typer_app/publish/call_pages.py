"""A long call, turn by turn, on pages of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from typer_app.publish import addresses, quotes
from typer_app.publish.context import Source
from typer_app.publish.language_tables import lost_elements
from typer_app.publish.page import Page
from typer_app.publish.passages import LONG, Passage
from typer_app.publish.quotes import Quote
from typer_app.publish.strips import strip
from typer_app.report import run_labels
from typer_app.report.scorecard import Scorecard
from typer_app.store.catalog import Scoring
from typer_app.store.queries import utterances as queries
from typer_app.store.queries.utterances import Utterance
from typer_app.store.query import QueryResult
from typer_app.wording import Metric

_WORDS_A_PAGE = 2000
_LIGHTEST = 15  # words that a passage weighs at least, for its speaker, time and player
_WORST = 5
_MOST_LISTED = 500

Turn = tuple[Quote, Passage]


@dataclass(frozen=True)
class Call:
    name: str
    quotes: list[Quote]  # in the order in which they were said
    sheets: dict[str, list[Turn]]  # by address

    @property
    def address(self) -> str:
        return next(iter(self.sheets))

    @property
    def passages(self) -> list[Passage]:
        return [passage for sheet in self.sheets.values() for _, passage in sheet]

    @property
    def metric(self) -> Metric:
        """Choose characters only if all of its languages are judged by them."""
        column = "cer" if {quote.metric for quote in self.quotes} == {"cer"} else "wer"
        return Metric.pooled(column, [quote.language["word_unit"] for quote in self.quotes])

    @property
    def words(self) -> int:
        return sum(quote.row["words"] for quote in self.quotes)

    @property
    def errors(self) -> int:
        return sum(quote.row[queries.ERRORS[self.metric.column]] for quote in self.quotes)

    @property
    def rates(self) -> dict[str, float | None]:
        """Give its `wer` and its `cer`."""
        rows = [quote.row for quote in self.quotes]
        chars = sum(row["chars"] for row in rows)
        return {
            "wer": sum(row["errors"] for row in rows) / self.words if self.words else None,
            "cer": sum(row["char_errors"] for row in rows) / chars if chars else None,
        }

    @property
    def rate(self) -> float | None:
        return self.rates[self.metric.column]


def long_calls(card_address: str, everything: Iterable[Quote]) -> list[Call]:
    """Find the calls that get pages: each is one long utterance, or a recording's segments."""
    segments = defaultdict(list)
    for quote in everything:
        segments[quote.call].append(quote)
    calls = []
    for name, in_call in segments.items():
        if sum(len(passage.words) for quote in in_call for passage in quote.passages) > LONG:
            in_call.sort(key=lambda quote: (quote.row["start"] or 0, quote.row["position"]))
            sheets = _sheets([(quote, passage) for quote in in_call for passage in quote.passages])
            first = addresses.of_call(card_address, name)
            paged = {addresses.of_sheet(first, at): sheet for at, sheet in enumerate(sheets)}
            calls.append(Call(name, in_call, paged))
    return calls


def places(calls: Iterable[Call]) -> dict[str, str]:
    """Give the address of the page that each passage is on, by the passage's anchor."""
    return {
        passage.anchor: address
        for call in calls
        for address, sheet in call.sheets.items()
        for _, passage in sheet
    }


def listing(scoring: Scoring, calls: Iterable[Call]) -> QueryResult:
    """Make a table of the calls with the highest rates. Each row holds its `long_call`."""
    rows = [
        {
            "call": call.name,
            "words": call.words,
            **call.rates,
            "position": min(quote.row["position"] for quote in call.quotes),
            "long_call": call,
        }
        for call in sorted(calls, key=lambda call: -(call.rate or 0))[:_MOST_LISTED]
    ]
    return queries.calls_listing(scoring.scoring_id, rows)


def with_links(
    table: QueryResult, source: Source, card: Scorecard, quoted: dict[str, list[Utterance]]
) -> QueryResult:
    """Lead from a scorecard's table of quotes to their calls, or else to their language's list.

    A row gets the `places` of its call's passages, and the `list_address` if it is in that list.
    """
    address = source.places[card.scoring.scoring_id]
    listed = quotes.quotes_of(card, [row for rows in quoted.values() for row in rows], {})
    names = {row["quote"].call for row in table.rows}
    in_calls = [quote for quote in listed if quote.call in names]
    has_pages = source.settings.site.transcripts == "all"
    links = {"places": places(long_calls(address, in_calls)) if has_pages else {}}
    lists = {
        quote.row["position"]: addresses.of_language(address, quote.row["language"])
        for quote in in_calls
    }
    rows = [row | links | {"list_address": lists.get(row["position"])} for row in table.rows]
    return replace(table, rows=rows)


def call_pages(source: Source, scoring: Scoring, call: Call, names: object) -> dict[str, str]:
    """Make a call's pages. `names` are those of the baseline and of this run, if it has one."""
    turns = [turn for sheet in call.sheets.values() for turn in sheet]
    in_order = sorted(call.quotes, key=lambda quote: quote.row["position"])
    lost = [dict(loss) for quote in in_order for loss in quote.row["lost"]]
    by_position = {quote.row["position"]: quote for quote in in_order}
    lost_rows = queries.lost_listing(scoring.scoring_id, list(by_position), lost)
    addresses_of_passages = places([call])
    metric = call.metric.column
    worst = sorted(turns, key=lambda turn: -turn[1].errors(metric))[:_WORST]
    values = {
        "scoring": scoring,
        "call": call,
        "names": names,
        "metric": metric,
        "strip": strip(call.passages),
        "worst": [passage for _, passage in worst if passage.errors(metric)],
        "places": addresses_of_passages,
        "utterances": quotes.listing(scoring, call.quotes),
        "lost": lost_elements(lost_rows, by_position, addresses_of_passages),
    }
    title = run_labels.subpage_title(scoring, call.name)
    files: dict[str, str] = {}
    for address, sheet in call.sheets.items():
        page = Page(address, title, scoring.notice, is_searched=address == call.address)
        files |= page.render(source, "call.html", turns=sheet, **values)
    return files


def _sheets(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    sheet: list[Turn] = []
    words = 0
    for turn in turns:
        if words >= _WORDS_A_PAGE:
            yield sheet
            sheet, words = [], 0
        sheet.append(turn)
        words += max(len(turn[1].words), _LIGHTEST)
    yield sheet
