"""The responses of speech services. Each function gives a response's channels."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from typer_app.readers.tables.header_names import TEXT_HEADERS
from typer_app.readers.timed.segments import Segment, Track, in_order, segment

_TICKS = 10_000_000  # in Azure's second
_GOOGLE_MARKS = (
    *("results alternatives transcript", "results resultEndTime", "results resultEndOffset"),
    *("results result_end_time", "results result_end_offset"),
    *("totalBilledTime", "total_billed_time", "metadata totalBilledDuration"),
)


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


def failure(response: Any) -> str | None:
    """Give what a service said in place of a transcript."""
    given = {k: v for k, v in response.items() if v} if isinstance(response, dict) else {}
    message = next(filter(None, map(given.get, ("error", "err_msg", "FailureReason"))), None)
    if len(given) == 1:  # as a gateway answers
        message = message or given.get("message") or given.get("detail")
    if message is None and given.get("status") in ("queued", "processing", "error", "FAILED"):
        message = given["status"]
    has_rows = any(isinstance(item, list) and isinstance(item[0], dict) for item in given.values())
    if not isinstance(message, str | dict) or has_rows or TEXT_HEADERS.count(list(given)):
        return None
    return message if isinstance(message, str) else str(message.get("message", message))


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
        return [_punctuated(map(word, part["items"]), language) for part in channels]
    text = " ".join(part["transcript"] for part in results["transcripts"])
    return [Track([word(item) for item in results.get("items", ())], text, language)]


def is_google(response: dict[str, Any]) -> bool:
    """Recognise Google's response by a result's fields or, for silence, by the bill."""
    body = response.get("response", response)
    return any(has(*path.split())(body) for path in _GOOGLE_MARKS)


def google(response: Any) -> list[Track]:
    results = _camel_cased(response.get("response", response)).get("results", ())
    spoken = [result for result in results if any(result.get("alternatives", ()))]
    channels = _by_channel(spoken, "channelTag")
    return [_google_channel(channel) for channel in channels] or [Track([])]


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
    return Track(words, " ".join(texts) or None, results[0].get("languageCode"))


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
    return [
        Track(in_order(map(phrase, channel)), None, channel[0].get("locale"))
        for channel in _by_channel(spoken, "channel")
    ] or [Track([])]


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
        for words in _by_channel(response["words"] or (), "channel")
    ]
    text = (response["text"] or "") if len(channels) < 2 else None
    return [Track(words, text, response.get("language_code")) for words in channels or [[]]]


def is_speechmatics(response: dict[str, Any]) -> bool:
    is_old = {"format", "job", "words"} <= response.keys()
    is_silent = {"format", "job"} <= response.keys() and response.get("results") == []
    return is_old or is_silent or has("results", "alternatives", "content")(response)


def speechmatics(response: Any) -> list[Track]:
    if "words" in response:
        return [_speechmatics_1(response)]
    pack = response.get("metadata", {}).get("language_pack_info", {})
    spoken = [item for item in response["results"] if item.get("alternatives")]
    tracks = []
    for items in _by_channel(spoken, "channel"):
        words = []
        for item in items:
            best = item["alternatives"][0]
            speaker = None if best.get("speaker") == "UU" else best.get("speaker")  # unknown
            words.append(segment(best["content"], item["start_time"], item["end_time"], speaker))
        language = items[0]["alternatives"][0].get("language")
        tracks.append(_punctuated(words, language, pack.get("word_delimiter", " ")))
    return tracks or [Track([])]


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
    tracks = []
    for channel in response.get("transcripts") or [response]:
        words, text = channel["words"], channel["text"]
        for event in {word["text"] for word in words if word.get("type") == "audio_event"}:
            text = re.sub(f" ?{re.escape(event)}", "", text)
        spoken = [
            segment(word["text"], word.get("start"), word.get("end"), word.get("speaker_id"))
            for word in words
            if word.get("type", "word") == "word"
        ]
        tracks.append(Track(spoken, text, channel.get("language_code")))
    return tracks


def _by_channel(items: Iterable[Any], key: str) -> list[list[Any]]:
    channels: dict[str, list[Any]] = {}
    for item in items:
        channels.setdefault(str(item.get(key) or 0), []).append(item)
    return [channels[name] for name in sorted(channels)]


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
