"""Score a few pairs with little ceremony."""

from pathlib import Path

import polars as pl

from typer_app.align.run import align
from typer_app.measures.base import AlignedRun
from typer_app.measures.words import count_words
from typer_app.readers.schema import SCHEMA
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import NormalizerSettings


def normalizer(extends="standard", **settings):
    declared = {"house": NormalizerSettings(extends=extends, **settings)}
    return resolve_normalizer("house", declared, Path())


def frame_of(pairs, language="en", turns=None):
    frame = pl.DataFrame(pairs, {"reference": pl.String, "hypothesis": pl.String}, orient="row")
    if turns:
        frame = frame.with_columns(pl.Series("turns", turns, SCHEMA["turns"]))
    position = pl.int_range(pl.len(), dtype=pl.Int32)
    return frame.with_columns(
        position=position, id=pl.format("u{}", position), language=pl.lit(language)
    )


def with_turns(spoken):
    """A text and its turns, from pairs of speaker and words."""
    text, turns = "", []
    for speaker, said in spoken:
        turns.append({"speaker": speaker, "start": len(text), "start_time": None, "end_time": None})
        text += said + " "
    return text, turns


def run_of(frame, rules=None, **options):
    rules = rules or normalizer()
    return AlignedRun(frame.with_columns(align(frame, rules, **options)), rules)


def counted(run):
    """Each row of counts, together with the alignment of its utterance."""
    aligned = run.rows.select("position", "ref_tokens", "hyp_tokens", "ops", "ref_offsets")
    return count_words(run).join(aligned, on="position", maintain_order="left").to_dicts()


def rows(pairs, rules=None, *, language="en", turns=None, **options):
    return counted(run_of(frame_of(pairs, language, turns), rules, **options))


def one(reference, hypothesis, rules=None, **options):
    [row] = rows([(reference, hypothesis)], rules, **options)
    return row


def errors(row):
    return row["substitutions"] + row["deletions"] + row["insertions"]


def words(generator, most, vocabulary="abcd"):
    return " ".join(generator.choices(vocabulary, k=generator.randint(0, most)))


def marked_up(generator, most, *, groups, optional=0.0, inaudible=0.0, depth=2):
    """A random transcript with markup, and all its readings as lists of words."""
    parts, readings = [], [[]]
    for _ in range(generator.randint(0, most)):
        word, chance = generator.choice("abcd"), generator.random()
        if depth and chance < groups:
            odds = {"groups": groups / 2, "optional": optional, "inaudible": inaudible}
            branches = [
                marked_up(generator, 2, depth=depth - 1, **odds)
                for _ in range(generator.randint(2, 3))
            ]
            parts.append("{ " + " / ".join(text or "@" for text, _ in branches) + " }")
            endings = [reading for _, own in branches for reading in own]
        else:
            if chance > 1 - optional:
                word = f"({word})"
            elif chance > 1 - optional - inaudible:
                word = "[inaudible]"
            parts.append(word)
            endings = [[word]]
        readings = [reading + ending for reading in readings for ending in endings]
    return " ".join(parts), readings
