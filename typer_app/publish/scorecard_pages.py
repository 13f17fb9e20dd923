"""A scoring's dated scorecard, and the page of the version that it leads."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from markupsafe import Markup

from typer_app.publish import addresses, charts, language_pages, method, queries
from typer_app.publish.page import Page
from typer_app.publish.privacy import breakdowns
from typer_app.publish.source import Part, Source
from typer_app.publish.tables import Table
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.verdicts import gate, sentences
from typer_app.verdicts.card import Scorecard, scorecard
from typer_app.verdicts.compare import Comparison, compare
from typer_app.verdicts.language_id import LanguageId, detected_twin, language_id
from typer_app.verdicts.trends import drift


@dataclass(frozen=True)
class Version:
    """What a version's page adds to its leading scorecard."""

    baseline: Scoring | None
    runs: list[Row]  # as the archive lists them
    spot_checks: list[Row]
    note: Markup | None


def scorecard_part(source: Source, scoring: Scoring) -> Part:
    card = scorecard(source.store, scoring)
    comparison = _comparison(source, source.dated_baseline(scoring), scoring)
    shared = _Shared(source, card)
    part = language_pages.language_pages(
        source, card, comparison, shared.quoted, shared.slices, shared.breakdowns
    )
    title = f"{scoring.system} {scoring.version} on {scoring.test_set}, {scoring.date}"
    page = Page(source.places[scoring.scoring_id], title, scoring.notice)
    shared.render(part, page, "scorecard.html", comparison)
    names = {row["language"]: row["language_name"] for row in card.languages}
    brief = {"headline": card.headline, "weakest": card.weakest and names[card.weakest[0]]}
    part.summary = {"total": card.total | brief, "languages": card.languages}
    return part


def version_part(source: Source, scoring: Scoring, version: Version) -> Part:
    part = Part()
    title = f"{scoring.system} {scoring.version}"
    page = Page(
        addresses.of_version(scoring.system, scoring.version),
        title,
        scoring.notice,
        is_searched=True,
    )
    _Shared(source, scorecard(source.store, scoring)).render(
        part,
        page,
        "version.html",
        _comparison(source, version.baseline, scoring),
        note=version.note,
        runs=queries.RUNS.holding(version.runs, scorings=[r["scoring_id"] for r in version.runs]),
        spot_checks=queries.SPOT_CHECKS.holding(
            version.spot_checks, checks=[row["spot_check_id"] for row in version.spot_checks]
        ),
    )
    return part


def _comparison(source: Source, baseline: Scoring | None, scoring: Scoring) -> Comparison | None:
    days = source.settings.compare.same_period_days
    return baseline and compare(
        source.store, baseline, scoring, days, with_utterances=not source.is_private
    )


def change_tables(comparison: Comparison) -> dict[str, Table]:
    ids = {"baseline": comparison.baseline.scoring_id, "candidate": comparison.candidate.scoring_id}
    kinds = [asdict(each) | {"element_type": each.label} for each in comparison.elements[1:]]
    return {
        "changes": queries.LANGUAGE_CHANGES.holding(map(asdict, comparison.languages), **ids),
        "element_changes": queries.ELEMENT_CHANGES.holding(kinds, **ids),
    }


class _Shared:
    """What the dated page and the version's page both show."""

    def __init__(self, source: Source, card: Scorecard) -> None:
        self.source, self.card = source, card
        store, scoring = source.store, card.scoring
        self.quoted = language_pages.examples(source, scoring)
        self.breakdowns = breakdowns(store, scoring.scoring_id, is_private=source.is_private)
        self.gaps = {"scoring": scoring.scoring_id, "fewest": self.breakdowns.fewest}
        crossed = replace(queries.SLICES, columns=f"language, {queries.SLICES.columns}")
        self.slices = crossed.run(store, **self.gaps, dimensions=self.breakdowns.shown).rows

    def render(
        self, part: Part, page: Page, name: str, comparison: Comparison | None, **more: object
    ) -> None:
        source, card = self.source, self.card
        store, scoring, is_private = source.store, card.scoring, source.is_private
        detection = language_id(store, source.scorings, scoring)
        decisions = gate.decisions(store, scoring.run_id) if scoring.run_id in source.gates else []
        siblings = [each for each in source.scorings if each.run_id == scoring.run_id]
        tables = self._own_tables(siblings) | self._detection_tables(detection)
        if decisions:
            findings = [asdict(each) | {"rule": each.check} for each in decisions[-1].findings]
            tables["findings"] = queries.FINDINGS.holding(findings, run=scoring.run_id)
        if comparison:
            tables |= change_tables(comparison) | {"changed": self._changed(part, comparison)}
        pooled = queries.SLICES.where("language is null")
        slices = [row for row in self.slices if row["language"] is None]
        part.files |= page.render(
            source.templates,
            name,
            site=source,
            card=card,
            charts=charts,
            tables=tables,
            comparison=comparison,
            names=comparison and sentences.names(comparison),
            decisions=decisions,
            detection=detection,
            drift=drift(store, source.scorings, scoring),
            siblings=siblings,
            slices=language_pages.by_dimension(slices, pooled, **self.gaps),
            breakdowns=self.breakdowns,
            answers=method.answers(card, self.quoted, is_private=is_private),
            declared=method.declared(card, is_private=is_private),
            labels={row["language"]: row["language_name"] for row in card.languages},
            **more,
        )

    def _own_tables(self, siblings: Sequence[Scoring]) -> dict[str, Table]:
        card, store = self.card, self.source.store
        floors = [row for row in card.languages if row["floor"] is not None]
        tables = {
            "averages": queries.AVERAGES.holding([card.total], **self.gaps),
            "languages": queries.LANGUAGES.holding(card.languages, **self.gaps),
            "floors": queries.FLOORS.holding(floors, **self.gaps),
            "sounds": queries.SOUNDS.holding(card.sounds, **self.gaps),
            "element_types": queries.ELEMENT_TYPES.holding(card.elements, **self.gaps),
        }
        if card.elements:
            tables["element_languages"] = queries.ELEMENT_LANGUAGES.run(store, **self.gaps)
            tables["survival"] = queries.SURVIVAL.run(store, **self.gaps)
        if len(siblings) > 1:
            ids = [each.scoring_id for each in siblings]
            tables["normalizers"] = queries.NORMALIZERS.run(store, scorings=ids)
        return tables

    def _detection_tables(self, detection: LanguageId) -> dict[str, Table]:
        detected: Scoring | None = self.card.scoring
        if self.card.scoring.language_mode == "forced":
            detected = detected_twin(self.source.scorings, self.card.scoring)
        if detected is None:
            return {}
        costs, mistakes = queries.COSTS, detection.mistakes[: queries.MISTAKES.limit]
        if not any(row["duration_bucket"] for row in detection.costs):
            costs = costs.where("duration_bucket is null")
        return {
            "costs": costs.holding(detection.costs, scoring=detected.scoring_id),
            "mistakes": queries.MISTAKES.holding(mistakes, scoring=detected.scoring_id),
        }

    def _changed(self, part: Part, comparison: Comparison) -> Table:
        positions = [row["position"] for row in comparison.changed]
        pair = comparison.baseline, comparison.candidate
        before, after = (
            language_pages.utterances_at(self.source.store, each, positions) if positions else {}
            for each in pair
        )
        part.quoted += [(each.run_id, position) for each in pair for position in positions]
        return language_pages.aligned(pair[1], [after[position] for position in positions], before)
