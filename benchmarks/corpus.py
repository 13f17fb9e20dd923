"""A seeded, simulated corpus: six languages in five scripts, about 15 words an utterance.

About 12% of the words are wrong, in a way that clusters by speaker. Capitals and punctuation
give the normalizer work.

    python benchmarks/corpus.py UTTERANCES OUT.jsonl [SYSTEM_SEED]
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

# Each language's share of the speakers, and its letters.
LANGUAGES = {
    "en": (0.45, "etaoinshrdlucmfwypvbgk"),
    "fr": (0.20, "esaitnrulodcmpévèfbg"),
    "ru": (0.12, "оеаинтсрвлкмдпуязбгж"),
    "ary": (0.10, "اليمونهربتكعفقسدحجش"),
    "hi": (0.08, "करनसमतहयलपदवबगजच"),
    "nqo": (0.05, "ߊߍߏߌߎߋߐߞߟߣߡߘߓߛߕߝ"),
}
WORDS = 20_000
PER_SPEAKER = 100
BLOCK = 100_000


def dictionary() -> pl.Series:
    random = np.random.default_rng(0)
    return pl.Series(
        "".join(letters[at] for at in random.integers(len(letters), size=length))
        for _, letters in LANGUAGES.values()
        for length in random.integers(2, 9, WORDS)
    )


def written(words: pl.Series, owners: np.ndarray, count: int, random) -> pl.Series:
    commas = pl.Series(["", ","]).gather((random.random(len(words)) < 0.05).astype(int))
    texts = pl.DataFrame({"owner": owners, "word": words + commas}).group_by("owner").agg("word")
    text = pl.col("word").list.join(" ").fill_null("")
    return (
        pl.DataFrame({"owner": np.arange(count)})
        .join(texts, on="owner", how="left", maintain_order="left")
        .select(text.str.head(1).str.to_uppercase() + text.str.slice(1) + ".")
        .to_series()
    )


def block(start: int, count: int, words: pl.Series, system_seed: int) -> pl.DataFrame:
    """The references depend on the position alone, so that several systems can share them."""
    sample, system = (
        np.random.default_rng([1, start]),
        np.random.default_rng([system_seed, start, 2]),
    )
    speaker = np.arange(count) // PER_SPEAKER
    speakers = speaker[-1] + 1
    language = sample.choice(len(LANGUAGES), speakers, p=[p for p, _ in LANGUAGES.values()])[
        speaker
    ]
    rate = (0.12 * sample.lognormal(-0.125, 0.5, speakers))[speaker]
    lengths = sample.integers(3, 28, count)
    owner = np.repeat(np.arange(count), lengths)
    zipf = 1 / np.arange(1, WORDS + 1)
    first_word = language[owner] * WORDS
    said = first_word + sample.choice(WORDS, len(owner), p=zipf / zipf.sum())

    # Two slots for each word said: what it was heard as, and anything invented after it.
    luck = system.random(len(owner)) / rate[owner]
    other = first_word + system.integers(WORDS, size=len(owner))
    slots = np.column_stack([np.where(luck < 0.62, other, said), other])
    filled = np.column_stack([(luck < 0.79) | (luck >= 1), (luck >= 0.62) & (luck < 0.79)])
    heard_by = np.column_stack([owner, owner])[filled]
    return pl.DataFrame(
        {
            "id": [f"u{at:08}" for at in range(start, start + count)],
            "language": pl.Series(list(LANGUAGES)).gather(language),
            "speaker": [f"s{at:06}" for at in speaker + start // PER_SPEAKER],
            "duration": np.round(lengths * 0.4, 1),
            "reference": written(words.gather(said), owner, count, sample),
            "hypothesis": written(words.gather(slots[filled]), heard_by, count, system),
        }
    )


def write(path: Path, utterances: int, system_seed: int = 1) -> None:
    words = dictionary()
    with path.open("wb") as file:
        for start in range(0, utterances, BLOCK):
            block(start, min(BLOCK, utterances - start), words, system_seed).write_ndjson(file)


if __name__ == "__main__":
    write(Path(sys.argv[2]), int(sys.argv[1]), *map(int, sys.argv[3:]))
