"""The figures of systems that write one language in different scripts."""

from collections.abc import Sequence

from typer_app.store.connection import Store
from typer_app.store.query import Query, QueryResult

_SIDE_BY_SIDE = Query(
    "scripts",
    "language, system, version, output_script, script, primary_metric, rate, rate_low, rate_high,\n"
    "  per, per_low, per_high, tone_accuracy, tone_accuracy_low, tone_accuracy_high,\n"
    "  phoneme_coverage",
    "language_scores join (\n"
    "  select scoring_id, language, columns('^(per|tone_accuracy|phoneme_coverage)')\n"
    "  from sound_scores where scoring_id in {scorings}\n"
    ") using (scoring_id, language)\n"
    "where scoring_id in {scorings} and language in {languages}",
    "language, per, system, version",
    unlisted="scoring_id, language_name",
)


def side_by_side(store: Store, scoring_ids: Sequence[int]) -> QueryResult | None:
    """Give each scoring's rates in the languages where phonemes decide between scripts, if any."""
    languages = store.values(
        "with entrants as (select 1 as contest, unnest(?::integer[]) as scoring_id)"
        " select language from _in_phonemes('entrants')"
        " where is_between_scripts and language is not null order by language",
        [list(scoring_ids)],
    )
    if not languages:
        return None
    return _SIDE_BY_SIDE.run(store, scorings=scoring_ids, languages=languages)
