"""Write the simulated call-centre evaluation: python examples/make_demo.py data/demo/calls"""

import argparse
import csv
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

SEED = 1
SPEAKERS = {"fr": 36, "en": 17, "ary": 14, "ary+fr": 12, "bm": 14, "bm-Nkoo": 8}
TURNS_PER_SPEAKER = {"fr": 10, "en": 10, "ary": 10, "ary+fr": 8, "bm": 7, "bm-Nkoo": 8}
SPOT_CHECK_LANGUAGES = ["fr"] * 10 + ["en"] * 5 + ["ary"] * 3 + ["bm"] * 2
TERM_TYPES = ("product", "place")
# How often the identifier gets a short reply wrong.
MISTAKEN = {"fr": 0.08, "en": 0.06, "ary": 0.55, "ary+fr": 0.6, "bm": 0.7, "bm-Nkoo": 0.7}
# A slot, a tag, or a word: anything else in a sentence is punctuation.
PIECE = re.compile(r"\{(\w+)\}|\[\w+\]|[^\s,.?،؟߸-]+")


@dataclass(frozen=True)
class System:
    name: str
    word_errors: tuple[float, ...]  # chance of mishearing a word, in the order of SPEAKERS
    element_errors: float  # chance of losing an element, on top of half the chance for a word
    vocabulary: bool = False
    repeat: bool = False


ATLAS_1 = System("atlas-1.0", (0.22, 0.19, 0.32, 0.38, 0.27, 0.44), 0.25)
ATLAS_3 = System("atlas-3.0", (0.045, 0.04, 0.16, 0.19, 0.41, 0.31), 0.22)
RUNS = {
    "atlas-1.0": ATLAS_1,
    "atlas-1.0-again": replace(ATLAS_1, repeat=True),
    "atlas-2.0": System("atlas-2.0", (0.15, 0.13, 0.23, 0.29, 0.18, 0.36), 0.24),
    "atlas-3.0": ATLAS_3,
    "atlas-3.0-vocabulary": replace(ATLAS_3, vocabulary=True),
    "boreal-7": System("boreal-7", (0.16, 0.12, 0.31, 0.35, 0.31, 0.43), 0.0),
}


@dataclass(frozen=True)
class Piece:
    kind: str  # "word", "tag", "number" or an element type
    text: str
    misheard: str = ""


@dataclass(frozen=True)
class Call:
    id: str
    language: str
    speaker: str
    channel: str
    region: str
    difficulty: float  # multiplies every chance of error


@dataclass(frozen=True)
class Utterance:
    id: str
    call: Call
    duration: float
    reference: str
    pieces: list[Piece]


def load_languages() -> dict[str, dict[str, Any]]:
    tables = tomllib.loads(Path(__file__).with_name("demo_sentences.toml").read_text("utf-8"))
    return {tag: tables.get(table.get("like"), {}) | table for tag, table in tables.items()}


LANGUAGES = load_languages()


def seeded(*keys: object) -> Random:
    """A stream of its own for each decision, so that runs can share some and not others."""
    return Random(repr((SEED, *keys)))


def fill_slot(kind: str, language: dict[str, Any], rng: Random) -> Piece:
    if kind in language:
        return Piece(kind, *rng.choice(list(language[kind].items())))
    low, high = {"order": (10_000, 99_999), "quantity": (3, 9), "number": (11, 45)}[kind]
    digits = str(rng.randint(low, high))
    at = rng.randrange(len(digits))
    wrong = digits[:at] + rng.choice("123456789".replace(digits[at], "")) + digits[at + 1 :]
    form = "{}"
    if kind == "quantity":
        unit = rng.choice(language["units"])
        form = f"{unit} {{}}" if language.get("unit_first") else f"{{}} {unit}"
    script = str.maketrans("0123456789", language.get("digits", "0123456789"))
    return Piece(kind, form.format(digits).translate(script), form.format(wrong).translate(script))


def say(utterance_id: str, call: Call, sentence: str, rng: Random) -> Utterance:
    pieces = []

    def write(match: re.Match[str]) -> str:
        if not match[1]:
            pieces.append(Piece("tag" if match[0][0] == "[" else "word", match[0].lower()))
            return match[0]
        piece = fill_slot(match[1], LANGUAGES[call.language], rng)
        pieces.append(piece)
        return piece.text if piece.kind == "number" else f"[{piece.text}]({piece.kind})"

    reference = PIECE.sub(write, sentence)
    duration = 0.4 + len(pieces) * rng.uniform(0.3, 0.45)
    return Utterance(utterance_id, call, round(duration, 2), reference, pieces)


def converse(call: Call, turns: int) -> Iterator[Utterance]:
    """The caller's side of one call: an opening, then requests mixed with short replies."""
    rng, language = seeded(call.id), LANGUAGES[call.language]
    replies = [reply[0] for reply in rng.sample(language["replies"], round(turns / 4.5))]
    sentences = rng.sample(language["sentences"], turns - len(replies) - 1)
    if rng.random() < 0.25:
        sentences[0] = f"[noise] {sentences[0]}"
    if rng.random() < 0.12:
        sentences[-1] += " [inaudible]"
    script = [rng.choice(language["openings"]), *rng.sample(sentences + replies, turns - 1)]
    for turn, sentence in enumerate(script, 1):
        yield say(f"{call.id}-{turn:02}", call, sentence, rng)


def make_call(call_id: str, language: str, speaker: str) -> Call:
    rng = seeded(speaker)
    channel = rng.choice(["mobile", "mobile", "landline"])
    difficulty = rng.uniform(0.65, 1.35) * (1.1 if channel == "mobile" else 0.8)
    region = rng.choice(LANGUAGES[language]["regions"])
    return Call(call_id, language, speaker, channel, region, difficulty)


def make_test_set() -> Iterator[Utterance]:
    callers = [language for language, count in SPEAKERS.items() for _ in range(count)]
    seeded("callers").shuffle(callers)
    for number, language in enumerate(callers, 1):
        call = make_call(f"call-{number:03}", language, f"caller-{number:03}")
        yield from converse(call, TURNS_PER_SPEAKER[language] + seeded(number).randint(-2, 2))


def rewrites(word: str, rules: Iterable[Sequence[str]]) -> list[str]:
    return [re.sub(old, new, word, count=1) for old, new in rules if re.search(old, word)]


def mishear(word: str, language: dict[str, Any], rng: Random) -> str:
    groups = [group.split() for group in language["sounds_like"]]
    alike = [other for group in groups if word in group for other in group if other != word]
    options = alike or rewrites(word, language["slips"])
    outcome = rng.random()
    if outcome < 0.1:
        return f"{word} {rng.choice(language['fillers'])}"
    if not options or outcome < (0.35 if len(word) <= 3 else 0.15):
        return ""
    return str(rng.choice(options))


def recognize(system: System, utterance: Utterance) -> str:
    call = utterance.call
    language = LANGUAGES[call.language]
    word_chance = system.word_errors[list(SPEAKERS).index(call.language)] * call.difficulty
    word_chance *= seeded(system.name, call.speaker).uniform(0.92, 1.08)
    heard = []
    for position, piece in enumerate(utterance.pieces):
        # Most words are as hard for one system as for the next, and go wrong in the same way.
        own = seeded(system.name, utterance.id, position)
        rng = seeded(utterance.id, position) if own.random() < 0.85 else own
        again = seeded("again", utterance.id, position)
        if system.repeat and again.random() < 0.02:
            rng = again
        draw = rng.random()
        if piece.kind == "tag":
            heard.append(rng.choice(language["fillers"]) if piece.text == "[inaudible]" else "")
        elif piece.kind != "word":
            chance = system.element_errors * call.difficulty + word_chance / 2
            if system.vocabulary and piece.kind in TERM_TYPES:
                chance /= 5
            heard.append(piece.misheard if draw < chance else piece.text)
        elif system.vocabulary and piece.text in language["false_alarms"] and draw > 0.85:
            heard.append(language["false_alarms"][piece.text])
        else:
            heard.append(mishear(piece.text, language, rng) if draw < word_chance else piece.text)
    return join(heard)


def detect(system: System, utterance: Utterance) -> tuple[str, str]:
    """The hypothesis and the language when the system has to identify the language itself."""
    tag = utterance.call.language
    for said, mistaken_for, heard in LANGUAGES[tag]["replies"]:
        if said == utterance.reference and seeded("detect", utterance.id).random() < MISTAKEN[tag]:
            return heard, mistaken_for
    return recognize(system, utterance), tag


def transcribe_again(utterance: Utterance) -> str:
    """A second person, who rarely mishears but spells many words in another way."""
    rng, language = seeded("transcriber", utterance.id), LANGUAGES[utterance.call.language]
    respelling = {"fr": 0.2, "en": 0.12, "bm-Nkoo": 0.1}.get(utterance.call.language, 0.3)
    written = []
    for piece in utterance.pieces:
        spellings = rewrites(piece.text, language["spellings"])
        if piece.kind == "tag":
            written.append(piece.text)
        elif piece.kind != "word":
            written.append(piece.misheard if rng.random() < 0.03 else piece.text)
        elif spellings and rng.random() < respelling:
            written.append(rng.choice(spellings))
        else:
            written.append(
                mishear(piece.text, language, rng) if rng.random() < 0.01 else piece.text
            )
    return join(written)


def join(words: Iterable[str]) -> str:
    return " ".join(filter(None, words)).lower()


def write_csv(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(","), *rows])


def write_evaluation(folder: Path) -> None:
    utterances = list(make_test_set())
    write_csv(
        folder / "references.csv",
        "id,language,speaker,recording,duration,channel,region,reference",
        (
            (u.id, c.language, c.speaker, c.id, u.duration, c.channel, c.region, u.reference)
            for u in utterances
            for c in [u.call]
        ),
    )
    for name, system in RUNS.items():
        hypotheses = ((u.id, recognize(system, u)) for u in utterances)
        write_csv(folder / f"{name}.csv", "id,hypothesis", hypotheses)
    detected = ((u.id, *detect(ATLAS_3, u)) for u in utterances)
    write_csv(folder / "atlas-3.0-detected.csv", "id,hypothesis,detected_language", detected)
    done_twice = (u for index, u in enumerate(utterances) if index % 10 in (0, 3, 6))
    second = ((u.id, transcribe_again(u)) for u in done_twice)
    write_csv(folder / "second-transcriber.csv", "id,hypothesis", second)


def write_spot_check(folder: Path) -> None:
    sheet, transcripts = [], []
    for number, language in enumerate(SPOT_CHECK_LANGUAGES, 201):
        call = make_call(f"call-{number}", language, f"caller-{number}")
        utterances = list(converse(call, turns=8))
        pieces = [piece for utterance in utterances for piece in utterance.pieces]
        sheet += [(call.id, p.kind, p.text) for p in pieces if p.misheard and p.kind != "number"]
        transcripts.append((call.id, join(recognize(ATLAS_3, u) for u in utterances)))
    write_csv(folder / "spot-check.csv", "call,type,element", sheet)
    write_csv(folder / "spot-check-transcripts.csv", "id,hypothesis", transcripts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    write_evaluation(folder)
    write_spot_check(folder)


if __name__ == "__main__":
    main()
