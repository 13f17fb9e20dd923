"""A system's latest version, set against the version in use, for the home and system pages."""

from functools import partial

from typer_app.publish import listing
from typer_app.publish.cache import Cache
from typer_app.publish.context import CachedPages, Source, Values
from typer_app.report import attention, comparison_sentences
from typer_app.store.catalog import Scoring
from typer_app.verdicts.attention import needing_attention
from typer_app.verdicts.compare import compare


def summary(source: Source, cache: Cache, scoring: Scoring) -> Values:
    """Give a run's row, with its `shipment`, its `change` from that, and its `attention`."""
    shipment = source.gate_statuses.in_use(scoring.system)
    is_candidate = shipment is not None and shipment.version != scoring.version
    shipped = source.baselines.in_use(scoring) if is_candidate else None
    baseline = shipped or source.baselines.of(scoring)
    make = partial(_against, source, baseline, scoring)
    judged = cache.part(
        make, [baseline, scoring], source.gate_statuses.ruling(scoring), "latest"
    ).summary
    return listing.run_row(source, scoring) | {
        "shipment": shipment,
        "change": judged["change"] if shipped else None,
        "baseline_id": baseline and baseline.scoring_id,
        "attention": judged["attention"],
    }


def _against(source: Source, baseline: Scoring | None, scoring: Scoring) -> CachedPages:
    rules = source.settings.compare
    comparison = None
    if baseline:
        comparison = compare(source.store, baseline, scoring, rules, with_utterances=False)
    languages = source.summaries[scoring.scoring_id]["languages"]
    items = needing_attention(languages, source.gate_statuses.ruling(scoring), comparison)
    change = first = None
    if comparison:
        change = _fields(
            comparison.overall,
            "verdict",
            "difference",
            "baseline",
            "candidate",
            "rests_on_runaways",
        )
        change["exceptions"] = comparison_sentences.exceptions(comparison)
    if items:
        first = _fields(items[0], "reason", "is_clear") | {"name": attention.label(items[0])}
    return CachedPages(summary={"change": change, "attention": first})


def _fields(record: object, *names: str) -> Values:
    return {name: getattr(record, name) for name in names}
