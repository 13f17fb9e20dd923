"""The brief on two runs."""

from typer_app.messages import Text, message, sentences
from typer_app.report import (
    as_written,
    brief_facts,
    columns,
    comparability,
    comparison_sentences,
    run_labels,
    runaway_sentences,
)
from typer_app.report.brief import (
    ELEMENTS_LOST,
    MOST_ROWS,
    Bar,
    Brief,
    Chart,
    element_claim,
    on_rows_left_out,
    out_of,
    rate_title,
)
from typer_app.report.labels import ALL_LANGUAGES, row_label
from typer_app.report.section import Record, Table
from typer_app.store import Store
from typer_app.store.queries.brief import sample
from typer_app.verdicts.brief import ElementLead, lead_of_comparison
from typer_app.verdicts.compare import Comparison
from typer_app.wording import VERDICT_LABELS, Metric, percent

_HOW_TO_READ = message(
    "A difference is in points, with its 95% interval. “Within noise” may be chance, and “within "
    "the human floor” is real but smaller than the disagreement between two transcribers."
)


def of_comparison(store: Store, comparison: Comparison) -> Brief:
    """Lead with decisive elements where there are enough, and else with `compare`'s own answer."""
    baseline, candidate = comparison_sentences.names(comparison)
    runs = [comparison.candidate, comparison.baseline]
    lead = lead_of_comparison(store, comparison)
    if lead:
        bounds = comparison_sentences.bounds(comparison)
        claim = element_claim(lead, baseline=baseline, candidate=candidate, **bounds)
        support = [_on_error_rate(comparison), runaway_sentences.on_overall(comparison.overall)]
    else:
        claim, support = comparison_sentences.answer(comparison), []
    if comparison.overall.verdict != "unsettled":  # or the claim has those figures already
        support.append(comparison_sentences.failures(comparison))
    table = _table(comparison)
    rows_left_out = on_rows_left_out(len(comparison.separate_languages))
    return Brief(
        kind="comparison",
        title=message("{candidate} against {baseline}", candidate=candidate, baseline=baseline),
        leads_with="elements" if lead else "error_rate",
        verdict=(lead.difference if lead else comparison.overall).verdict,
        notice=sentences(*dict.fromkeys(run.notice for run in runs)) or None,
        claim=claim,
        support=[sentences(*support), comparison_sentences.exceptions(comparison)],
        cautions=[
            *map(comparability.cause, comparison.reasons),
            runaway_sentences.on_languages(comparison),
            as_written.on_comparison(comparison),
            comparability.on_confounders(comparison.confounders),
            brief_facts.on_undisclosed(runs),
            *comparability.on_undeclared(comparison.undeclared),
        ],
        chart=_chart(comparison, lead),
        table=table,
        table_note=sentences(_HOW_TO_READ, rows_left_out) if table else None,
        facts=_facts(store, comparison),
    )


def _on_error_rate(comparison: Comparison) -> Text | None:
    """Give the verdict on all words too, which may go against that on decisive elements."""
    overall = comparison.overall
    return message(
        "Over all {units}, {candidate} has a {metric} of {after} against {before}, and the verdict "
        "is “{verdict}”.",
        units=overall.named_metric.unit,
        candidate=comparison_sentences.names(comparison)[1],
        metric=overall.named_metric.name,
        after=percent(overall.candidate),
        before=percent(overall.baseline),
        verdict=VERDICT_LABELS[overall.verdict],
    )


def _chart(comparison: Comparison, lead: ElementLead | None) -> Chart | None:
    baseline, candidate = comparison_sentences.names(comparison)
    row = lead.difference if lead else comparison.overall
    if row.baseline is None or row.candidate is None:
        return None
    title, after, before = (
        rate_title(row.named_metric),
        percent(row.candidate),
        percent(row.baseline),
    )
    if lead:
        title, counts = ELEMENTS_LOST, lead.counts
        after = out_of(counts.candidate_lost, counts.elements)
        before = out_of(counts.baseline_lost, counts.elements)
    bars = [
        Bar(candidate, row.candidate, after, is_marked=True),
        Bar(baseline, row.baseline, before),
    ]
    return Chart(title, bars)


def _table(comparison: Comparison) -> Table | None:
    if not comparison.comparable:
        return None

    def label(row: Record) -> str:
        name = ALL_LANGUAGES if row["scope"] == "micro" else row_label(row)
        return Metric.of(row["metric"], row["word_unit"]).mark(name)

    # Of more languages than fit, those that got worse must not be the ones that are left out.
    languages = comparison.separate_languages
    kept = sorted(languages, key=lambda row: row.verdict != "worse")[:MOST_ROWS]
    rows = [row for row in languages if row in kept]
    baseline, candidate = comparison_sentences.names(comparison)
    shown = [
        columns.name(message("Language"), label),
        columns.share(candidate, "candidate", 1),
        columns.share(baseline, "baseline", 1),
        columns.points(message("Difference, points"), "difference"),
        columns.verdict(),
    ]
    title = message("Error rate by language")
    return Table.of_rows(title, map(vars, [*rows, comparison.overall]), shown, totals=1)


def _facts(store: Store, comparison: Comparison) -> list[tuple[Text, Text]]:
    runs = [comparison.candidate, comparison.baseline]
    if comparison.candidate.sample == comparison.baseline.sample:
        lacks_floor = comparison.comparable and comparison.overall.floor is None
        return brief_facts.facts(runs, sample(store, runs[0].scoring_id), lacks_floor=lacks_floor)
    samples = [run_labels.test_set_revision(*run.sample) for run in runs]
    return [
        (brief_facts.SAMPLE, run_labels.with_semicolons([*samples])),
        (brief_facts.DATE, brief_facts.dates(runs)),
        (brief_facts.VERSIONS, brief_facts.versions(runs)),
        (brief_facts.NOT_MEASURED, message("The two runs were not measured on the same sample.")),
    ]
