"""Judge every decisive element of a run as intact or lost, and find terms that nobody said."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from typer_app.alignment import Alignment
from typer_app.errors import ScorecardError
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.element_settings import ElementSettings
from typer_app.measures.elements.finding import NUMBER_TYPE, ElementFinder, PlacedElement
from typer_app.measures.elements.intact import ElementLocator
from typer_app.measures.elements.matching import Matcher
from typer_app.measures.elements.patterns import Patterns
from typer_app.measures.elements.reference import RawText
from typer_app.measures.elements.spelled_numbers import intact_as_written
from typer_app.measures.elements.values import may_hold_a_time
from typer_app.measures.turns import speaker_at
from typer_app.text.bulk import normalized
from typer_app.text.normalizer import Normalizer
from typer_app.text.numbers.parse_words import FIGURE, NumberReader
from typer_app.unspaced import UNSPACED
from typer_app.wording import quoted

_ONE_FIGURE = rf"^((?:\D* )?)({FIGURE})(?: \D*)?$"
_HAS_NO_TURNS = pl.all_horizontal(True, pl.col("^turns$").list.len().fill_null(0) == 0)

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

_Row = Mapping[str, Any]


class Judgement(NamedTuple):
    """The columns of ELEMENT_RESULTS from `speaker` on."""

    speaker: str | None
    element_type: str
    text: str
    outcome: str
    opposite: str  # the column `heard`
    token: int


def _measure(run: AlignedRun) -> pl.DataFrame:
    return run.placed(judge_elements(run.under_normalizer, run.normalizer, run.elements))


ELEMENTS = Measure("element_results", _measure)


def judge_elements(
    rows: pl.DataFrame, normalizer: Normalizer, settings: ElementSettings
) -> pl.DataFrame:
    """Judge rows that are aligned under the normalizer, and may have `elements` and `turns`."""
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
            has_words = matcher.numbers.may_hold_words(ref)
            part = part.with_columns(only_numbers=~wanted, wanted=wanted | has_words)
            part = part.filter(pl.col("wanted") | pl.col("reference").str.contains(r"\d"))
            results.append(_plainly_intact(part.filter(~pl.col("wanted")), matcher))
            part = part.join(results[-1], on="position", how="anti", maintain_order="left")
            plain = part.filter("only_numbers", pl.col("ref_offsets").is_null(), _HAS_NO_TURNS)
            spells_digits = matcher.rules.choices.digits == "spell"
            if plain.height and matcher.numbers.reads_all and not spells_digits:
                intact, settled = intact_as_written(plain, matcher.numbers)
                results.append(intact)
                part = part.filter(~pl.col("position").is_in(settled.implode()))
        else:
            part = part.filter(wanted)
        results.append(_row_by_row(part, matcher, finder, patterns))
    without_spaces = pl.col("heard").str.replace_all(f" ?([{UNSPACED}]) ?", "${1}")
    return pl.concat(results).with_columns(without_spaces).sort("position", maintain_order=True)


def _may_stand_in_groups(
    rows: pl.DataFrame, normalizer: Normalizer, settings: ElementSettings
) -> pl.Series:
    """Flag the rows whose first reading may hold an element that the aligned reading lacks."""
    has_readings = rows["ref_offsets"].is_not_null()
    if settings.terms or not has_readings.any():
        return has_readings
    wanted = has_readings & rows["reference"].str.contains(r"\d")
    readings = rows.select("reference", "language").with_row_index().filter(has_readings)
    for (language,), part in readings.group_by("language"):
        rules = normalizer.rules(language)
        texts = normalized(part["reference"].str.replace_all("[{}]", " "), rules)
        has_words = NumberReader(language, rules.choices.numerals).may_hold_words(
            pl.col("reference")
        )
        with_words = part.with_columns(reference=texts).filter(has_words)
        wanted = wanted.scatter(with_words["index"], True)
    return wanted


def _plainly_intact(rows: pl.DataFrame, matcher: Matcher) -> pl.DataFrame:
    """Fast path: judge at once the rows whose only number is in digits and aligned correct.

    Slow twin: `_row_by_row`.
    Gain: about 10 times, on 4,000 utterances with a number in each.
    Held equal by `test_the_fast_path_agrees_with_the_slow_one`.
    """
    ref, hyp = pl.col("ref_tokens"), pl.col("hyp_tokens")
    before, figure = (ref.str.extract(_ONE_FIGURE, group) for group in (1, 2))
    token = before.str.count_matches(" ").cast(pl.Int32)
    op = pl.col("ops").str.replace_all("[IF]", "").str.slice(token, 1)
    return rows.filter(
        op == "C",
        hyp.str.contains(_ONE_FIGURE) & ~matcher.numbers.may_hold_words(hyp),
        _HAS_NO_TURNS,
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
    row: _Row, matcher: Matcher, finder: ElementFinder, patterns: Patterns
) -> Iterator[Judgement]:
    """Judge one utterance's elements, then the listed terms that only its hypothesis has."""
    alignment = Alignment.of_row(row)
    ref, offsets, turns = list(alignment.ref), row["ref_offsets"], row.get("turns") or []
    reference = RawText(row["reference"], matcher, ref if offsets is None else None)
    matched = patterns.spans(reference.text)
    try:
        turn_starts = [turn["start"] for turn in turns]
        elements = finder.elements(reference, row.get("elements") or [], matched, turn_starts)
    except ScorecardError as error:
        cause = f"{error.cause} of utterance {quoted(row['id'])}"
        raise ScorecardError(cause, error.remedy) from None

    locator = ElementLocator(alignment, matcher)
    places = [element.place for element in elements]
    if offsets is not None and elements:
        chosen = reference.in_reading(ref, offsets)
        places = [range(chosen[place[0]][0], chosen[place[-1]][1]) for place in places]
    # Those that are correct as aligned go first, so that no other takes their tokens.
    as_aligned = [locator.as_aligned(in_ref) for in_ref in places]
    for element, in_ref, in_hyp in zip(elements, places, as_aligned, strict=True):
        if in_hyp is None:
            in_hyp = _located_otherwise(element, in_ref, reference, locator, matcher)
        outcome = "lost" if in_hyp is None else "intact"
        opposite = _words(locator.hyp, locator.instead(in_ref) if in_hyp is None else in_hyp)
        speaker = _speaker(turns, reference.starts, element.place.start) if turns else None
        yield Judgement(speaker, element.kind, element.text, outcome, opposite, in_ref.start)

    for term in finder.terms(locator.hyp):
        if (there := locator.opposite(term.place)) is not None:
            speaker = _speaker(turns, offsets or reference.starts, there.start) if turns else None
            opposite = _words(ref, there)
            yield Judgement(speaker, term.kind, term.text, "unspoken", opposite, there.start)


def _located_otherwise(
    element: PlacedElement,
    in_ref: range,
    reference: RawText,
    locator: ElementLocator,
    matcher: Matcher,
) -> range | None:
    """Look for an element that is not correct as aligned: in another form, then by its value."""
    first_reading = tuple(reference.tokens[element.place.start : element.place.stop])
    forms = {first_reading, tuple(locator.ref[in_ref.start : in_ref.stop]), *element.forms}
    in_hyp = locator.in_any_form(in_ref, forms, clitics=first_reading not in element.forms)
    in_hyp = in_hyp or locator.within_number(in_ref)
    is_number = element.is_unmarked or (matcher.reads_amounts and matcher.is_number(first_reading))
    if is_number and not in_hyp:
        typed = reference.passage(element.place) if may_hold_a_time(reference.text) else ""
        return locator.by_value(in_ref, typed)
    return in_hyp


def _speaker(
    turns: Sequence[Mapping[str, Any]], token_starts: Sequence[int], token: int
) -> str | None:
    """Name who speaks a token of the reference or, past its end, who spoke last."""
    offset = token_starts[min(token, len(token_starts) - 1)] if token_starts else 0
    return speaker_at(turns, offset)


def _words(tokens: Sequence[str], place: range) -> str:
    return " ".join(tokens[place.start : place.stop])
