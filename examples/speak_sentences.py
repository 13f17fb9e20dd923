"""Have espeak-ng read spoken_sentences.toml aloud: one WAV file each, and their references."""

import argparse
import csv
import subprocess
import tomllib
import wave
from itertools import cycle
from pathlib import Path

# espeak-ng's voice variants, each with its words per minute.
VOICES = {
    "m1": 150, "f1": 140, "m2": 160, "f2": 150, "m3": 140, "f3": 160,
    "m4": 145, "f4": 155, "m6": 155, "f5": 145, "m7": 150, "klatt": 140,
}  # fmt: skip
# The demo keeps the audio of these, which Whisper got badly wrong, so that its site quotes them.
KEPT = ("en-30", "en-31", "fr-22", "fr-32", "es-26", "es-31", "de-31", "de-32", "it-22", "it-30")


def speak(text: str, language: str, voice: str, path: Path) -> float:
    """Write the audio and return its length in seconds."""
    command = ["espeak-ng", "-v", f"{language}+{voice}", "-s", str(VOICES[voice]), "-w", str(path)]
    subprocess.run([*command, "--stdin"], input=text.encode(), check=True)
    with wave.open(str(path)) as audio:
        return audio.getnframes() / audio.getframerate()


def keep(source: Path, target: Path) -> None:
    """As Opus, at about two kilobytes a second."""
    import av

    with av.open(source) as heard, av.open(target, "w") as kept:
        stream = kept.add_stream("libopus", 24_000, layout="mono", bit_rate=16_000)
        for frame in [*heard.decode(audio=0), None]:
            kept.mux(stream.encode(frame))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, help="the folder for the WAV files")
    parser.add_argument("references", type=Path, help="the CSV file to write")
    parser.add_argument("--keep", type=Path, help="the folder for the demo's clips and their list")
    arguments = parser.parse_args()
    arguments.audio.mkdir(parents=True, exist_ok=True)
    sentences = tomllib.loads(Path(__file__).with_name("spoken_sentences.toml").read_text("utf-8"))
    rows = [["id", "language", "speaker", "duration", "reference"]]
    for language, texts in sentences.items():
        for number, (text, voice) in enumerate(zip(texts, cycle(VOICES)), 1):
            name = f"{language}-{number:02}"
            seconds = speak(text, language, voice, arguments.audio / f"{name}.wav")
            rows.append([name, language, f"voice-{voice}", f"{seconds:.2f}", text])
    if arguments.keep:
        (arguments.keep / "audio").mkdir(parents=True, exist_ok=True)
        for name in KEPT:
            keep(arguments.audio / f"{name}.wav", arguments.keep / "audio" / f"{name}.ogg")
        paths = (f"{name} demo-audio/{name}.ogg\n" for name in KEPT)
        (arguments.keep / "wav.scp").write_text("".join(paths))
    with arguments.references.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
