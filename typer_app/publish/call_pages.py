"""A long call, turn by turn, on pages of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from typer_app.publish import addresses, quotes
from typer_app.publish.context import Source
from typer_app.publish.page import Page
from typer_app.publish.passages import LONG, Passage
from typer_app.publish.quotes import Quote
from typer_app.publish.strips import strip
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
    """A call is one long utterance, or all the segments of a recording."""
    segments = defaultdict(list)
    for quote in everything:
        segments[quote.call].append(quote)
    calls = []
    for name, own in segments.items():
        if sum(len(passage.words) for quote in own for passage in quote.passages) > LONG:
            own.sort(key=lambda quote: (quote.row["start"] or 0, quote.row["position"]))
            sheets = _sheets([(quote, passage) for quote in own for passage in quote.passages])
            first = addresses.of_call(card_address, name)
            paged = {addresses.of_sheet(first, at): sheet for at, sheet in enumerate(sheets)}
            calls.append(Call(name, own, paged))
    return calls


def places(calls: Iterable[Call]) -> dict[str, str]:
    """By its anchor, the address of the page that each passage is on."""
    return {
        passage.anchor: address
        for call in calls
        for address, sheet in call.sheets.items()
        for _, passage in sheet
    }


def call_pages(source: Source, scoring: Scoring, call: Call, names: object) -> dict[str, str]:
    turns = [turn for sheet in call.sheets.values() for turn in sheet]
    in_order = sorted(call.quotes, key=lambda quote: quote.row["position"])
    lost = [each | {"quote": quote} for quote in in_order for each in quote.row["lost"]]
    positions = [quote.row["position"] for quote in in_order]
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
        "places": places([call]),
        "utterances": quotes.listing(scoring, call.quotes),
        "lost": queries.lost_listing(scoring.scoring_id, positions, lost),
    }
    title = f"{call.name}: {scoring.system} {scoring.version}, {scoring.date}"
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
