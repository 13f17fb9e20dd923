"""What a scoring's error rates are called, for rows that do not say how their words were cut."""

from collections.abc import Collection

from typer_app.store.connection import Store
from typer_app.wording import Metric


def metric_of(
    store: Store, scoring_id: int, column: str | None, languages: Collection[str] = ()
) -> Metric:
    """Name a scoring's `wer` or `cer` over these languages, or else over all of them."""
    rows = store.rows(
        "select language, word_unit from base.scoring_languages where scoring_id = ?", [scoring_id]
    )
    units = [row["word_unit"] for row in rows if not languages or row["language"] in languages]
    return Metric.pooled(column, units)
