"""Write the simulated systems in two scripts: python examples/make_two_scripts.py FOLDER"""

import argparse
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from make_demo import seeded, write_csv

SPEAKERS, TURNS = 12, 5
ARABIZI_ERRORS, ARABIC_ERRORS, MANDING_ERRORS = 0.08, 0.22, 0.25  # chances for a word
TONE_ERRORS = 0.2
HIGH_FOR_LOW = str.maketrans("\u07eb\u07ec", "\u07ec\u07eb")
TEXTS = tomllib.loads(Path(__file__).with_name("two_script_sentences.toml").read_text("utf-8"))


class Utterance(NamedTuple):
    id: str
    speaker: str
    scripts: list[str]  # the same sentence in each


def utterances(language: str) -> Iterator[Utterance]:
    for number in range(1, SPEAKERS + 1):
        sentences = seeded(language, number).sample(TEXTS[language]["sentences"], TURNS)
        for turn, scripts in enumerate(sentences, 1):
            yield Utterance(f"{language}-{number:02}-{turn}", f"speaker-{number:02}", scripts)


def hear_darija(utterance: Utterance, script: int, chance: float) -> str:
    """Drop some words, and put another word of the same script in place of others."""
    rng = seeded(utterance.id, script)
    others = [word for scripts in TEXTS["darija"]["sentences"] for word in scripts[script].split()]
    heard = []
    for word in utterance.scripts[script].split():
        if rng.random() >= chance:
            heard.append(word)
        elif rng.random() < 0.7:
            heard.append(rng.choice(others))
    return " ".join(heard)


def hear_manding(utterance: Utterance) -> tuple[str, str]:
    """Mishear the same sounds in both scripts. Only N'Ko can also get a tone wrong."""
    rng = seeded(utterance.id)
    in_latin, in_nko = [], []
    for latin, nko in zip(*map(str.split, utterance.scripts), strict=True):
        slips = [slip for slip in TEXTS["manding"]["slips"] if slip[:2] == [latin[0], nko[0]]]
        if slips and rng.random() < MANDING_ERRORS:
            latin, nko = slips[0][2] + latin[1:], slips[0][3] + nko[1:]
        in_latin.append(latin)
        in_nko.append(nko.translate(HIGH_FOR_LOW) if rng.random() < TONE_ERRORS else nko)
    return " ".join(in_latin), " ".join(in_nko)


def write_references(path: Path, said: list[Utterance], script: int, language: str) -> None:
    rows = ((u.id, language, u.speaker, u.scripts[script]) for u in said)
    write_csv(path, "id,language,speaker,reference", rows)


def write_darija(folder: Path) -> None:
    said = list(utterances("darija"))
    write_references(folder / "darija.csv", said, 0, "ary")
    for name, script, chance in [("medina", 0, ARABIC_ERRORS), ("zellige", 1, ARABIZI_ERRORS)]:
        heard = ((u.id, hear_darija(u, script, chance)) for u in said)
        write_csv(folder / f"{name}.csv", "id,hypothesis", heard)


def write_manding(folder: Path) -> None:
    said = list(utterances("manding"))
    for script, (name, language) in enumerate([("latin", "bm"), ("nko", "bm-Nkoo")]):
        write_references(folder / f"bambara-{name}.csv", said, script, language)
        heard = ((u.id, hear_manding(u)[script]) for u in said)
        write_csv(folder / f"joliba-{name}.csv", "id,hypothesis", heard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    write_darija(folder)
    write_manding(folder)


if __name__ == "__main__":
    main()
