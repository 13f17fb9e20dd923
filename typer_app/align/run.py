"""Align a run a batch at a time, and each utterance by the quickest way that is exact for it."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from typer_app.align import batch_lattice_search, batch_levenshtein, levenshtein, markup
from typer_app.align.forgive import folded, forgive
from typer_app.align.inaudible import limit_forgiven_words
from typer_app.align.schema import ALIGNED, scored_hyp_tokens, shaped
from typer_app.align.utterance import align_utterance
from typer_app.errors import ScorecardError
from typer_app.parallel import in_parallel
from typer_app.text.normalizer import Normalizer
from typer_app.text.words import INAUDIBLE
from typer_app.unspaced import MAX_WORDS
from typer_app.wording import quoted

ALIGNERS = ("levenshtein", "sclite")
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
    """Align rows with position, id, reference, hypothesis and language, as rows of ALIGNED.

    `frame` may also have turns and a duration. `advance` is told of the utterances that are done.
    """
    if aligner not in ALIGNERS:
        raise ScorecardError(
            f"There is no aligner called {quoted(aligner)}.", f"Use {' or '.join(ALIGNERS)}."
        )

    def in_bulk(batch: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Give the rows of ALIGNED that a fast path can make, and the utterances that are left."""
        batch = _with_tokens(batch, normalizer)
        batch = batch.with_columns(way=_quickest_way(batch, normalizer, aligner, optional_words))
        plain, short, rest = (batch.filter(way=way) for way in ("plain", "batch_lattice", "alone"))
        align_pair = (
            levenshtein.sclite_operations if aligner == "sclite" else levenshtein.operations
        )
        ops = batch_levenshtein.align_words(plain["ref_tokens"], plain["hyp_tokens"], align_pair)
        parts = [_finished(plain.with_columns(ops=ops), plain, normalizer)]
        if short.height:
            searched = batch_lattice_search.align_batch(short, normalizer)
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


def character_units(
    tokens: pl.Series, languages: pl.Series, normalizer: Normalizer
) -> list[Sequence[str]]:
    """Cut each text into the units that CER counts."""
    strings = normalizer.character_strings(tokens, languages)
    units: list[Sequence[str]] = strings.to_list()
    for at in strings.is_null().arg_true():
        units[at] = normalizer.rules(languages[at]).characters(tokens[at].split())
    return units


def _batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Cut the rows into batches, in order of language, since each one costs a round of calls."""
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
    """Normalize both sides, and flag the rows whose rules forgive inaudible passages."""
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
    _refuse_too_long(batch)
    # In a hypothesis, the tag is simply dropped.
    tagged = batch["forgives_inaudible"] & batch["hyp_tokens"].str.contains(INAUDIBLE, literal=True)
    texts = batch["hyp_tokens"].filter(tagged).str.split(" ")
    untagged = texts.list.filter(pl.element() != INAUDIBLE).list.join(" ")
    return batch.with_columns(batch["hyp_tokens"].scatter(tagged.arg_true(), untagged))


def _refuse_too_long(batch: pl.DataFrame) -> None:
    """Apply the readers' limit again, since a normalizer can make several tokens of one word."""
    large = batch.filter(pl.any_horizontal(_TOKENS.str.len_bytes() > MAX_WORDS))
    if too_long := large.filter(_longer_than(MAX_WORDS))["id"].to_list():
        raise ScorecardError(
            f"Utterance {quoted(too_long[0])} has more than {MAX_WORDS:,} tokens.",
            "Split the recording into segments.",
        )


def _longer_than(words: int) -> pl.Expr:
    return pl.any_horizontal(_TOKENS.str.count_matches(" ", literal=True) >= words)


def _quickest_way(
    batch: pl.DataFrame, normalizer: Normalizer, aligner: str, optional_words: bool
) -> pl.Series:
    """Choose for each row the quickest way to align it exactly.

    `plain` takes text without markup. `batch_lattice` also takes a short reference with
    alternatives or inaudible passages. `alone` takes anything, and is the slowest.
    """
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
        most = batch_lattice_search.MAX_TOKENS
        alone.append(has_choices & (_longer_than(most) | (slashes > most)))
    if "turns" in batch.columns:
        alone.append(pl.col("turns").list.len().fill_null(0) > 0)
    for language in batch["language"].unique():
        if variants := normalizer.rules(language).variants:
            phrases = [f" {' '.join(phrase)} " for phrase in variants]
            has_variant = (" " + pl.col("ref_tokens") + " ").str.contains_any(phrases)
            # A branch, normalized by itself, may hold a phrase that the whole text does not.
            alone.append((pl.col("language") == language) & (has_variant | has_choices))
    way = pl.when(pl.any_horizontal(alone)).then(pl.lit("alone")).when(has_choices)
    return batch.select(way.then(pl.lit("batch_lattice")).otherwise(pl.lit("plain"))).to_series()


def _finished(rows: pl.DataFrame, utterances: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Forgive what the rules allow, then align the characters of the reading that was chosen."""
    languages = utterances["language"]
    rows = limit_forgiven_words(rows, utterances, normalizer)
    as_written = _character_counts(
        rows["ref_tokens"], scored_hyp_tokens(rows), languages, normalizer
    )
    rows = forgive(rows, utterances, normalizer)
    ref = folded(rows["ref_tokens"], languages, normalizer)
    hyp = folded(rows["hyp_tokens"], languages, normalizer)
    is_changed = (ref != rows["ref_tokens"]) | (hyp != rows["hyp_as_written"])
    changed = (is_changed | rows["forgiven"].is_not_null()).arg_true()
    counts = as_written
    if len(changed):
        scored = scored_hyp_tokens(rows.with_columns(ref_tokens=ref, hyp_tokens=hyp)[changed])
        again = _character_counts(ref[changed], scored, languages[changed], normalizer)
        counts = pl.DataFrame(old.clone().scatter(changed, again[old.name]) for old in as_written)
    return shaped(
        rows.with_columns(*counts, *as_written.select(pl.all().name.suffix("_as_written")))
    )


def _character_counts(
    ref: pl.Series, hyp: pl.Series, languages: pl.Series, normalizer: Normalizer
) -> pl.DataFrame:
    ref_chars, hyp_chars = (character_units(side, languages, normalizer) for side in (ref, hyp))
    return pl.DataFrame(
        {
            "chars": pl.Series(list(map(len, ref_chars)), dtype=pl.Int32),
            "char_errors": batch_levenshtein.distances(ref_chars, hyp_chars),
        }
    )
