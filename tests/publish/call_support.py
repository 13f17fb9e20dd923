"""A simulated long call with its audio, in which each second can be told by its pitch."""

import wave

import numpy as np
import polars as pl

from typer_app import Workspace

RATE = 8000
TURNS, TURN_WORDS, TURN_SECONDS = 60, 40, 2
CARD = "systems/atlas/2/2026-02-01_calls"
CALL = f"{CARD}/call_board"
LAST_WORD = "zanzibar"


def pitch_at(second):
    return 300 + 20 * int(second)


def write_audio(path, seconds, second_channel=None):
    """The second channel, if any, holds one pitch."""
    time = np.arange(int(seconds * RATE)) / RATE
    pitches = [300 + 20 * time.astype(int), *([second_channel] if second_channel else [])]
    sound = np.stack([np.sin(2 * np.pi * pitch * time) for pitch in pitches], axis=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((len(pitches), 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * 12_000).astype("<i2").tobytes())
    return path


def heard(clip):
    """Its length in seconds, and its pitch near its start and near its end, by another decoder."""
    import soundfile

    sound, rate = soundfile.read(clip)
    ends = sound[rate // 20 : rate // 4], sound[-rate // 4 : -rate // 20]
    pitches = [round(np.abs(np.fft.rfft(end, rate)).argmax() / 10) * 10 for end in ends]
    return round(len(sound) / rate, 1), *pitches


def word(number):
    return "w" + "".join("abcdefghij"[int(digit)] for digit in f"{number:04}")


def reference_words():
    words = [word(number) for number in range(TURNS * TURN_WORDS)]
    words[-1] = LAST_WORD
    words[410] = words[2290] = "euros"
    return words


def hypothesis(version):
    """Both miss a word in every turn. Version 1 also misses turn 5, and version 2 turn 50."""
    spoiled = 5 if version == "1" else 50
    wrong = {
        *range(20, TURNS * TURN_WORDS, TURN_WORDS),
        *range(spoiled * 40 + 5, spoiled * 40 + 15),
    }
    words = ["qqq" if at in wrong else each for at, each in enumerate(reference_words())]
    return " ".join(words).replace("euros", "years")


def long_call(folder, settings):
    """One utterance, in which two speakers take timed turns."""
    write_audio(folder / "recordings" / "board.wav", TURNS * TURN_SECONDS)
    (folder / "scorecard.toml").write_text(
        f'[site]\n{settings}\n[elements.terms]\ncurrency = ["euros"]'
    )
    step = TURN_SECONDS / TURN_WORDS
    rows = [
        f"{each}|{at // TURN_WORDS % 2}|{at * step:.2f}|{(at + 1) * step:.2f}|||[]"
        for at, each in enumerate(reference_words())
    ]
    reference = folder / "board.nlp"
    reference.write_text("\n".join(["token|speaker|ts|endTs|punctuation|case|tags", *rows]))
    workspace = Workspace(folder)
    for version in "12":
        workspace.ingest(
            pl.DataFrame({"id": ["board"], "hypothesis": [hypothesis(version)]}),
            reference=reference,
            metadata=pl.DataFrame({"id": ["board"], "audio": ["recordings/board.wav"]}),
            system="atlas",
            version=version,
            test_set="calls",
            date=f"2026-0{version}-01",
            language="en",
        )
    return workspace
