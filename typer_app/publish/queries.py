"""The query behind each table. Readers see these, so they are plain and name only what is shown."""

from typer_app.publish.tables import Query

_OWN = "\nwhere scoring_id = {scoring}"
_COUNTS = "utterances, speakers, words, errors, substitutions, deletions, insertions"
_RATES = "wer, wer_low, wer_high, chars, char_errors, cer, cer_low, cer_high"
_INTACT = "elements, intact, intact_rate, intact_rate_low, intact_rate_high"
_RUN = "system, version, date, test_set, language_mode, custom_vocabulary"
_PAIR = "(select {baseline} as baseline_id, {candidate} as candidate_id)"
_DIFFERENCE = "baseline, candidate, difference, low, high"


RUNS = Query(
    "scorecards",
    f"{_RUN}, normalizer,\n  utterances, micro_wer, macro_wer, micro_cer, macro_cer",
    "run_scores\nwhere scoring_id in {scorings}",
    "date desc, scoring_id desc",
)
RATES = Query(
    "rates",
    f"{_RUN},\n  language, primary_metric, rate, rate_low, rate_high",
    "language_scores\nwhere scoring_id in {scorings}",
    "date, scoring_id, language",
)
SPOT_TYPES = Query(
    "spot-check",
    f"element_type, calls, {_INTACT}",
    "spot_check_scores\nwhere spot_check_id = {check} and element_type is not null",
    "elements desc, element_type",
)
SPOT_MISSES = Query(
    "misses",
    "call, element_type, text, nearest, overruled",
    "spot_check_items\nwhere spot_check_id = {check} and outcome = 'lost'",
    "position",
    limit=200,
)
SPOT_CHECKS = Query(
    "spot-checks",
    f"system, version, date, calls, {_INTACT}",
    "spot_check_scores\nwhere spot_check_id in {checks} and element_type is null",
    "date desc, spot_check_id desc",
)

# The tables of a language's page. Each source ends with its filter, which is then narrowed.
SLICES = Query(
    "breakdown",
    f"dimension, value, word_share, {_COUNTS},\n  {_RATES}",
    f"slice_scores{_OWN} and dimension in {{dimensions}} and clusters >= {{fewest}}",
    "dimension, words desc, value",
)
SPEAKERS = Query(
    "speakers",
    "speaker, utterances, words, errors, substitutions, deletions, insertions, wer, cer",
    f"speaker_scores{_OWN}",
    "errors desc, words desc, speaker",
    limit=50,
)
CONFUSIONS = Query(
    "confusions",
    "op, ref, hyp, occurrences, utterances",
    f"confusions{_OWN}",
    "occurrences desc, op, ref, hyp",
    limit=25,
)
ELEMENTS = Query(
    "elements",
    f"element_type, {_INTACT}, unspoken",
    f"element_scores{_OWN}",
    "elements desc, element_type",
)
LOST_ELEMENTS = Query(
    "lost-elements",
    "utterance_id, element_type, text, outcome, heard",
    f"elements{_OWN} and outcome != 'intact'",
    "position, element_type, text, outcome, heard",
    limit=100,
)
UTTERANCES = Query(
    "utterances",
    "position, utterance_id, speaker, duration, words, errors, wer, cer, reference, hypothesis",
    f"utterance_scores{_OWN} and position in {{positions}}",
    "errors desc, position",
)
