"""The utterances that a site quotes, each with its passages and the span of its audio."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from typer_app.messages import message
from typer_app.publish import alignment_html
from typer_app.publish.clips import AudioSpan
from typer_app.publish.context import Source
from typer_app.publish.masking import without_cards
from typer_app.publish.passages import AlignedUtterance, Passage, passages_of
from typer_app.publish.spellings import Spellings
from typer_app.publish.strips import small_strip
from typer_app.report.scorecard import Scorecard
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import utterances as queries
from typer_app.store.queries.score_rows import LanguageScores
from typer_app.store.queries.utterances import Utterance
from typer_app.store.query import QueryResult
from typer_app.wording import shortened

EXAMPLES = 20  # for each language
_EXCERPT = 100  # words that a list shows of a long call
_CHANNELS = {name: at for names in ("123456", "ABCDEF") for at, name in enumerate(names)}


@dataclass(frozen=True)
class Quote:
    """An utterance that a page shows, beside the baseline's where there is one."""

    row: Utterance
    baseline: Utterance | None
    language: LanguageScores

    @property
    def metric(self) -> str:
        return self.language["primary_metric"]

    @property
    def errors(self) -> int:
        return self.row[queries.ERRORS[self.metric]]

    @property
    def baseline_errors(self) -> int | None:
        return None if self.baseline is None else self.baseline[queries.ERRORS[self.metric]]

    @property
    def call(self) -> str:
        """Name the recording that it is part of, or else the utterance itself."""
        return self.row["recording"] or self.row["utterance_id"]

    @cached_property
    def passages(self) -> list[Passage]:
        tokens = self.row["ref_tokens"] or self.row["hyp_tokens"]
        direction = alignment_html.direction_of(
            tokens, self.row["language"], self.language["script"]
        )
        baseline = AlignedUtterance(self.baseline) if self.baseline else None
        return passages_of(AlignedUtterance(self.row), direction, baseline)

    @property
    def is_long(self) -> bool:
        return self.passages[0].utterance.is_long

    @property
    def has_forgiven(self) -> bool:
        return any(row.get("forgiven") for row in (self.row, self.baseline) if row)

    def shown(self, *, by_change: bool = False) -> list[Passage]:
        """Choose all of a short utterance, or a long one's worst or most changed passages."""
        if not self.is_long:
            return self.passages
        measure = Passage.change if by_change else Passage.errors
        weighed = [(abs(measure(passage, self.metric) or 0), passage) for passage in self.passages]
        weighed.sort(key=lambda pair: -pair[0])
        shown, words = [weighed[0][1]], len(weighed[0][1].words)
        for weight, passage in weighed[1:]:
            words += len(passage.words)
            if not weight or words > _EXCERPT:
                break
            shown.append(passage)
        return shown

    @cached_property
    def _spellings(self) -> tuple[Spellings, Spellings]:
        whole = self.passages[0].utterance.alignment
        said = alignment_html.without_alternatives(self.row["scored_reference"])
        return Spellings(said, whole.ref), Spellings(self.row["whole_hypothesis"] or "", whole.hyp)

    def as_typed(self, passage: Passage) -> list[str]:
        """Give a passage's reference and hypothesis as they were before normalizing."""
        said, written = self._spellings
        before = passage.utterance.alignment.hyp_before
        return [
            said.of(passage.words.start, passage.words.stop),
            written.of(before[passage.steps.start], before[passage.steps.stop]),
        ]

    @property
    def raw_reference(self) -> str:
        text = alignment_html.without_alternatives(self.row["scored_reference"])
        return shortened(text, queries.RAW_CHARACTERS)

    @property
    def _has_its_own_file(self) -> bool:
        """Tell whether its audio holds nothing else.

        After `forget`, a segment may be all that is left of a longer recording.
        """
        row = self.row
        recording = PurePath(row["stored_recording"] or "")
        is_of_recording = PurePath(row["audio"] or "").stem == recording.stem
        is_segment = is_of_recording and row["recording"] != row["utterance_id"]
        return not (row["shares_audio"] or is_segment)

    def audio_span(self, passage: Passage) -> AudioSpan | None:
        """Find a passage's audio. A short utterance has one clip, with its first passage."""
        row = self.row
        if not row["audio"] or (not self.is_long and passage is not self.passages[0]):
            return None
        file = AudioSpan(row["audio"], _CHANNELS.get((row["channel"] or "").upper()))
        start = passage.start
        end = passage.end if self.is_long else self.passages[-1].end
        if not self.is_long:
            if row["start"] is None and row["end"] is None and self._has_its_own_file:
                return file._replace(end=row["duration"])
            start = start if row["start"] is None else row["start"]
            end = end if row["end"] is None else row["end"]
            if end is None and start is not None and row["duration"]:
                end = start + row["duration"]
        if start is None or end is None or end <= start:
            return file._replace(untimed=passage.anchor)
        return file._replace(start=start, end=end)


def examples(source: Source, scoring: Scoring) -> dict[str, list[Utterance]]:
    """Read the utterances that may be quoted, by language."""
    if source.is_private:
        return {}
    positions = None
    if source.settings.site.transcripts == "examples":
        positions = queries.worst_positions(source.store, scoring.scoring_id, EXAMPLES)
    by_language = defaultdict(list)
    for row in utterances_at(source.store, scoring, positions).values():
        by_language[row["language"]].append(row)
    return by_language


def utterances_at(
    store: Store, scoring: Scoring, positions: queries.Positions
) -> dict[int, Utterance]:
    """Read the utterances at these positions, or all of them for None, by position."""
    if positions is not None and not positions:
        return {}
    rows = queries.utterances(store, scoring.scoring_id, scoring.run_id, positions)
    forgiven = queries.forgiven_stretches(store, scoring.scoring_id, positions)
    for row in rows:
        row["forgiven"] = without_cards(forgiven.get(row["position"], []), row["ref_tokens"])
    return {row["position"]: row for row in rows}


def quotes_of(
    card: Scorecard, rows: Iterable[Utterance], baseline_rows: dict[int, Utterance]
) -> list[Quote]:
    languages = {row["language"]: row for row in card.languages}
    return [
        Quote(row, baseline_rows.get(row["position"]), languages[row["language"]]) for row in rows
    ]


def listing(scoring: Scoring, quotes: Sequence[Quote]) -> QueryResult:
    """Make a table whose rows each hold their `quote`."""
    return queries.listing(scoring.scoring_id, [quote.row | {"quote": quote} for quote in quotes])


def aligned(
    card: Scorecard, rows: Sequence[Utterance], baseline_rows: dict[int, Utterance]
) -> QueryResult:
    """Make the table of these utterances, beside the baseline's where there is one."""
    return listing(card.scoring, quotes_of(card, rows, baseline_rows))


def with_quotes(result: QueryResult, quotes: dict[int, Quote]) -> QueryResult:
    """Give each row of a table the `quote` at its position."""
    return replace(result, rows=[row | {"quote": quotes[row["position"]]} for row in result.rows])


def place(passage: Passage) -> str:
    """Say where in its call a passage starts."""
    if passage.start is not None:
        return _clock(passage.start)
    if passage.after is not None:
        return message("after {time}", time=_clock(passage.after))
    return message("word {number}", number=passage.words.start + 1)


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    hours = f"{minutes // 60}:{minutes % 60:02}"
    return f"{hours if minutes >= 60 else minutes}:{rest:02}"


TEMPLATE_HELPERS = {"place_of": place, "small_strip": small_strip}
