"""The headers by which each role is known."""

from typer_app.readers.headers import ExpectedHeaders

_FILE_HEADERS = """audio_filepath audio_filename audio_path audio.path audio_file path file_path
    file_name file clip wav audio"""
# A store of format 1 or 2 may hold these as attributes.
_LATER_SPEAKER_HEADERS = """speaker_name speaker_label speaker_code speaker_key speaker_number
    speaker_no speaker_index speaker_idx speaker_ids speaker_uuid spk_name spkr spkr_id talker
    talker_id narrator reader_id participant_id contributor_id user_id user_ids caller_id
    subject_id person_id meta.speaker meta.speaker_id metadata.speaker metadata.speaker_id
    id_locuteur locuteur_id nom_locuteur nom_du_locuteur locutrice hablante sprecher المتحدث"""
LATER_SPEAKER_HEADERS = tuple(_LATER_SPEAKER_HEADERS.split())
# Case, spaces and punctuation do not count. Where several are present, the earliest wins.
_SPELLINGS = {
    "id": f"id utterance_id utt_id utt segment_id sample_id clip_id key audio_id {_FILE_HEADERS}",
    "reference": """reference ref reference_text ref_text references ground_truth truth gold
        target_text target sentence référence""",
    "hypothesis": """hypothesis hyp hypothesis_text hyp_text hypotheses pred_text prediction
        predictions predicted_text predicted pred asr_output asr_text hypothèse""",
    "language": "language lang locale language_code lang_code audio_language langue",
    "speaker": f"speaker speaker_id spk spk_id client_id locuteur {_LATER_SPEAKER_HEADERS}",
    "recording": "recording recording_id call_id call session_id conversation_id",
    "duration": """duration duration_s duration_sec duration_secs duration_seconds dur
        audio_duration audio_duration_s audio_length_s audio_length duration_ms dur_ms
        audio_duration_ms duration_milliseconds durée""",
    "detected_language": "detected_language detected_lang pred_lang predicted_language",
    "reference_language": "reference_language ref_lang",
    "speaker_language": "speaker_language native_language first_language l1",
    "elements": "elements decisive_elements",
    "alignment": "alignment",
    "audio": _FILE_HEADERS,
    "start": """start start_time start_s start_sec start_seconds start_ms begin begin_time début
        tmin begin_time_ss_msec""",
    "end": "end end_time end_s end_sec end_seconds end_ms stop stop_time fin tmax end_time_ss_msec",
    "channel": "channel",
    "latency": """latency latency_s latency_sec latency_seconds latency_ms transcription_time
        transcription_time_s processing_time processing_time_s inference_time inference_time_s""",
    "system": "",
    "version": "",
    # Either text: whichever of the two the table has no other column for.
    "text": "text transcript transcription normalized_text texte",
}
SPELLINGS = {role: tuple(names.split()) for role, names in _SPELLINGS.items()}
ROLES = tuple(role for role in SPELLINGS if role != "text")

NO_COLUMN = "-"  # chosen for a role that no column is to play
# A column that plays one of these is still an id or an attribute as well.
SECOND_ROLES = ("audio", "start", "end", "channel", "latency")
TEXT_HEADERS = ExpectedHeaders(SPELLINGS["reference"] + SPELLINGS["hypothesis"] + SPELLINGS["text"])
