"""Transcribe a folder of short recordings with Whisper, into files for `scorecard ingest`.

    pip install torch transformers soundfile soxr
    python transcribe_with_whisper.py audio/ whisper-base --manifest references.csv

This writes whisper-base-detected.jsonl, in which Whisper chose each language, and
whisper-base-forced.jsonl, in which it was told. An utterance's id is its file's name without
the extension.
"""

import argparse
import csv
import json
from pathlib import Path

import soundfile
import soxr
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

AUDIO_SUFFIXES = {".flac", ".mp3", ".ogg", ".wav"}
SAMPLE_RATE = 16_000
WINDOW_SECONDS = 30
# Whisper can repeat itself without end. No one speaks this fast.
TOKENS_PER_SECOND = 15


class Whisper:
    def __init__(self, name: str) -> None:
        self.processor = WhisperProcessor.from_pretrained(name)
        self.model = WhisperForConditionalGeneration.from_pretrained(name)

    @torch.inference_mode()
    def transcribe(self, path: Path, told: str | None) -> dict[str, dict[str, str]]:
        """One record for each language mode. The audio is encoded once for both."""
        channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
        seconds = len(channels) / rate
        if seconds > WINDOW_SECONDS:
            raise SystemExit(f"{path} is over {WINDOW_SECONDS} s long. Cut it into utterances.")
        audio = soxr.resample(channels.mean(axis=1), rate, SAMPLE_RATE)
        features = self.processor(audio, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        encoded = self.model.get_encoder()(features.input_features)
        token = self.model.detect_language(encoder_outputs=encoded)[0]
        detected = self.processor.tokenizer.convert_ids_to_tokens(int(token)).strip("<|>")
        texts = {}
        for language in {detected, told or detected}:
            tokens = self.model.generate(
                encoder_outputs=encoded,
                language=language,
                task="transcribe",
                max_new_tokens=min(440, round((seconds + 1) * TOKENS_PER_SECOND)),
            )
            texts[language] = self.processor.decode(tokens[0], skip_special_tokens=True).strip()
        records = {"detected": {"hypothesis": texts[detected], "detected_language": detected}}
        return records | ({"forced": {"hypothesis": texts[told]}} if told else {})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("audio", type=Path, help="a folder of WAV, FLAC, Ogg or MP3 files")
    parser.add_argument("output", help="how the names of the output files start")
    parser.add_argument("--model", default="openai/whisper-base", help="a hub name or a folder")
    told = parser.add_mutually_exclusive_group()
    told.add_argument("--language", help="Whisper's code for the language of every file")
    told.add_argument("--manifest", type=Path, help="a CSV file with the columns id and language")
    arguments = parser.parse_args()

    paths = sorted(p for p in arguments.audio.glob("*") if p.suffix.lower() in AUDIO_SUFFIXES)
    if not paths:
        parser.error(f"{arguments.audio} holds no audio files")
    languages = {path.stem: arguments.language for path in paths}
    if arguments.manifest:
        with arguments.manifest.open(encoding="utf-8-sig", newline="") as file:
            languages = {row.get("id"): row.get("language") for row in csv.DictReader(file)}
        if unlisted := [path.stem for path in paths if not languages.get(path.stem)]:
            parser.error(f"{arguments.manifest} gives no language for the id {unlisted[0]}")

    logging.set_verbosity_error()
    whisper = Whisper(arguments.model)
    lines: dict[str, list[str]] = {}
    for path in paths:
        for mode, record in whisper.transcribe(path, languages[path.stem]).items():
            line = json.dumps({"id": path.stem, **record}, ensure_ascii=False)
            lines.setdefault(mode, []).append(f"{line}\n")
            print(mode, line, flush=True)
    for mode, run in lines.items():
        Path(f"{arguments.output}-{mode}.jsonl").write_text("".join(run), "utf-8", newline="")


if __name__ == "__main__":
    main()
