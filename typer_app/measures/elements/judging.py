"""Judge every decisive element of a run: intact or lost, and terms that nobody said."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.element_settings import ElementSettings
from typer_app.measures.elements.finding import NUMBER_TYPE, ElementFinder
from typer_app.measures.elements.intact import Alignment
from typer_app.measures.elements.matching import Matcher
from typer_app.measures.elements.patterns import Patterns
from typer_app.measures.elements.reference import WrittenText
from typer_app.text.bulk import normalized
from typer_app.text.letters import UNSPACED
from typer_app.text.normalizer import Normalizer
from typer_app.text.numbers.parse_words import FIGURE, NumberReader
from typer_app.wording import quoted

MATCHING_RULE = (
    "An element is intact when all its words are correct, in place and with nothing inserted "
    "between them, or when a listed variant stands there. Numbers match by value: 4821, 48 21 and "
    "٤٨٢١ are one number, as are 21 and twenty-one where the language's number words are known. "
    "12 is not 120, 3.5 is not 35, and a digit added beside a number spoils it. From version 2 of "
    "the standard normalizer, signs and units match their words too, so 44% is 44 percent and "
    "$7.1 million is 7.1 million dollars. Anything else needs a listed variant."
)

_ONE_FIGURE = rf"^((?:\D* )?)({FIGURE})(?: \D*)?$"

# One row per decisive element, and per listed term that the system produced unspoken.
ELEMENT_RESULTS = pl.Schema(
    {
        "position": pl.Int32,
        "occurrence": pl.Int32,  # from 0, among equal type and text in the utterance
        "speaker": pl.String,  # null unless the utterance has turns
        "element_type": pl.String,
        "text": pl.String,
        "outcome": pl.String,  # intact, lost or unspoken
        "heard": pl.String,  # what the hypothesis has there; for unspoken, what the reference has
        "token": pl.Int32,  # where it starts among the reference's tokens, from 0
    }
)

Utterance = Mapping[str, Any]


class Judgement(NamedTuple):
    speaker: str | None
    element_type: str
    text: str
    outcome: str
    heard: str
    token: int


def _measure(run: AlignedRun) -> pl.DataFrame:
    return run.placed(judge_elements(run.under_normalizer, run.normalizer, run.elements))


ELEMENTS = Measure("element_results", _measure)


def judge_elements(
    rows: pl.DataFrame, normalizer: Normalizer, settings: ElementSettings
) -> pl.DataFrame:
    """The rows are aligned under the normalizer, and may have `elements` and `turns`."""
    rows = rows.select(
        *("position", "id", "reference", "language", "^(elements|turns)$"),
        *("ref_tokens", "hyp_tokens", "ops", "ref_offsets"),
    )
    patterns = Patterns(settings.patterns)
    marked = pl.col("^elements$").list.len().fill_null(0) > 0
    in_groups = _may_stand_in_groups(rows, normalizer, settings)
    rows = rows.with_columns(
        wanted=pl.any_horizontal(marked, in_groups, *patterns.may_match(rows["reference"]))
    )
    results = [ELEMENT_RESULTS.to_frame()]
    ref, hyp = pl.col("ref_tokens"), pl.col("hyp_tokens")
    for (language,), part in rows.group_by("language", maintain_order=True):
        matcher = Matcher(normalizer, language)
        finder = ElementFinder(matcher, settings)
        wanted = pl.col("wanted") | finder.may_hold_terms(ref) | finder.may_hold_terms(hyp)
        if settings.numbers:
            part = part.with_columns(wanted=wanted | matcher.numbers.may_hold_words(ref))
            part = part.filter(pl.col("wanted") | pl.col("reference").str.contains(r"\d"))
            results.append(_plainly_intact(part.filter(~pl.col("wanted")), matcher))
            part = part.join(results[-1], on="position", how="anti", maintain_order="left")
        else:
            part = part.filter(wanted)
        results.append(_row_by_row(part, matcher, finder, patterns))
    heard = pl.col("heard").str.replace_all(f" ?([{UNSPACED}]) ?", "${1}")
    return pl.concat(results).with_columns(heard).sort("position", maintain_order=True)


def _may_stand_in_groups(
    rows: pl.DataFrame, normalizer: Normalizer, settings: ElementSettings
) -> pl.Series:
    """Elements are found in a reference's first reading, which may not be the one aligned."""
    has_readings = rows["ref_offsets"].is_not_null()
    if settings.terms or not has_readings.any():
        return has_readings
    wanted = has_readings & rows["reference"].str.contains(r"\d")
    readings = rows.select("reference", "language").with_row_index().filter(has_readings)
    for (language,), part in readings.group_by("language"):
        texts = normalized(
            part["reference"].str.replace_all("[{}]", " "), normalizer.rules(language)
        )
        has_words = NumberReader(language).may_hold_words(pl.col("reference"))
        found = part.with_columns(reference=texts).filter(has_words)
        wanted = wanted.scatter(found["index"], True)
    return wanted


def _plainly_intact(rows: pl.DataFrame, matcher: Matcher) -> pl.DataFrame:
    """The commonest case, all at once: one number in digits, aligned correct, and no other."""
    ref, hyp = pl.col("ref_tokens"), pl.col("hyp_tokens")
    before, figure = (ref.str.extract(_ONE_FIGURE, group) for group in (1, 2))
    token = before.str.count_matches(" ").cast(pl.Int32)
    op = pl.col("ops").str.replace_all("[IF]", "").str.slice(token, 1)
    return rows.filter(
        op == "C",
        hyp.str.contains(_ONE_FIGURE) & ~matcher.numbers.may_hold_words(hyp),
        pl.all_horizontal(True, pl.col("^turns$").list.len().fill_null(0) == 0),
    ).select(
        "position",
        occurrence=pl.lit(0, pl.Int32),
        speaker=pl.lit(None, pl.String),
        element_type=pl.lit(NUMBER_TYPE),
        text=figure,
        outcome=pl.lit("intact"),
        heard=figure,
        token=token,
    )


def _row_by_row(
    rows: pl.DataFrame, matcher: Matcher, finder: ElementFinder, patterns: Patterns
) -> pl.DataFrame:
    results = []
    for row in rows.iter_rows(named=True):
        seen: Counter[tuple[str, str]] = Counter()
        for judgement in _judgements(row, matcher, finder, patterns):
            element = judgement.element_type, judgement.text
            results.append((row["position"], seen[element], *judgement))
            seen[element] += 1
    return pl.DataFrame(results, ELEMENT_RESULTS, orient="row")


def _judgements(
    row: Utterance, matcher: Matcher, finder: ElementFinder, patterns: Patterns
) -> Iterator[Judgement]:
    ref, offsets, turns = row["ref_tokens"].split(), row["ref_offsets"], row.get("turns") or []
    written = WrittenText(row["reference"], matcher, ref if offsets is None else None)
    matched = patterns.spans(written.text)
    try:
        turn_starts = [turn["start"] for turn in turns]
        elements = finder.elements(written, row.get("elements") or [], matched, turn_starts)
    except ScorecardError as error:
        cause = f"{error.cause} of utterance {quoted(row['id'])}"
        raise ScorecardError(cause, error.remedy) from None

    alignment = Alignment(ref, row["hyp_tokens"].split(), row["ops"], matcher)
    places = [element.place for element in elements]
    if offsets is not None and elements:
        chosen = written.in_reading(ref, offsets)
        places = [range(chosen[place[0]][0], chosen[place[-1]][1]) for place in places]
    # Those that are correct as aligned go first, so that no other takes their tokens.
    arrivals = [alignment.as_aligned(said) for said in places]
    for element, said, heard in zip(elements, places, arrivals, strict=True):
        if heard is None:
            as_written = tuple(written.tokens[element.place.start : element.place.stop])
            forms = {as_written, tuple(ref[said.start : said.stop]), *element.forms}
            heard = alignment.otherwise(said, forms, clitics=as_written not in element.forms)
            heard = heard or alignment.within_number(said)
            is_number = element.is_unmarked or (
                matcher.reads_amounts and matcher.is_number(as_written)
            )
            if is_number and not heard:
                heard = alignment.by_value(said, written.passage(element.place))
        speaker = _speaker(turns, written.starts, element.place.start) if turns else None
        outcome, heard = ("lost", alignment.instead(said)) if heard is None else ("intact", heard)
        came = _words(alignment.hyp, heard)
        yield Judgement(speaker, element.kind, element.text, outcome, came, said.start)

    for term in finder.terms(alignment.hyp):
        if (there := alignment.opposite(term.place)) is not None:
            speaker = _speaker(turns, offsets or written.starts, there.start) if turns else None
            meant = _words(ref, there)
            yield Judgement(speaker, term.kind, term.text, "unspoken", meant, there.start)


def _speaker(
    turns: Sequence[Mapping[str, Any]], token_starts: Sequence[int], token: int
) -> str | None:
    """Who speaks a token of the reference; past its end, who spoke last."""
    offset = token_starts[min(token, len(token_starts) - 1)] if token_starts else 0
    turn = max(bisect_right(turns, offset, key=lambda turn: turn["start"]) - 1, 0)
    speaker: str | None = turns[turn]["speaker"]
    return speaker


def _words(tokens: Sequence[str], place: range) -> str:
    return " ".join(tokens[place.start : place.stop])
