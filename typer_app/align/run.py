"""Align a run a batch at a time, and each utterance by the quickest way that is exact for it."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from typer_app.align import batch_lattice_search, batch_levenshtein, levenshtein, markup
from typer_app.align.apply_leniency import forgiven
from typer_app.align.inaudible import limit_forgiven_words
from typer_app.align.schema import ALIGNED, heard_tokens, shaped
from typer_app.align.utterance import align_utterance
from typer_app.errors import ScorecardError
from typer_app.parallel import in_parallel
from typer_app.text.normalizer import Normalizer
from typer_app.text.words import INAUDIBLE
from typer_app.wording import quoted

ALIGNERS = ("levenshtein", "sclite")
MAX_TOKENS = 200_000
BATCH_BYTES = 4_000_000

_TEXTS = pl.col("reference", "hypothesis")
_TOKENS = pl.col("ref_tokens", "hyp_tokens")


def align(
    frame: pl.DataFrame,
    normalizer: Normalizer,
    *,
    aligner: str = "levenshtein",
    optional_words: bool = False,
    advance: Callable[[int], None] = lambda utterances: None,
) -> pl.DataFrame:
    """The rows of ALIGNED, from position, id, reference, hypothesis, language.

    `frame` may also have turns and a duration.
    """
    if aligner not in ALIGNERS:
        raise ScorecardError(
            f"There is no aligner called {quoted(aligner)}.", f"Use {' or '.join(ALIGNERS)}."
        )

    def in_bulk(batch: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """What can be aligned in bulk, finished, and the rest."""
        batch = _with_tokens(batch, normalizer)
        batch = batch.with_columns(way=_way(batch, normalizer, aligner, optional_words))
        plainly, short, rest = (batch.filter(way=way) for way in ("plain", "together", "alone"))
        pair = levenshtein.sclite_operations if aligner == "sclite" else levenshtein.operations
        ops = batch_levenshtein.align_words(plainly["ref_tokens"], plainly["hyp_tokens"], pair)
        parts = [_finished(plainly.with_columns(ops=ops), plainly, normalizer)]
        if short.height:
            searched = batch_lattice_search.align_together(short, normalizer)
            parts.append(_finished(searched, short, normalizer))
        return pl.concat(parts), rest

    parts = [ALIGNED.to_frame()]
    for done, rest in in_parallel(in_bulk, _batches(frame)):
        parts.append(done)
        advance(done.height)
        rows = []
        for row in rest.iter_rows(named=True):
            rules = normalizer.rules(row["language"])
            rows.append(align_utterance(row, rules, aligner, optional_words))
            advance(1)
        if rows:
            parts.append(_finished(pl.DataFrame(rows, ALIGNED), rest, normalizer))
    return pl.concat(parts).sort("position")


def check_lengths(frame: pl.DataFrame, normalizer: Normalizer) -> None:
    """Refuse, without the work of normalizing, text that has too many characters as tokens."""
    large = frame.filter(pl.any_horizontal(_TEXTS.str.len_bytes() > MAX_TOKENS))
    characters = _TEXTS.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
    large = large.filter(pl.any_horizontal(characters > MAX_TOKENS))
    for name, language in large.select("id", "language").iter_rows():
        if normalizer.rules(language).choices.word_unit == "mixed":
            raise _too_long(name)


def character_units(
    tokens: pl.Series, languages: pl.Series, normalizer: Normalizer
) -> list[Sequence[str]]:
    """What CER counts in each text."""
    strings = normalizer.character_strings(tokens, languages)
    units: list[Sequence[str]] = strings.to_list()
    for at in strings.is_null().arg_true():
        units[at] = normalizer.rules(languages[at]).characters(tokens[at].split())
    return units


def _batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Each language in a batch costs a round of calls, so most batches have only one."""
    duration = pl.col("duration") if "duration" in frame else pl.lit(None).alias("duration")
    frame = frame.select("position", "id", "language", _TEXTS, duration, pl.col("^turns$"))
    frame = frame.sort("language", maintain_order=True)
    size = pl.sum_horizontal(_TEXTS.str.len_bytes()).cast(pl.Int64) + 1
    batch = (size.cum_sum() - size) // BATCH_BYTES
    start = 0
    for length in frame.select(batch.unique_counts()).to_series():
        yield frame.slice(start, length)
        start += length


def _with_tokens(batch: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    # Both sides at once, because they share most of their words.
    both = normalizer.normalize(
        pl.concat([batch["reference"], batch["hypothesis"]]), pl.concat([batch["language"]] * 2)
    )
    languages = batch["language"].unique()
    forgiving = [tag for tag in languages if normalizer.rules(tag).forgives_inaudible]
    batch = batch.with_columns(
        ref_tokens=both[: len(batch)],
        hyp_tokens=both[len(batch) :],
        forgives_inaudible=pl.col("language").is_in(forgiving),
    )
    large = batch.filter(pl.any_horizontal(_TOKENS.str.len_bytes() > MAX_TOKENS))
    if too_long := large.filter(_longer_than(MAX_TOKENS))["id"].to_list():
        raise _too_long(too_long[0])
    # In a hypothesis, the tag is simply dropped.
    tagged = batch["forgives_inaudible"] & batch["hyp_tokens"].str.contains(INAUDIBLE, literal=True)
    texts = batch["hyp_tokens"].filter(tagged).str.split(" ")
    untagged = texts.list.filter(pl.element() != INAUDIBLE).list.join(" ")
    return batch.with_columns(batch["hyp_tokens"].scatter(tagged.arg_true(), untagged))


def _too_long(name: str) -> ScorecardError:
    return ScorecardError(
        f"Utterance {quoted(name)} has more than {MAX_TOKENS:,} tokens.",
        "Split the recording into segments.",
    )


def _longer_than(words: int) -> pl.Expr:
    return pl.any_horizontal(_TOKENS.str.count_matches(" ", literal=True) >= words)


def _way(
    batch: pl.DataFrame, normalizer: Normalizer, aligner: str, optional_words: bool
) -> pl.Series:
    """`plain`, `together` or `alone`. Each can do all that those before it can, but is slower."""
    has_choices = pl.col("reference").str.contains(markup.MAY_HAVE_GROUP) | (
        pl.col("forgives_inaudible") & pl.col("ref_tokens").str.contains(INAUDIBLE, literal=True)
    )
    batch = batch.with_columns(has_choices=has_choices)
    has_choices = pl.col("has_choices")
    alone = [pl.col("hypothesis").str.contains(markup.MAY_HAVE_GROUP)]
    if optional_words:
        alone.append(_TEXTS.str.contains(markup.OPTIONAL_WORD))
    if aligner == "sclite":
        alone += [has_choices, _longer_than(levenshtein.MAX_SCLITE_WORDS)]
    elif batch["has_choices"].any():
        slashes = pl.col("reference").str.count_matches("/", literal=True)
        alone.append(
            has_choices
            & (
                _longer_than(batch_lattice_search.MAX_TOKENS)
                | (slashes > batch_lattice_search.MAX_TOKENS)
            )
        )
    if "turns" in batch.columns:
        alone.append(pl.col("turns").list.len().fill_null(0) > 0)
    for language in batch["language"].unique():
        if variants := normalizer.rules(language).variants:
            phrases = [f" {' '.join(phrase)} " for phrase in variants]
            has_variant = (" " + pl.col("ref_tokens") + " ").str.contains_any(phrases)
            # A branch, normalized by itself, may hold a phrase that the whole text does not.
            alone.append((pl.col("language") == language) & (has_variant | has_choices))
    way = pl.when(pl.any_horizontal(alone)).then(pl.lit("alone")).when(has_choices)
    return batch.select(way.then(pl.lit("together")).otherwise(pl.lit("plain"))).to_series()


def _finished(rows: pl.DataFrame, utterances: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Once the words are aligned, by whatever way, align the characters of the same reading."""
    languages = utterances["language"]
    rows = forgiven(limit_forgiven_words(rows, utterances, normalizer), languages, normalizer)
    said = character_units(rows["ref_tokens"], languages, normalizer)
    heard = character_units(heard_tokens(rows), languages, normalizer)
    chars = pl.Series(list(map(len, said)), dtype=pl.Int32)
    return shaped(
        rows.with_columns(chars=chars, char_errors=batch_levenshtein.distances(said, heard))
    )
