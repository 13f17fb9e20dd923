"""The queries behind the lists on overview pages."""

from typer_app.store.query import Query

_RUN = "system, version, date, test_set, language_mode, language_mode_stated, custom_vocabulary"
_STATED = (
    "join (select scoring_id, revision, language_mode_stated from scorings) using (scoring_id)"
)
_AVERAGES = ",\n  ".join(
    ", ".join(f"{average}_{metric}{end}" for end in ("", "_low", "_high"))
    for metric in ("wer", "cer")
    for average in ("micro", "macro")
)

RUNS = Query(
    "scorecards",
    f"{_RUN}, revision, normalizer,\n  utterances, missing, primary_metric, gate,\n  {_AVERAGES}",
    "run_scores\n"
    f"{_STATED}\n"
    "left join (select scoring_id, outcome as gate from gate_standings) using (scoring_id)\n"
    "where scoring_id in {scorings}",
    "date desc, scoring_id desc",
)
RATES = Query(
    "rates",
    f"{_RUN},\n  language, primary_metric, rate, rate_low, rate_high",
    f"language_scores\n{_STATED}\nwhere scoring_id in {{scorings}}",
    "date desc, scoring_id desc, words desc, chars desc, language",
)
SPOT_CHECKS = Query(
    "spot-checks",
    "system, version, date, calls, elements, intact,\n"
    "  intact_rate, intact_rate_low, intact_rate_high",
    "spot_check_scores\nwhere spot_check_id in {checks} and element_type is null",
    "date desc, spot_check_id desc",
)
