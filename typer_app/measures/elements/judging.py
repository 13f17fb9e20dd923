"""Judge every decisive element of a run: intact or lost, and terms that nobody said."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from typer_app.align.scorer import score
from typer_app.align.shape import ELEMENT_RESULTS
from typer_app.errors import ScorecardError
from typer_app.measures.elements.alignment import Alignment
from typer_app.measures.elements.finding import NUMBER_TYPE, Finder
from typer_app.measures.elements.matching import Matcher
from typer_app.measures.elements.patterns import Patterns
from typer_app.measures.elements.reference import WrittenText
from typer_app.measures.elements.settings import ElementSettings
from typer_app.text.letters import UNSPACED
from typer_app.text.normalizer import Normalizer
from typer_app.text.numbers.reading import FIGURE
from typer_app.wording import quoted

MATCHING_RULE = (
    "An element is intact when all its words are correct, in place and with nothing inserted "
    "between them, or when a listed variant stands there. Numbers match by value: 4821, 48 21 and "
    "٤٨٢١ are one number, as are 21 and twenty-one where the language's number words are known. "
    "12 is not 120, 3.5 is not 35, and a digit added beside a number spoils it. A number that "
    "nobody marked is judged on its value alone, so 35 mm is 35mm and 6:30 is 6h30. Anything else "
    "needs a listed variant."
)

_ONE_FIGURE = rf"^((?:\D* )?)({FIGURE})(?: \D*)?$"

Row = Mapping[str, Any]
Verdict = tuple[str | None, str, str, str, str]  # speaker, type, text, outcome, heard


def judge_elements(
    frame: pl.DataFrame,
    aligned: pl.DataFrame | None,
    normalizer: Normalizer,
    settings: ElementSettings,
) -> pl.DataFrame:
    """Take position, id, reference, hypothesis, language and, if there are any, elements and turns.

    Pass no `aligned` where it was another tool's, whose tokens are not the normalizer's.
    """
    if aligned is None:
        aligned = score(frame, normalizer).aligned
    rows = frame.select("position", "id", "reference", "language", pl.col("^(elements|turns)$"))
    rows = rows.sort("position").hstack(aligned.sort("position").drop("position"))
    patterns = Patterns(settings.patterns)
    marked = pl.col("^elements$").list.len().fill_null(0) > 0
    has_readings = pl.col("ref_offsets").is_not_null()
    rows = rows.with_columns(
        wanted=pl.any_horizontal(marked, has_readings, *patterns.may_match(rows["reference"]))
    )
    results = [ELEMENT_RESULTS.to_frame()]
    ref, hyp = pl.col("ref_tokens"), pl.col("hyp_tokens")
    for (language,), part in rows.group_by("language", maintain_order=True):
        matcher = Matcher(normalizer, language)
        finder = Finder(matcher, settings)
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


def _plainly_intact(rows: pl.DataFrame, matcher: Matcher) -> pl.DataFrame:
    """The commonest case, all at once: one number in digits, aligned correct, and no other."""
    ref, hyp = pl.col("ref_tokens"), pl.col("hyp_tokens")
    before, figure = (ref.str.extract(_ONE_FIGURE, group) for group in (1, 2))
    op = pl.col("ops").str.replace_all("[IF]", "").str.slice(before.str.count_matches(" "), 1)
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
    )


def _row_by_row(
    rows: pl.DataFrame, matcher: Matcher, finder: Finder, patterns: Patterns
) -> pl.DataFrame:
    results = []
    for row in rows.iter_rows(named=True):
        seen: Counter[tuple[str, str]] = Counter()
        for verdict in _verdicts(row, matcher, finder, patterns):
            results.append((row["position"], seen[verdict[1:3]], *verdict))
            seen[verdict[1:3]] += 1
    return pl.DataFrame(results, ELEMENT_RESULTS, orient="row")


def _verdicts(row: Row, matcher: Matcher, finder: Finder, patterns: Patterns) -> Iterator[Verdict]:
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
            if element.is_unmarked and not heard:
                heard = alignment.by_value(said, written.passage(element.place))
        speaker = _speaker(turns, written.starts, element.place.start) if turns else None
        outcome, heard = ("lost", alignment.instead(said)) if heard is None else ("intact", heard)
        yield speaker, element.kind, element.text, outcome, _words(alignment.hyp, heard)

    for term in finder.terms(alignment.hyp):
        if (there := alignment.opposite(term.place)) is not None:
            speaker = _speaker(turns, offsets or written.starts, there.start) if turns else None
            yield speaker, term.kind, term.text, "unspoken", _words(ref, there)


def _speaker(turns: Sequence[Row], token_starts: Sequence[int], token: int) -> str | None:
    """Who speaks a token of the reference; past its end, who spoke last."""
    offset = token_starts[min(token, len(token_starts) - 1)] if token_starts else 0
    turn = max(bisect_right(turns, offset, key=lambda turn: turn["start"]) - 1, 0)
    speaker: str | None = turns[turn]["speaker"]
    return speaker


def _words(tokens: Sequence[str], place: range) -> str:
    return " ".join(tokens[place.start : place.stop])
