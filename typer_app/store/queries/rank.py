"""The queries behind rankings, and behind the figures shown beside them."""

import json
from collections.abc import Mapping
from typing import Literal, TypedDict

from typer_app.store.queries.compare import Verdict
from typer_app.store.query import Query

Standing = Literal["best", "tied", "behind", "unsettled", "not_covered"]

_IDS = "list_value{scorings}"
_STANDING = (
    "system, version, primary_metric, rate, rate_low, rate_high, standing,\n"
    "  difference, low, high, p_value, floor, verdict, utterances, left_out,\n"
    "  rate_where_transcribed, leader_where_transcribed, rate_as_written, script_difference"
)
_UNLISTED = "scoring_id, word_unit, is_weighted, is_covered, interval_unit, pair_verdict"
_LOWEST_FIRST = "rate nulls last, system, version"

OVERALL = Query(
    "ranking",
    _STANDING,
    f"ranking({_IDS}, {{weights}})",
    _LOWEST_FIRST,
    unlisted=f"language, language_name, {_UNLISTED}",
)
LANGUAGES = Query(
    "rates",
    f"language, language_name, {_STANDING}",
    f"language_ranking({_IDS})",
    f"words desc, language, {_LOWEST_FIRST}",
    unlisted=_UNLISTED,
)
HEAD_TO_HEAD = Query(
    "head-to-head",
    "language, scoring_id, rival_id, verdict, rate, rival_rate,\n"
    "  rate_where_transcribed, rival_rate_where_transcribed, script_difference",
    f"head_to_head({_IDS}, {{weights}})",
    "language nulls first, scoring_id, rival_id",
)
UNRANKED = Query(
    "unranked",
    "system, version, date, language_mode, language_mode_stated, custom_vocabulary, normalizer,\n"
    "  utterances, primary_metric, micro_wer, micro_wer_low, micro_wer_high,\n"
    "  micro_cer, micro_cer_low, micro_cer_high",
    "run_scores\n"
    "join (select scoring_id, language_mode_stated from scorings) using (scoring_id)\n"
    "where scoring_id in {scorings}",
    "system, version",
    unlisted="scoring_id, missing, languages",
)
ACROSS = Query(
    "across",
    "system, version, average, test_set, primary_metric, rate, rate_low, rate_high, standing",
    f"ranking_across({_IDS}, {{weights}})",
    "average nulls last, system, version, test_set",
    unlisted="scoring_id, verdict, is_weighted, word_unit",
)
TRADE_OFFS = Query(
    "speed-and-price",
    "system, version, primary_metric, rate, rtf_median, rtf_p90, unbeaten_on_speed,\n"
    "  price_per_hour, currency, unbeaten_on_price",
    f"trade_offs({_IDS}, {{weights}})",
    _LOWEST_FIRST,
    unlisted="scoring_id, declared_price, timed_utterances",
)
CONCERNS = Query(
    "beyond-the-rate",
    "system, version, date, elements, intact_rate, intact_rate_low, intact_rate_high,\n"
    "  runaways, runaway_share, runaway_share_low, runaway_share_high, missing, empty, failed",
    "scorings\n"
    "left join (\n"
    "  select scoring_id, elements, intact_rate, intact_rate_low, intact_rate_high\n"
    "  from element_totals\n"
    "  where scoring_id in {scorings} and language is null and element_type is null\n"
    ") using (scoring_id)\n"
    "left join (\n"
    "  select scoring_id, runaways, runaway_share, runaway_share_low, runaway_share_high\n"
    "  from runaway_scores where scoring_id in {scorings} and language is null\n"
    ") using (scoring_id)\n"
    "inner join (select unnest(list_value{scorings}) as scoring_id,\n"
    "  generate_subscripts(list_value{scorings}, 1) as place) using (scoring_id)",
    "place",
    unlisted="scoring_id, skips_missing",
)
WEIGHTED = Query(
    "weighted",
    "weighted_wer, weighted_wer_low, weighted_wer_high,\n"
    "  weighted_cer, weighted_cer_low, weighted_cer_high",
    f"weighted_scores({_IDS}, {{weights}})",
    "scoring_id",
)
WEIGHTED_LANGUAGES = Query(
    "weighted-languages",
    "language, language_name, weighted_as",
    f"weighted_languages({_IDS}, {{weights}})\nwhere words > 0",
    "words desc, language, scoring_id",
)


class Duel(TypedDict):
    """A row of HEAD_TO_HEAD. The verdict is on the rival, which has the higher rate."""

    language: str | None
    scoring_id: int
    rival_id: int
    verdict: Verdict
    rate: float | None
    rival_rate: float | None
    rate_where_transcribed: float | None
    rival_rate_where_transcribed: float | None
    script_difference: float | None


def as_mix(weights: Mapping[str, float] | None) -> str | None:
    """Write the weights as the JSON that the macros take."""
    return json.dumps(weights, sort_keys=True) if weights else None
