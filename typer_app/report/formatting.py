"""Punctuation and capitals."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from typer_app.report import columns
from typer_app.report.section import Block, Paragraph, Record, Section, Table
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import transcripts
from typer_app.wording import capitalized, counted, joined, percent

_TITLE = "Punctuation and capitals"
# Unicode's name for a mark without that of its script, which the row's language gives.
_USUAL_NAME = re.compile(
    r"((inverted|double) .*|ideographic comma|(question|exclamation) mark|full stop|\S+)$"
)
_METHOD = (
    "Precision is the share of what the system wrote that the reference has in the same place. "
    "Recall is the share of what the reference has that the system wrote there. F1 combines the "
    "two, and higher is better. Capitals are judged only on words that are otherwise right. People "
    "also disagree about commas, so 100% is not to be expected."
)


def formatting_section(store: Store, scoring: Scoring) -> Section | None:
    if not (result := transcripts.formatting(store, scoring.scoring_id)):
        return None
    several = len({row["language"] for row in result.rows}) > 1
    shown = [
        *[columns.name("Language", "language_name")] * several,
        (columns.text if several else columns.name)("Mark", _label),
        columns.share("F1", "f1"),
        columns.share("Precision", "precision"),
        columns.share("Recall", "recall"),
        columns.count("In references", "in_reference"),
        columns.minor(columns.count("Written", "in_hypothesis")),
    ]
    marks = [row for row in result.rows if row["mark"] != "case"]
    capitals = [row for row in result.rows if row["mark"] == "case"]
    kinds = {"punctuation mark": marks, "capitalized word": capitals}
    blocks: list[Block] = [
        Paragraph(" ".join(_sentences(kinds)), tone="lead"),
        *(Paragraph(_unjudged(noun, rows), tone="notice") for noun, rows in kinds.items()),
        Table(_TITLE, result, shown),
        Paragraph(_METHOD, tone="aside"),
    ]
    return Section("formatting", _TITLE, blocks)


def _label(row: Record) -> str:
    """With its name, since a comma alone is easy to miss."""
    if (mark := row["mark"]) == "case":
        return "Capitals"
    name = _USUAL_NAME.search(unicodedata.name(mark, "").lower())
    return f"{capitalized(name[0])} {mark}" if name else mark


def _sentences(kinds: Mapping[str, Sequence[Record]]) -> Iterator[str]:
    for noun, rows in kinds.items():
        judged = {row["language"] for row in rows if row["in_reference"]}
        said, written, correct = (
            sum(row[name] for row in rows if row["language"] in judged)
            for name in ("in_reference", "in_hypothesis", "correct")
        )
        if said and not written:
            yield f"The references have {counted(said, noun)}, and the system wrote none."
        elif said:
            extra = f", and it wrote {written - correct:,} that they do not have in that place"
            yield (
                f"Of {counted(said, noun)} in the references, the system got "
                f"{percent(correct / said, 0)} right{extra * (written > correct)}."
            )


def _unjudged(noun: str, rows: Sequence[Record]) -> str | None:
    judged = {row["language"] for row in rows if row["in_reference"]}
    names = sorted({row["language_name"] for row in rows if row["language"] not in judged})
    if not names:
        return None
    return (
        f"The references in {joined(names)} have no {noun}s, so those that the system wrote "
        "there cannot be judged."
    )
