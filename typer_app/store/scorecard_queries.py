"""The queries behind a scorecard's tables."""

from typer_app.store.published import Query

_OWN = "\nwhere scoring_id = {scoring}"

FLOORS = Query(
    "floors",
    "language, language_name, primary_metric, floor, floor_low, floor_high,\n"
    "  rate, rate_low, rate_high",
    "(select scoring_id, language, floor, floor_low, floor_high from floors)\n"
    f"join language_scores using (scoring_id, language){_OWN}",
    "words desc, chars desc, language",
)
SOUNDS = Query(
    "sounds",
    "language, tone_letters, tone_accuracy, tone_accuracy_low, tone_accuracy_high,\n"
    "  phonemes, per, per_low, per_high, phoneme_coverage",
    f"sound_scores{_OWN}",
    "language",
)
