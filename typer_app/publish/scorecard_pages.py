"""A scoring's dated scorecard, and the page of the version that it leads."""

from typer_app.publish import (
    addresses,
    call_pages,
    cause_charts,
    change_fold,
    charts,
    language_pages,
    quotes,
    site_briefs,
)
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.publish.page import Page
from typer_app.report import (
    comparison,
    comparison_sentences,
    coverage,
    detection,
    explanation,
    gate,
    languages,
    method,
    run_labels,
)
from typer_app.report.published_attributes import breakdowns
from typer_app.report.scorecard import reweighted, scorecard, with_attention
from typer_app.report.show import figure_sections
from typer_app.store.catalog import Scoring
from typer_app.verdicts.attention import weakest_group
from typer_app.verdicts.compare import compare
from typer_app.verdicts.explanation import explained
from typer_app.verdicts.language_id import language_id
from typer_app.verdicts.trends import drift


class ScorecardPages:
    """Reads a scoring's figures once, for all the pages that show them."""

    def __init__(self, source: Source, scoring: Scoring) -> None:
        self._source, self._store, self._scoring = source, source.store, scoring
        self._card = scorecard(source.store, scoring)
        self._quoted = quotes.examples(source, scoring)
        self._breakdowns = breakdowns(source.store, self._card, source.settings)
        self._changes: dict[int, Values] = {}
        # Not a cached_property, whose lock in Python 3.11 would let one thread in at a time.
        self._values = self._shared_values()

    def dated(self) -> CachedPages:
        """Make the scorecard that keeps its address, with the pages below it."""
        source, scoring, card = self._source, self._scoring, self._card
        baseline = source.baselines.dated(scoring)
        title = run_labels.scorecard_title(scoring)
        is_current = scoring.scoring_id not in source.overtaken
        page = Page(
            source.places[scoring.scoring_id], title, scoring.notice, is_searched=is_current
        )
        ruling = source.gate_statuses.ruling(scoring)
        part = self._rendered(page, "scorecard.html", baseline, ruling=ruling, shipment=None)
        against = self._against(baseline)["comparison"] if baseline else None
        below = language_pages.of_scorecard(source, card, against, self._quoted, self._breakdowns)
        metric = vars(card.metric) | {"term": card.metric.term}
        brief = {"headline": card.headline, "metric": metric, "lack": coverage.lack(card.total)}
        summary: Values = {"total": card.total | brief, "languages": card.languages}
        summary["withheld"] = self._breakdowns.withheld
        return CachedPages(part.files | below.files, part.quoted + below.quoted, summary)

    def version(self, **more: object) -> CachedPages:
        """Make the version's page, which is set against its baseline as that now stands."""
        scoring = self._scoring
        address = addresses.of_version(scoring.system, scoring.version)
        page = Page(
            address,
            run_labels.version_name(scoring.system, scoring.version),
            scoring.notice,
            is_searched=True,
        )
        more["card"] = reweighted(self._store, self._card, self._source.settings.weights)
        more["ruling"] = self._source.gate_statuses.of_version(scoring)
        more["shipment"] = self._source.gate_statuses.in_use(scoring.system)
        site_briefs.add_for_version(
            page, self._source, self._card, lambda baseline: self._against(baseline)["comparison"]
        )
        return self._rendered(page, "version.html", self._source.baselines.of(scoring), **more)

    def _rendered(
        self, page: Page, name: str, baseline: Scoring | None, **more: object
    ) -> CachedPages:
        against: Values = self._against(baseline) if baseline else {"comparison": None}
        values: Values = self._values | against | more
        values["card"] = with_attention(values["card"], values["ruling"], against["comparison"])
        files = page.render(self._source, name, **values)
        changed = [row["position"] for row in against["comparison"].changed] if baseline else []
        runs = [scoring.run_id for scoring in (baseline, self._scoring) if scoring]
        return CachedPages(files, [(run, position) for run in runs for position in changed])

    def _shared_values(self) -> Values:
        source, scoring, card = self._source, self._scoring, self._card
        days = source.settings.compare.same_period_days
        identification = language_id(self._store, source.scorings, scoring, days)
        standing = source.gate_statuses.of(scoring)
        siblings = [other for other in source.scorings if other.run_id == scoring.run_id]
        return {
            "card": card,
            "labels": card.language_names,
            "charts": charts,
            "cause_charts": cause_charts,
            "change_fold": change_fold,
            "sections": figure_sections(
                self._store, source.scorings, card, identification, quotes=not source.is_private
            ),
            "language_table": languages.table(
                scoring.scoring_id, card.results.languages, card.total, names_ids=False
            ),
            "gate": gate.section(self._store, standing),
            "detection_note": detection.release_note(identification),
            "detection_hidden": detection.hidden(identification),
            "drift": drift(self._store, source.scorings, scoring),
            "siblings": siblings,
            "weak_slice": weakest_group(card.total, card.languages, self._breakdowns.named_groups),
            "breakdowns": self._breakdowns.section(),
            "answers": method.answers(card, self._quoted, is_private=source.is_private),
            "declared": method.declared(card, is_private=source.is_private),
        }

    def _against(self, baseline: Scoring) -> Values:
        """Give the comparison with its sections, and the utterances that changed most."""
        if baseline.scoring_id not in self._changes:
            source, pair = self._source, (baseline, self._scoring)
            compared = compare(
                self._store, *pair, source.settings.compare, with_utterances=not source.is_private
            )
            edges = source.settings.scoring.duration_buckets
            compared = explained(self._store, compared, self._breakdowns.shown, edges)
            positions = [row["position"] for row in compared.changed]
            of_baseline = quotes.utterances_at(self._store, baseline, positions)
            of_candidate = quotes.utterances_at(self._store, self._scoring, positions)
            changed = [of_candidate[position] for position in positions]
            self._changes[baseline.scoring_id] = {
                "comparison": compared,
                "names": comparison_sentences.names(compared),
                "change": comparison.section(compared),
                "why": explanation.section(compared, draws_bars=False),
                "changed": call_pages.with_links(
                    quotes.aligned(self._card, changed, of_baseline),
                    source,
                    self._card,
                    self._quoted,
                ),
            }
        return self._changes[baseline.scoring_id]
