"""A long call, turn by turn, on pages of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from typer_app.publish import addresses, quotes
from typer_app.publish.context import Source
from typer_app.publish.language_tables import lost_elements
from typer_app.publish.page import Page
from typer_app.publish.passages import LONG, Passage
from typer_app.publish.quotes import Quote
from typer_app.publish.strips import strip
from typer_app.report import run_labels
from typer_app.store.catalog import Scoring
from typer_app.store.queries import utterances as queries

_WORDS_A_PAGE = 2000
_LIGHTEST = 15  # words that a passage weighs at least, for its speaker, time and player
_WORST = 5

Turn = tuple[Quote, Passage]


@dataclass(frozen=True)
class Call:
    name: str
    quotes: list[Quote]  # in the order in which they were said
    sheets: dict[str, list[Turn]]  # by address

    @property
    def address(self) -> str:
        return next(iter(self.sheets))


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


def call_pages(source: Source, scoring: Scoring, call: Call, names: object) -> dict[str, str]:
    """Make a call's pages. `names` are those of the baseline and of this run, if it has one."""
    turns = [turn for sheet in call.sheets.values() for turn in sheet]
    in_order = sorted(call.quotes, key=lambda quote: quote.row["position"])
    lost = [dict(loss) for quote in in_order for loss in quote.row["lost"]]
    by_position = {quote.row["position"]: quote for quote in in_order}
    lost_rows = queries.lost_listing(scoring.scoring_id, list(by_position), lost)
    addresses_of_passages = places([call])
    metrics = {quote.metric for quote in call.quotes}
    metric = "cer" if metrics == {"cer"} else "wer"
    worst = sorted(turns, key=lambda turn: -turn[1].errors(metric))[:_WORST]
    values = {
        "scoring": scoring,
        "call": call,
        "names": names,
        "metric": metric,
        "strip": strip([passage for _, passage in turns]),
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
