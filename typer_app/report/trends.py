"""Say whether a version has drifted, and why a trend's line is broken."""

from typer_app.verdicts.trends import Drift, TrendPoint


def on_drift(drift: Drift) -> str:
    return drift.sentence


def break_label(point: TrendPoint) -> str | None:
    return point.break_before
