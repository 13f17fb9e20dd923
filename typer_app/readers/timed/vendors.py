"""The responses of speech services. Each function gives a response's channels."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from typer_app.readers.timed.failed_jobs import FailedJobError, is_not_done
from typer_app.readers.timed.segments import Segment, Track, in_order, segment

_TICKS = 10_000_000  # in Azure's second
_GOOGLE_MARKS = (
    *("results alternatives transcript", "results resultEndTime", "results resultEndOffset"),
    *("results result_end_time", "results result_end_offset"),
    *("totalBilledTime", "total_billed_time", "metadata totalBilledDuration"),
)
_GOOGLE_BATCH_KEYS = ("inlineResult", "inline_result", "cloudStorageResult", "cloud_storage_result")
_AZURE_PARTIAL_KEYS = {
    "Id",
    "Text",
    "Offset",
    "Duration",
    "Channel",
    "PrimaryLanguage",
    "SpeakerId",
}
_IBM_HESITATION = re.compile(r" ?%HESITATION")


def has(*path: str) -> Callable[[Any], bool]:
    """Make a test for these keys, one inside the other. A list stands for its first item."""

    def has_path(value: Any) -> bool:
        for key in path:
            value = value[0] if isinstance(value, list) and value else value
            if not isinstance(value, dict) or key not in value:
                return False
            value = value[key]
        return True

    return has_path


def aws(response: Any) -> list[Track]:
    results = response["results"]
    turns = (results.get("speaker_labels") or {}).get("segments", ())
    speakers = {item["start_time"]: item["speaker_label"] for t in turns for item in t["items"]}

    def word(item: Any) -> Segment:
        start = item.get("start_time")
        speaker = item.get("speaker_label") or speakers.get(start)
        return segment(item["alternatives"][0]["content"], start, item.get("end_time"), speaker)

    language = results.get("language_code")
    if channels := (results.get("channel_labels") or {}).get("channels"):
        labelled = [{"channel_label": at} | part for at, part in enumerate(channels)]
        return [
            _punctuated((word(item) for part in parts for item in part["items"]), language)
            for parts in _by_channel(labelled, "channel_label")
        ]
    text = " ".join(part["transcript"] for part in results["transcripts"])
    return [Track([word(item) for item in results.get("items", ())], text, language)]


def is_google(response: dict[str, Any]) -> bool:
    """Recognise Google's response by a result's fields or, for silence, by the bill."""
    body = response.get("response", response)
    return any(has(*path.split())(body) for path in _GOOGLE_MARKS) or _is_google_batch(body)


def _is_google_batch(body: Any) -> bool:
    files = body.get("results") if isinstance(body, dict) else None
    return isinstance(files, dict) and any(
        has(key)(result) for result in files.values() for key in _GOOGLE_BATCH_KEYS
    )


def google(response: Any) -> list[Track]:
    results = _camel_cased(response.get("response", response)).get("results", ())
    if isinstance(results, dict):  # a batch, which can hold the words of only one file inline
        (result,) = results.values()
        results = result["inlineResult"].get("transcript", {}).get("results", ())
    spoken = [result for result in results if any(result.get("alternatives", ()))]
    channels = _by_channel(spoken, "channelTag", first=1)
    return [_google_channel(_finals(channel, "isFinal")) for channel in channels]


def _google_channel(results: list[Any]) -> Track:
    words: list[Segment] = []
    texts: list[str] = []
    for best in (result["alternatives"][0] for result in results):
        new_words, text = list(map(_google_word, best.get("words", ()))), best.get("transcript", "")
        # With speakers, a later result lists every word from the start again.
        if new_words and words and new_words[0].speaker and new_words[0][:3] == words[0][:3]:
            words = []
            texts = [] if len(text.split()) == len(new_words) else texts
        words += new_words
        if text.strip():
            texts.append(text.strip())
    return Track(words, " ".join(texts) or None, _first(results, "languageCode"))


def _google_word(word: Any) -> Segment:
    def time(edge: str) -> float | None:
        value = word.get(f"{edge}Time", word.get(f"{edge}Offset"))
        if isinstance(value, dict):
            return int(value.get("seconds", 0)) + int(value.get("nanos", 0)) / 1e9
        return None if value is None else float(str(value).removesuffix("s"))

    speaker = word.get("speakerLabel") or word.get("speakerTag") or None
    # A time of zero is left out, and Japanese words carry their readings after a bar.
    start = time("start") or (None if time("end") is None else 0)
    return segment(word.get("word", "").partition("|")[0], start, time("end"), speaker)


def is_azure(response: dict[str, Any]) -> bool:
    return "recognizedPhrases" in response or {"combinedPhrases", "phrases"} <= response.keys()


def azure(response: Any) -> list[Track]:
    """Read the response of Azure's batch transcription or fast transcription."""

    def phrase(item: Any) -> Segment:
        if "nBest" in item:
            text, unit, scale = item["nBest"][0]["display"], "InTicks", _TICKS
        else:
            text, unit, scale = item["text"], "Milliseconds", 1000
        start = float(item[f"offset{unit}"])
        end = start + float(item[f"duration{unit}"])
        return segment(text, start, end, item.get("speaker"), scale)

    phrases = response["phrases" if "phrases" in response else "recognizedPhrases"]
    spoken = [item for item in phrases if item.get("nBest") or "text" in item]
    if not spoken and any(is_not_done(item.get("recognitionStatus")) for item in phrases):
        raise FailedJobError
    return [
        Track(in_order(map(phrase, channel)), None, _first(channel, "locale"))
        for channel in _by_channel(spoken, "channel")
    ]


def is_azure_realtime(result: dict[str, Any]) -> bool:
    """Recognise a final or partial result, unless a script has added an id or a reference."""
    is_partial = {"Text", "Offset", "Duration"} <= result.keys() <= _AZURE_PARTIAL_KEYS
    return ("RecognitionStatus" in result or is_partial) and all(k[:1].isupper() for k in result)


def azure_realtime(response: Any) -> list[Track]:
    """Read the results of Azure's Speech SDK, or the one of its REST API for short audio."""

    def phrase(item: Any) -> Segment:
        best = (item.get("NBest") or [{}])[0]
        text = best.get("Display") or item.get("DisplayText") or item.get("Text", "")
        start = float(item.get("Offset", 0))
        speaker = None if item.get("SpeakerId") == "Unknown" else item.get("SpeakerId")
        return segment(text, start, start + float(item.get("Duration", 0)), speaker, _TICKS)

    results = response if isinstance(response, list) else [response]
    if not any("RecognitionStatus" in result for result in results):
        raise ValueError
    spoken = [item for item in _finals(results, "RecognitionStatus") if phrase(item).text]
    if not spoken and any(is_not_done(item.get("RecognitionStatus")) for item in results):
        raise FailedJobError
    language = (_first(spoken, "PrimaryLanguage") or {}).get("Language")
    channels = _by_channel(spoken, "Channel")
    return [Track(in_order(map(phrase, channel)), None, language) for channel in channels]


def deepgram(response: Any) -> list[Track]:
    tracks = []
    for channel in response["results"]["channels"]:
        best = channel["alternatives"][0]
        words = [
            segment(w.get("punctuated_word") or w["word"], w["start"], w["end"], w.get("speaker"))
            for w in best.get("words", ())
        ]
        tracks.append(Track(words, best["transcript"], channel.get("detected_language")))
    return tracks


def is_assemblyai(response: dict[str, Any]) -> bool:
    return {"id", "status", "text", "words"} <= response.keys()


def assemblyai(response: Any) -> list[Track]:
    channels = [
        [segment(w["text"], w.get("start"), w.get("end"), w.get("speaker"), 1000) for w in words]
        for words in _by_channel(response["words"] or (), "channel", first=1)
    ]
    if response["text"] is None and not any(channels) and response["status"] != "completed":
        raise FailedJobError
    text = (response["text"] or "") if len(channels) < 2 else None
    return [Track(words, text, response.get("language_code")) for words in channels]


def is_speechmatics(response: dict[str, Any]) -> bool:
    is_old = {"format", "job", "words"} <= response.keys()
    is_silent = {"format", "job"} <= response.keys() and response.get("results") == []
    return is_old or is_silent or has("results", "alternatives", "content")(response)


def speechmatics(response: Any) -> list[Track]:
    if "words" in response:
        return [_speechmatics_1(response)]
    pack = response.get("metadata", {}).get("language_pack_info", {})
    spoken = [item for item in response["results"] if item.get("alternatives")]
    settings = response.get("metadata", {}).get("transcription_config", {})
    names = (_first(spoken, "channel") and settings.get("channel_diarization_labels")) or ()
    tracks: list[Track] = []
    for items in _by_channel(spoken, "channel", first=1, names=names):
        words = []
        for item in items:
            best = item["alternatives"][0]
            speaker = None if best.get("speaker") == "UU" else best.get("speaker")  # unknown
            words.append(segment(best["content"], item["start_time"], item["end_time"], speaker))
        language = _first(_first(items, "alternatives"), "language")
        track = _punctuated(words, language, pack.get("word_delimiter", " "))
        name = names[len(tracks)] if len(tracks) < len(names) else _first(items, "channel")
        tracks.append(track._replace(name=name))
    return tracks


def _speechmatics_1(response: Any) -> Track:
    turns = response.get("speakers") or []
    starts = [float(turn["time"]) for turn in turns]
    words = []
    for word in response["words"]:
        start = float(word["time"])
        speaker = turns[max(0, bisect_right(starts, start) - 1)]["name"] if turns else None
        words.append(segment(word["name"], start, start + float(word["duration"]), speaker))
    return _punctuated(words, response["job"].get("lang"))


def is_elevenlabs(response: dict[str, Any]) -> bool:
    keys = (("language_probability",), ("transcripts", "language_probability"))
    has_words = has("words")(response) or has("transcripts", "words")(response)
    return has_words and any(has(*path)(response) for path in keys) and "segments" not in response


def elevenlabs(response: Any) -> list[Track]:
    parts = response.get("transcripts") or [response]
    if len(parts) == 1 and any(word.get("channel_index") for word in parts[0]["words"]):
        channels = _by_channel(parts[0]["words"], "channel_index")
        parts = [parts[0] | {"words": words, "text": None} for words in channels]
    tracks = []
    for channel in parts:
        words, text = channel["words"], channel["text"]
        for event in {word["text"] for word in words if word.get("type") == "audio_event"}:
            text = text and re.sub(f" ?{re.escape(event)}", "", text)
        spoken = [
            segment(word["text"], word.get("start"), word.get("end"), word.get("speaker_id"))
            for word in words
            if word.get("type", "word") == "word"
        ]
        tracks.append(Track(spoken, text, channel.get("language_code")))
    return tracks


def rev_ai(response: Any) -> list[Track]:
    """Read Rev AI's monologues, in which spaces and punctuation are elements too."""
    words, texts = [], []
    for monologue in response["monologues"]:
        elements = [item for item in monologue["elements"] if item["type"] != "unknown"]
        texts += "".join(item["value"] for item in elements).split()
        words += [
            segment(item["value"], item.get("ts"), item.get("end_ts"), monologue.get("speaker"))
            for item in elements
            if item["type"] == "text"
        ]
    return [Track(words, " ".join(texts))]


def is_gladia(response: dict[str, Any]) -> bool:
    return has("transcription", "full_transcript")(_gladia_result(response))


def gladia(response: Any) -> list[Track]:
    transcription = _gladia_result(response)["transcription"]
    channels = _by_channel(transcription.get("utterances") or (), "channel")
    return [
        Track(
            [segment(u["text"], u["start"], u["end"], u.get("speaker")) for u in utterances],
            transcription["full_transcript"] if len(channels) < 2 else None,
            next(iter(transcription.get("languages") or ()), None),
        )
        for utterances in channels
    ]


def _gladia_result(response: Any) -> Any:
    return response.get("result") or response.get("payload") or response  # polled, or called back


def is_ibm(response: dict[str, Any]) -> bool:
    is_job = has("results", "result_index")(response) and has("results", "results")(response)
    return is_job or {"result_index", "results"} <= response.keys()


def ibm(response: Any) -> list[Track]:
    """Read IBM Watson's results, which a finished job wraps in one more list."""
    parts = [response] if "result_index" in response else response["results"]
    labels = [label for part in parts for label in part.get("speaker_labels", ())]
    speakers = {float(label["from"]): label["speaker"] for label in labels}
    results = _finals([result for part in parts for result in part["results"]], "final")
    best = [result["alternatives"][0] for result in results]
    words = [
        segment(_IBM_HESITATION.sub("", word), start, end, speakers.get(float(start)))
        for alternative in best
        for word, start, end in alternative.get("timestamps", ())
    ]
    text = " ".join(alternative["transcript"].strip() for alternative in best)
    return [Track(words, _IBM_HESITATION.sub("", text))]


def _by_channel(
    items: Iterable[Any], key: str, first: int = 0, names: Sequence[str] = ()
) -> list[list[Any]]:
    """Group items by channel. A silent one has no items, and keeps its place all the same."""
    channels: dict[str, list[Any]] = {name: [] for name in names}
    for item in items:
        channels.setdefault(str(item.get(key) or first), []).append(item)
    if names:
        return list(channels.values())
    matches = [re.fullmatch(r"\D*(\d{1,2})", label) for label in channels]
    numbers = {int(match[1]): channels[match[0]] for match in matches if match}
    if len(numbers) < len(channels):
        return [channels[label] for label in sorted(channels)]
    places = range(min([first, *numbers]), max([first, *numbers]) + 1)
    return [numbers.get(number, []) for number in places]


def _first(items: Sequence[Any], key: str) -> Any:
    return items[0].get(key) if items else None


def _finals(results: Sequence[Any], key: str) -> list[Any]:
    """Drop a stream's partial results, except one that comes last and so was never replaced."""
    if not any(key in result for result in results):
        return list(results)
    return [result for result in results[:-1] if result.get(key)] + [results[-1]]


def _punctuated(items: Iterable[Segment], language: str | None, space: str = " ") -> Track:
    """Make a track from a list in which punctuation marks are items of their own."""
    words, parts = list(items), [""]
    for word in words:
        closes = re.fullmatch(r"[^\w¿¡(«$€£&]+", word.text) is not None
        parts += ["" if closes or parts[-1] in ("¿", "¡", "(", "«") else space, word.text]
    return Track(words, "".join(parts), language)


def _camel_cased(value: Any) -> Any:
    """Turn the `start_time` of Google's Python client into its service's `startTime`."""
    if isinstance(value, dict):
        return {_camel_case(key): _camel_cased(item) for key, item in value.items()}
    return list(map(_camel_cased, value)) if isinstance(value, list) else value


@lru_cache
def _camel_case(key: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), key)
