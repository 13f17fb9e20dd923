"""What the readers of scored alignments share: checks on totals, and the unit that was scored."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.files import File
from typer_app.readers.schema import Transcripts

AlignedStep = dict[str, str | None]

UNITS = ("words", "characters")

_SPACE_TOKEN = "<space>"
_CER_IN_NAME = re.compile(r"(?<![a-z])cer(?![a-z])")
# Not all: a mixed error rate keeps Latin words whole, and tags are single tokens.
_SINGLE_CHARACTER_SHARE = 0.9
_FEWEST_TELLING_TOKENS = 20


def pair(op: str, ref: str | None, hyp: str | None) -> AlignedStep:
    """Make one step of an alignment, with no reference for an I and no hypothesis for a D."""
    return {"op": op, "ref": None if op == "I" else ref, "hyp": None if op == "D" else hyp}


def count_ops(pairs: Iterable[AlignedStep]) -> dict[str, int]:
    counts = Counter(item["op"] for item in pairs)
    return {op: counts[op] for op in "CSDI"}


def check_totals(
    file: File, line: int, stated: Mapping[str, int], counted: Mapping[str, int]
) -> None:
    """Refuse a report whose stated totals are not those of its alignment."""
    if any(counted[name] != count for name, count in stated.items()):
        says, holds = (
            ", ".join(f"{totals[name]} {name}" for name in stated) for totals in (stated, counted)
        )
        raise file.error(
            f"the report says {says}, but its alignment holds {holds}",
            "The file was cut short or edited. Use the one that the tool wrote.",
            line,
        )


def are_characters(tokens: pl.Series) -> bool:
    """Tell whether the tokens are characters.

    A few one-letter ASCII tokens may only be a spelled word or digits.
    """
    single = tokens.str.len_chars() == 1
    telling = len(tokens) >= _FEWEST_TELLING_TOKENS or tokens.str.contains(r"[^[:alnum:]]").any()
    return telling and single.sum() >= _SINGLE_CHARACTER_SHARE * len(tokens)


def with_unit(source: Transcripts, named_unit: str) -> Transcripts:
    """Settle whether the alignment is of words or characters, and fill the texts from it."""
    if named_unit:
        source = replace(source, scored_unit="character" if named_unit == "characters" else "word")
    elif source.scored_unit == "word" and _scores_characters(source):
        note = (
            f"{source.name} aligns characters, so it gives a CER and no WER. "
            f"If its tokens are words, add --format {source.format}:words."
        )
        source = replace(source, scored_unit="character", notes=(*source.notes, note))
    frame = source.frame
    for role, side in (("reference", "ref"), ("hypothesis", "hyp")):
        text = _text(side, characters=source.scored_unit == "character")
        frame = frame.with_columns((pl.coalesce(role, text) if role in frame else text).alias(role))
    return replace(source, frame=frame)


def _scores_characters(source: Transcripts) -> bool:
    pairs = source.frame["alignment"].explode().struct
    tokens = pl.concat([pairs.field("ref"), pairs.field("hyp")]).drop_nulls()
    path = Path(source.name)
    if path.parent.name == "score_ter" or tokens.str.contains("^▁.").any():
        raise ScorecardError(
            "it aligns subword pieces, which give neither a WER nor a CER",
            "Use the report on words (ESPnet writes it in score_wer).",
            path=path,
        )
    named_cer = _CER_IN_NAME.search(path.name.lower()) or path.parent.name == "score_cer"
    mostly_single = 2 * (tokens.str.len_chars() == 1).sum() > len(tokens)
    return (
        (tokens == _SPACE_TOKEN).any()
        or are_characters(tokens)
        or (bool(named_cer) and mostly_single)
    )


def _text(side: str, characters: bool) -> pl.Expr:
    token = pl.element().struct[side]
    tokens = pl.col("alignment").list.eval(
        token.replace(_SPACE_TOKEN, " ") if characters else token
    )
    return tokens.list.join("" if characters else " ")
