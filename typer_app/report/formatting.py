"""How well a system writes punctuation and capitals."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import columns
from typer_app.report.labels import row_label
from typer_app.report.section import Block, Paragraph, Record, Section, Table
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import transcripts
from typer_app.wording import capitalized, joined, percent

_TITLE = message("Punctuation and capitals")
_METHOD = message(
    "Precision is the share of what the system wrote that the reference has in the same place. "
    "Recall is the share of what the reference has that the system wrote there. F1 combines the "
    "two, and higher is better. Capitals are judged only on words that are otherwise right. People "
    "also disagree about commas, so 100% is not to be expected."
)
# Unicode's name for a mark without that of its script, which the row's language gives.
_USUAL_NAME = re.compile(
    r"((inverted|double) .*|ideographic comma|(question|exclamation) mark|full stop|\S+)$"
)
# By that name. Any rarer mark keeps Unicode's, which is English.
_MARK_NAMES = {
    "comma": message("Comma"),
    "ideographic comma": message("Ideographic comma"),
    "full stop": message("Full stop"),
    "question mark": message("Question mark"),
    "exclamation mark": message("Exclamation mark"),
    "inverted question mark": message("Inverted question mark"),
    "inverted exclamation mark": message("Inverted exclamation mark"),
    "colon": message("Colon"),
    "semicolon": message("Semicolon"),
    "ellipsis": message("Ellipsis"),
}


@dataclass(frozen=True)
class _Tally:
    """The marks or the capitals, summed over the languages whose references have any."""

    in_reference: int
    in_hypothesis: int
    correct: int
    unjudged: list[Text]  # the names of the other languages


def formatting_section(store: Store, scoring: Scoring) -> Section | None:
    """Show precision and recall for each punctuation mark and for capitals."""
    if not (result := transcripts.formatting(store, scoring.scoring_id)):
        return None
    if len({row["language"] for row in result.rows}) > 1:
        naming = [
            columns.name(message("Language"), row_label),
            columns.text(message("Mark"), _mark_label),
        ]
    else:
        naming = [columns.name(message("Mark"), _mark_label)]
    figures = [
        columns.share(message("F1"), "f1"),
        columns.share(message("Precision"), "precision"),
        columns.share(message("Recall"), "recall"),
        columns.count(message("In references"), "in_reference"),
        columns.minor(columns.count(message("Written"), "in_hypothesis")),
    ]
    marks = _tally([row for row in result.rows if row["mark"] != "case"])
    capitals = _tally([row for row in result.rows if row["mark"] == "case"])
    summary = sentences(
        _summary(marks, _marks(marks.in_reference)),
        _summary(capitals, _capitalized_words(capitals.in_reference)),
    )
    blocks: list[Block] = [Paragraph(summary, tone="lead")]
    blocks += [Paragraph(note, tone="notice") for note in _on_unjudged(marks, capitals)]
    blocks += [Table(_TITLE, result, naming + figures), Paragraph(_METHOD, tone="aside")]
    return Section("formatting", _TITLE, blocks)


def _mark_label(row: Record) -> str:
    """Show a mark with its name, since a comma alone is easy to miss."""
    mark: str = row["mark"]
    if mark == "case":
        return message("Capitals")
    if not (name := _USUAL_NAME.search(unicodedata.name(mark, "").lower())):
        return mark
    return sentences(_MARK_NAMES.get(name[0]) or _rare_name(name[0]), mark)


def _rare_name(unicode_name: str) -> Text:
    other = message("Other mark")
    return Text(
        lambda locale: [capitalized(unicode_name)] if locale.is_english else other.pieces(locale)
    )


def _tally(rows: Sequence[Record]) -> _Tally:
    judged_languages = {row["language"] for row in rows if row["in_reference"]}
    judged = [row for row in rows if row["language"] in judged_languages]
    unjudged = {
        row["language_name"]: row_label(row)
        for row in rows
        if row["language"] not in judged_languages
    }
    return _Tally(
        in_reference=sum(row["in_reference"] for row in judged),
        in_hypothesis=sum(row["in_hypothesis"] for row in judged),
        correct=sum(row["correct"] for row in judged),
        unjudged=[unjudged[name] for name in sorted(unjudged)],
    )


def _marks(count: int) -> Text:
    return plural("{count} punctuation mark", "{count} punctuation marks", count)


def _capitalized_words(count: int) -> Text:
    return plural("{count} capitalized word", "{count} capitalized words", count)


def _summary(tally: _Tally, amount: Text) -> Text | None:
    if not tally.in_reference:
        return None
    if not tally.in_hypothesis:
        return message("The references have {amount}, and the system wrote none.", amount=amount)
    share = percent(tally.correct / tally.in_reference, 0)
    if (extra := tally.in_hypothesis - tally.correct) > 0:
        return message(
            "Of {amount} in the references, the system got {share} right, and it wrote {extra} "
            "that they do not have in that place.",
            amount=amount,
            share=share,
            extra=extra,
        )
    return message(
        "Of {amount} in the references, the system got {share} right.", amount=amount, share=share
    )


def _on_unjudged(marks: _Tally, capitals: _Tally) -> list[Text]:
    notes = []
    if marks.unjudged:
        notes.append(
            message(
                "The references in {languages} have no punctuation marks, so those that the "
                "system wrote there cannot be judged.",
                languages=joined(marks.unjudged),
            )
        )
    if capitals.unjudged:
        notes.append(
            message(
                "The references in {languages} have no capitalized words, so those that the "
                "system wrote there cannot be judged.",
                languages=joined(capitals.unjudged),
            )
        )
    return notes
