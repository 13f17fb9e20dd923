"""Judge every decisive element of a run: intact or lost, and terms that nobody said."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.rows import quoted
from typer_app.scoring.element_alignment import Alignment
from typer_app.scoring.element_finding import NUMBER_TYPE, Finder, Patterns
from typer_app.scoring.element_matching import Matcher
from typer_app.scoring.element_reference import WrittenText
from typer_app.scoring.element_settings import ElementSettings
from typer_app.scoring.numbers import FIGURE
from typer_app.scoring.scorer import score
from typer_app.scoring.shape import ELEMENT_RESULTS
from typer_app.text import Normalizer

MATCHING_RULE = (
    "An element is intact when all its words are correct, in place and with nothing inserted "
    "between them, or when a listed variant stands there. Numbers match by value: 4821, 48 21 and "
    "٤٨٢١ are one number, as are 21 and twenty-one where the language's number words are known. "
    "12 is not 120, 3.5 is not 35, and a digit added beside a number spoils it. Anything else, "
    "such as “percent” for %, needs a listed variant."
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
    for (language,), part in rows.group_by("language"):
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
    return pl.concat(results).sort("position", maintain_order=True)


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
    ref, hyp, offsets = row["ref_tokens"].split(), row["hyp_tokens"].split(), row["ref_offsets"]
    marked, turns = row.get("elements") or [], row.get("turns") or []
    turn_starts = [turn["start"] for turn in turns]
    written = WrittenText(row["reference"], matcher, ref if offsets is None else None)
    try:
        elements = finder.elements(written, marked, patterns.spans(written.text), turn_starts)
    except ScorecardError as error:
        raise ScorecardError(
            f"{error.cause} of utterance {quoted(row['id'])}", error.remedy
        ) from None
    terms = finder.terms(hyp)
    if not (elements or terms):
        return

    def speaker_at(offset: int) -> str | None:
        return str(turns[max(bisect_right(turn_starts, offset) - 1, 0)]["speaker"])

    alignment = Alignment(ref, hyp, row["ops"], matcher)
    places = [
        element.place if offsets is None else written.in_reading(element.place, ref, offsets)
        for element in elements
    ]
    # Those that are correct as aligned go first, so that no other takes their tokens.
    arrivals = [alignment.as_aligned(said) for said in places]
    for element, said, heard in zip(elements, places, arrivals, strict=True):
        if heard is None:
            as_written = tuple(written.tokens[element.place.start : element.place.stop])
            forms = {as_written, tuple(ref[said.start : said.stop]), *element.forms}
            heard = alignment.otherwise(said, list(forms), clitics=as_written != element.forms[0])
        speaker = speaker_at(written.offset_of(element.place.start)) if turns else None
        if heard is None:
            yield speaker, element.kind, element.text, "lost", alignment.instead(said)
        else:
            words = " ".join(alignment.hyp[heard.start : heard.stop])
            yield speaker, element.kind, element.text, "intact", words
    for term in finder.terms(alignment.hyp):
        if (there := alignment.opposite(term.place)) is not None:
            at = min(there.start, len(ref) - 1)
            speaker = None
            if turns:
                speaker = speaker_at(
                    0 if at < 0 else offsets[at] if offsets else written.offset_of(at)
                )
            yield speaker, term.kind, term.text, "unspoken", " ".join(ref[there.start : there.stop])
