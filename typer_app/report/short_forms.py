"""What `show`, `compare`, `rank` and `ingest` print without `--full`: the answer, on one screen.

A short form leaves out detail, but never anything that speaks against its answer.
"""

from collections.abc import Iterable, Iterator, Sequence

from typer_app.messages import message, sentences
from typer_app.report import (
    as_written,
    breakdowns,
    comparison_sentences,
    elements,
    explanation,
    gate_sentences,
    languages,
    main_causes,
    ranking_blocks,
    scripts_side_by_side,
    show,
)
from typer_app.report import comparison as comparisons
from typer_app.report.attribution import attribution_change
from typer_app.report.ranking import Ranking
from typer_app.report.ranking_across import Across
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Bullets, Paragraph, Section, present
from typer_app.report.trends import on_drift
from typer_app.verdicts.explanation import ExplainedComparison
from typer_app.verdicts.gate_status import GateStatus
from typer_app.wording import joined

# What `--full` adds, by the id of the section. Any other section goes by its title.
_TOPICS = {
    "attribution": message("who said what"),
    "causes": message("the causes"),
    "detection": message("language detection"),
    "elements": message("lost names and numbers"),
    "floor": message("the human floor"),
    "forgiven": message("what was forgiven"),
    "formatting": message("punctuation and case"),
    "gate": message("the gate's rules"),
    "normalizers": message("other normalizers"),
    "sounds": message("tones and sounds"),
    "switching": message("code-switching"),
}


def of_scorecard(card: Scorecard, status: GateStatus | None = None) -> Iterator[Block]:
    """Give a run's result, what needs attention, and its languages. `show.footer` goes after."""
    yield Paragraph(card.scoring.notice, tone="notice")
    yield Paragraph(card.headline, tone="lead")
    yield Paragraph(as_written.on_scoring(card))
    decision = status and status.decision
    if status and decision:
        cautions = gate_sentences.cautions(decision) if decision.outcome == "pass" else []
        where = gate_sentences.elsewhere(status, card.scoring)
        ruling = sentences(gate_sentences.headline(decision), where, *cautions)
        yield Paragraph(ruling, tone=decision.outcome)
    if not (decision and card.needs_attention and card.needs_attention[0].finding):
        yield Paragraph(card.attention)  # or the gate's sentence has said it
    if card.element_alert:
        yield Paragraph(card.element_alert, tone="alert")
    elif card.elements and not card.is_partial:
        yield Paragraph(elements.summary(card.elements[0]))
    yield languages.short_table(card.scoring.scoring_id, card.results.languages, card.total)
    if card.weighted:
        yield Paragraph(card.weighted.sentence)
    unusual_rows = card.convention if card.scoring.slice_by != "audio" else None
    yield Bullets([note for note in (unusual_rows, *card.cautions) if note])


def of_show(full: show.FullScorecard) -> Iterator[Block]:
    """Give the scorecard's answer, and any breakdown that was asked for."""
    yield from of_scorecard(full.card, full.ruling)
    if lapse := gate_sentences.lapse(full.ruling):
        where = gate_sentences.elsewhere(full.ruling, full.card.scoring)
        yield Paragraph(sentences(lapse, where), tone="notice")
    if full.drift and full.drift.drifted:
        yield Paragraph(on_drift(full.drift), tone="alert")
    yield from full.breakdown.blocks()
    yield from show.footer(full.card)
    yield _what_full_adds([*_topics(full.sections), message("the kinds of error")])


def of_comparison(comparison: ExplainedComparison) -> Iterator[Block]:
    """Give the verdict, the languages, the decisive elements, and any groups asked for."""
    yield Paragraph(comparison.candidate.notice, tone="notice")
    yield from comparisons.opening(comparison)
    if not comparison.comparable:
        return
    yield Paragraph(
        sentences(*map(main_causes.on_language, explanation.largest_losses(comparison)))
    )
    yield from comparisons.language_table(comparison)
    yield from scripts_side_by_side.of_comparison(comparison)
    yield Paragraph(comparison_sentences.on_elements(comparison))
    yield from attribution_change(comparison)
    yield from breakdowns.changes(comparison)
    topics = [
        message("the change by cause") if comparison.cause_table else None,
        message("each type of decisive element") if comparison.elements else None,
        message("the utterances that changed most") if comparison.changed else None,
        message("the method"),
    ]
    yield _what_full_adds(topic for topic in topics if topic)


def of_rankings(rankings: Sequence[Ranking], across: Across | None) -> Iterator[Block | Section]:
    """Give one test set's ranking, or else a table across test sets and the answer on each."""
    if across:
        yield from _notices(rankings)
        yield Paragraph(across.sentence, tone="lead")
        yield ranking_blocks.across_table(across)
        yield from map(_answer_on_test_set, rankings)
        yield Bullets(across.notes)
        topics = [message("each test set's ranking"), message("its languages")]
    else:
        topics = []
        for ranking in rankings:
            yield from ranking_blocks.opening(ranking)
            yield from ranking_blocks.leaders_by_language(ranking.languages)
            yield from present([ranking.script_section])
            yield Paragraph(ranking.method, tone="aside")
        if any(len(ranking.languages) > 1 < len(ranking.overall.systems) for ranking in rankings):
            topics.append(message("every system's rate in each language"))
    if any(ranking.concern_section for ranking in rankings):
        topics.append(message("other risks"))
    if any(ranking.trade_off_section for ranking in rankings):
        topics.append(message("speed and price"))
    yield _what_full_adds(topics)


def _notices(rankings: Sequence[Ranking]) -> Iterator[Paragraph]:
    """Give each notice once, and name its test sets unless it is on all of them."""
    for notice in dict.fromkeys(ranking.notice for ranking in rankings if ranking.notice):
        covered = [ranking.test_set for ranking in rankings if ranking.notice == notice]
        subject = message("{subject}:", subject=joined(covered))
        yield Paragraph(
            sentences(subject if len(covered) < len(rankings) else None, notice), tone="notice"
        )


def _answer_on_test_set(ranking: Ranking) -> Paragraph:
    subject = message("{subject}:", subject=ranking.test_set)
    answer = sentences(subject, ranking.sentence, *ranking.alerts, *ranking.notes)
    return Paragraph(answer, tone="alert" if ranking.alerts else "plain")


def _topics(sections: Iterable[Section]) -> list[str]:
    return [_TOPICS.get(section.id, section.title) for section in sections]


def _what_full_adds(topics: Iterable[str]) -> Paragraph:
    if not (listed := list(topics)):
        return Paragraph()
    return Paragraph(message("--full adds {topics}.", topics=joined(listed)), tone="aside")
