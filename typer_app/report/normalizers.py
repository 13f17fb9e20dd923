"""One run under each of its normalizers."""

from collections.abc import Sequence

from typer_app.report import columns
from typer_app.report.languages import unless_silent
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Link, Paragraph, Section, Table, Term, Words
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import scorecard as queries
from typer_app.wording import language_label


def section(store: Store, siblings: Sequence[Scoring], card: Scorecard) -> Section | None:
    """`siblings` are all the scorings of the run."""
    if len(siblings) < 2:
        return None
    ids, names = [each.scoring_id for each in siblings], _names(siblings)
    rates = [
        unless_silent(columns.rate(name, f"rate_{number}", each == card.scoring), card.silent)
        for number, (name, each) in enumerate(zip(names, siblings, strict=True), 1)
    ]
    links: list[Words] = [part for each in map(Link, names, ids) for part in (each, ", ")]
    blocks: list[Block] = [
        Paragraph(
            "The same transcripts under each ",
            Term("normalizer", "normalizer"),
            ": ",
            *links[:-1],
            ". What differs between the columns is convention, not hearing.",
        ),
        Table(
            "Rates by normalizer",
            queries.rates_by_scoring(ids).run(store, scorings=ids),
            [columns.name("Language", language_label), *rates],
        ),
    ]
    gist = ", ".join(each.normalizer for each in siblings)
    return Section("normalizers", "How much is spelling convention?", blocks, gist)


def summaries(store: Store, siblings: Sequence[Scoring], shown: Section | None) -> list[Row]:
    """The section's figures for --json, with each scoring's averages."""
    if shown is None:
        return []
    languages = shown.tables["normalizers"].rows
    found = []
    for number, each in enumerate(siblings, 1):
        (total,) = queries.AVERAGES.run(store, scoring=each.scoring_id).rows
        rates: Row = {row["language"]: None for row in languages}
        rates |= {
            r["language"]: rate for r in languages if (rate := r[f"rate_{number}"]) is not None
        }
        found.append(
            {name: getattr(each, name) for name in ("normalizer", "signature", "is_primary")}
            | {name: total[name] for name in ("micro_wer", "macro_wer", "micro_cer")}
            | {"rates": rates}
        )
    return found


def _names(siblings: Sequence[Scoring]) -> list[str]:
    given = [each.normalizer for each in siblings]
    return [
        each.normalizer
        + f" {each.signature}" * (given.count(each.normalizer) > 1)
        + " (primary)" * each.is_primary
        for each in siblings
    ]
