"""The pages that span scorecards: home, the archive, each system's trend, the feed and badges."""

import datetime
import uuid
from collections.abc import Sequence

from typer_app.publish import addresses, charts, queries
from typer_app.publish.charts import Estimate
from typer_app.publish.page import Page, language_label, rendered
from typer_app.publish.source import Source
from typer_app.publish.tables import Table
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.verdicts import trends
from typer_app.verdicts.trends import TrendPoint

RECENT = 12
_IN_FEED = 50
_IN_TREND = 60
_NAMING = ("system", "version", "date", "test_set", "language_mode", "custom_vocabulary")


def named(scoring: Scoring) -> Row:
    return {
        name: getattr(scoring, name) for name in (*_NAMING, "normalizer", "scoring_id", "notice")
    }


class Overview:
    def __init__(self, source: Source, summaries: dict[int, Row]) -> None:
        self.source, self.summaries = source, summaries
        self.runs = [self._listed(each) for each in reversed(source.primaries)]
        self.spot_checks = [
            check.total | {"address": addresses.of_spot_check(check), "headline": check.sentence}
            for check in reversed(source.spot_checks)
        ]
        names = {row["system"] for row in (*self.runs, *self.spot_checks)}
        self.systems = {
            name: trends.trend(source.scorings, name)
            for name in sorted(names, key=lambda name: (name.casefold(), name))
        }

    def _listed(self, scoring: Scoring) -> Row:
        summary = self.summaries[scoring.scoring_id]
        return {
            **summary["total"],
            **named(scoring),
            "revision": scoring.revision,
            "address": self.source.places[scoring.scoring_id],
            "run_address": addresses.of_run(scoring),
            "gate": self.source.gates.get(scoring.run_id),
        }

    def _lists(self, runs: Sequence[Row], checks: Sequence[Row]) -> dict[str, Table]:
        return {
            "runs": queries.RUNS.holding(runs, scorings=[row["scoring_id"] for row in runs]),
            "spot_checks": queries.SPOT_CHECKS.holding(
                checks, checks=[row["spot_check_id"] for row in checks]
            ),
        }

    def home(self, today: datetime.date) -> dict[str, str]:
        latest = [
            {
                "system": name,
                "run": points and self._listed(points[-1].scoring),
                "check": next((row for row in self.spot_checks if row["system"] == name), None),
                "trend": self._small_trend(points[-RECENT:]),
            }
            for name, points in self.systems.items()
        ]
        return Page(addresses.HOME, "Overview", is_searched=True).render(
            self.source.templates,
            "home.html",
            today=today,
            latest=latest,
            all_runs=self.runs,
            all_checks=self.spot_checks,
            **self._lists(self.runs[:RECENT], self.spot_checks[:RECENT]),
        )

    def _small_trend(self, points: Sequence[TrendPoint]) -> object:
        if len(points) < 2:
            return None
        return charts.trend("Error rate by version", self._average(points, "micro"), is_small=True)

    def archive(self) -> dict[str, str]:
        lists = self._lists(self.runs, self.spot_checks)
        page = Page(addresses.ARCHIVE, "Archive")
        return page.render(self.source.templates, "archive.html", **lists)

    def system(self, name: str) -> dict[str, str]:
        runs = [row for row in self.runs if row["system"] == name]
        checks = [row for row in self.spot_checks if row["system"] == name]
        main = self.systems[name]
        lines = [main] * bool(main)
        for test_set in sorted({row["test_set"] for row in runs}):
            points = trends.trend(self.source.scorings, name, test_set)
            is_new = {p.scoring.scoring_id for p in points} - {p.scoring.scoring_id for p in main}
            lines += [points] * bool(is_new and len(points) > 1)
        latest = self._listed(main[-1].scoring) if main else None
        address = addresses.of_system(name)
        badge = rendered(
            self.source.templates, "badge.svg", run=latest, check=(checks or [None])[0]
        )
        return {f"{address}/badge.svg": badge} | Page(address, name, is_searched=True).render(
            self.source.templates,
            "system.html",
            latest=latest,
            trends=[self._trend(points[-_IN_TREND:]) for points in lines],
            **self._lists(runs, checks),
        )

    def _trend(self, points: Sequence[TrendPoint]) -> Row:
        scorings = [point.scoring for point in points]
        table, grid, languages = self.rates(scorings)
        drawn = {}
        if len(points) > 1:
            drawn["All words pooled (micro)"] = self._average(points, "micro")
        if len(points) > 1 and len(languages) > 1:
            drawn["Average language (macro)"] = self._average(points, "macro")
            for tag, language in list(languages.items())[: charts.MOST_ROWS]:
                rows = [grid[each.scoring_id].get(tag, {}) for each in scorings]
                metric = language["primary_metric"]
                drawn[language_label(language)] = _estimates(points, rows, metric)
        return {
            "points": points,
            "test_sets": list(dict.fromkeys(each.test_set for each in scorings)),
            "charts": {title: charts.trend(title, line) for title, line in drawn.items()},
            "table": table,
            "grid": grid,
            "languages": languages,
        }

    def _average(self, points: Sequence[TrendPoint], kind: str) -> list[Estimate]:
        totals = [self.summaries[point.scoring.scoring_id]["total"] for point in points]
        return _estimates(points, totals, f"{kind}_{totals[-1]['primary_metric'] or 'wer'}")

    def rates(self, scorings: Sequence[Scoring]) -> tuple[Table, dict[int, Row], dict[str, Row]]:
        """Every language of these scorings: as a table, by scoring, and each at its latest."""
        grid = {
            each.scoring_id: {
                row["language"]: row | named(each)
                for row in self.summaries[each.scoring_id]["languages"]
            }
            for each in scorings
        }
        languages: dict[str, Row] = {}
        for rows in reversed(grid.values()):
            languages |= {tag: row for tag, row in rows.items() if tag not in languages}
        every = [row for rows in grid.values() for row in rows.values()]
        return queries.RATES.holding(every, scorings=list(grid)), grid, languages

    def feed(self, site_name: str, site_url: str | None, today: datetime.date) -> dict[str, str]:
        entries = sorted([*self.runs, *self.spot_checks], key=lambda row: row["date"], reverse=True)
        base = site_url.rstrip("/") + "/" if site_url else ""
        text = rendered(
            self.source.templates,
            "feed.xml",
            entries=entries[:_IN_FEED],
            site_name=site_name,
            base=base,
            updated=entries[0]["date"] if entries else today,
            urn=lambda address: uuid.uuid5(uuid.NAMESPACE_URL, base + address).urn,
        )
        return {"feed.xml": text}


def _estimates(points: Sequence[TrendPoint], rows: Sequence[Row], column: str) -> list[Estimate]:
    return [
        Estimate(
            point.scoring.version,
            *(row.get(column + end) for end in ("", "_low", "_high")),
            floor=row.get("floor") if row.get("primary_metric") == column else None,
            break_before=point.break_before,
        )
        for point, row in zip(points, rows, strict=True)
    ]
