"""A scoring's dated scorecard, and the page of the version that it leads."""

from dataclasses import asdict, replace
from functools import cached_property

from typer_app.publish import addresses, charts, language_pages, queries
from typer_app.publish.page import Page
from typer_app.publish.source import Part, Source
from typer_app.publish.tables import Table
from typer_app.report import languages, method
from typer_app.report.card import scorecard
from typer_app.report.full import figure_sections
from typer_app.report.privacy import breakdowns
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.verdicts import gate, sentences
from typer_app.verdicts.attention import weakest_group
from typer_app.verdicts.compare import Comparison, compare
from typer_app.verdicts.language_id import LanguageId, detected_twin, language_id
from typer_app.verdicts.trends import drift


def change_tables(comparison: Comparison) -> dict[str, Table]:
    ids = {"baseline": comparison.baseline.scoring_id, "candidate": comparison.candidate.scoring_id}
    kinds = [asdict(each) | {"element_type": each.label} for each in comparison.elements[1:]]
    return {
        "changes": queries.LANGUAGE_CHANGES.holding(map(asdict, comparison.languages), **ids),
        "element_changes": queries.ELEMENT_CHANGES.holding(kinds, **ids),
    }


class ScorecardPages:
    """Reads a scoring's figures once, for all the pages that show them."""

    def __init__(self, source: Source, scoring: Scoring) -> None:
        self._source, self._store, self._scoring = source, source.store, scoring
        self._card = scorecard(source.store, scoring)
        self._labels = self._card.language_names
        self._quoted = language_pages.examples(source, scoring)
        self._breakdowns = breakdowns(source.store, scoring.scoring_id, source.settings.site)
        self._gaps = {"scoring": scoring.scoring_id, "fewest": self._breakdowns.fewest}
        crossed = replace(queries.SLICES, columns=f"language, {queries.SLICES.columns}")
        self._slices = crossed.run(
            self._store, **self._gaps, dimensions=self._breakdowns.shown
        ).rows
        self._changes: dict[int, tuple[Comparison, dict[str, Table]]] = {}

    def dated(self) -> Part:
        source, scoring, card = self._source, self._scoring, self._card
        baseline = source.dated_baseline(scoring)
        title = f"{scoring.system} {scoring.version} on {scoring.test_set}, {scoring.date}"
        page = Page(source.places[scoring.scoring_id], title, scoring.notice, is_searched=True)
        part = self._rendered(page, "scorecard.html", baseline)
        comparison = self._against(baseline)[0] if baseline else None
        below = language_pages.language_pages(
            source, card, comparison, self._quoted, self._slices, self._breakdowns
        )
        brief = {
            "headline": card.headline,
            "weakest": card.weakest and self._labels[card.weakest[0]],
        }
        summary: Row = {"total": card.total | brief, "languages": card.languages}
        summary["withheld"] = self._breakdowns.withheld
        return Part(part.files | below.files, part.quoted + below.quoted, summary)

    def version(self, **more: object) -> Part:
        """Unlike the dated page, it is set against the previous version as that now stands."""
        scoring = self._scoring
        address = addresses.of_version(scoring.system, scoring.version)
        page = Page(
            address, f"{scoring.system} {scoring.version}", scoring.notice, is_searched=True
        )
        deciding = self._source.deciding(scoring)
        more |= {"deciding": deciding, "rulings": gate.decisions(self._store, deciding.run_id)}
        return self._rendered(page, "version.html", self._source.baseline(scoring), **more)

    def _rendered(self, page: Page, name: str, baseline: Scoring | None, **more: object) -> Part:
        comparison, tables = self._against(baseline) if baseline else (None, {})
        values = self._values | more | {"tables": self._values["tables"] | tables}
        files = page.render(
            self._source.templates,
            name,
            comparison=comparison,
            names=comparison and sentences.names(comparison),
            **values,
        )
        changed = [row["position"] for row in comparison.changed] if comparison else []
        runs = [each.run_id for each in (baseline, self._scoring) if each]
        return Part(files, [(run, position) for run in runs for position in changed])

    @cached_property
    def _values(self) -> Row:
        source, scoring, card = self._source, self._scoring, self._card
        detection = language_id(self._store, source.scorings, scoring)
        decisions = gate.decisions(self._store, scoring.run_id)
        siblings = [each for each in source.scorings if each.run_id == scoring.run_id]
        tables = self._detection_tables(detection)
        if decisions:
            findings = [asdict(each) | {"rule": each.check} for each in decisions[-1].findings]
            tables["findings"] = queries.FINDINGS.holding(findings, run=scoring.run_id)
        pooled = [row for row in self._slices if row["language"] is None]
        return {
            "site": source,
            "card": card,
            "labels": self._labels,
            "charts": charts,
            "tables": tables,
            "sections": figure_sections(self._store, source.scorings, card),
            "language_table": languages.table(
                scoring.scoring_id, card.results.languages, card.total, names_ids=False
            ),
            "decisions": decisions,
            "deciding": scoring,
            "rulings": decisions,
            "detection": detection,
            "drift": drift(self._store, source.scorings, scoring),
            "siblings": siblings,
            "slices": language_pages.by_dimension(
                pooled, queries.SLICES.where("language is null"), **self._gaps
            ),
            "weak_slice": weakest_group(card.total, pooled),
            "breakdowns": self._breakdowns,
            "answers": method.answers(card, self._quoted, is_private=source.is_private),
            "declared": method.declared(card, is_private=source.is_private),
        }

    def _detection_tables(self, detection: LanguageId) -> dict[str, Table]:
        detected: Scoring | None = self._scoring
        if self._scoring.language_mode == "forced":
            detected = detected_twin(self._source.scorings, self._scoring)
        if detected is None:
            return {}
        costs, mistakes = queries.COSTS, detection.mistakes[: queries.MISTAKES.limit]
        if not any(row["duration_bucket"] for row in detection.costs):
            costs = costs.where("duration_bucket is null")
        return {
            "costs": costs.holding(detection.costs, scoring=detected.scoring_id),
            "mistakes": queries.MISTAKES.holding(mistakes, scoring=detected.scoring_id),
        }

    def _against(self, baseline: Scoring) -> tuple[Comparison, dict[str, Table]]:
        if baseline.scoring_id not in self._changes:
            source, pair = self._source, (baseline, self._scoring)
            days = source.settings.compare.same_period_days
            comparison = compare(self._store, *pair, days, with_utterances=not source.is_private)
            positions = [row["position"] for row in comparison.changed]
            before, now = (language_pages.utterances_at(self._store, s, positions) for s in pair)
            changed = language_pages.aligned(self._card, [now[at] for at in positions], before)
            tables = change_tables(comparison) | {"changed": changed}
            self._changes[baseline.scoring_id] = comparison, tables
        return self._changes[baseline.scoring_id]
