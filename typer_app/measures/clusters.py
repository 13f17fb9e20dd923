"""Decide what an interval leaves out together: a speaker, or the nearest thing to one.

The clusters follow from a test set's utterances alone, so that all its runs are paired. Without
a speaker label an utterance goes with its recording, or else with the group that its id or audio
path shows. Failing that it stands alone, and the jackknife joins it to its neighbours in a block.
"""

from dataclasses import dataclass

import polars as pl

from typer_app.measures.id_groups import groups_of
from typer_app.speakers import counted_speaker, names_nobody

# The columns of a test set that its clusters depend on, besides `position` and `turns`.
TEXT_COLUMNS = (
    "id",
    "reference",
    "language",
    "reference_language",
    "speaker",
    "recording",
    "audio",
)
_BLOCKS = 10  # as the jackknife has it
_LONGEST_CLIP = 500  # characters, or about half a minute of speech


@dataclass(frozen=True)
class Clusters:
    """The cluster of each utterance of a test set."""

    utterances: pl.DataFrame  # position, cluster and cluster_kind, in order of position
    spellings: dict[str, str]  # from each person's counted label to the first spelling of it

    def of(self, positions: pl.Series, speakers: pl.Series | None = None) -> pl.DataFrame:
        """Give the cluster and its kind at each position. A turn's speaker comes first."""
        clusters = self.utterances
        if not positions.equals(clusters["position"]):
            clusters = clusters[clusters["position"].search_sorted(positions)]
        if speakers is not None and speakers.null_count() < len(speakers):
            clusters = _with_people(clusters, _people(speakers, self.spellings))
        return clusters.drop("position")


def clusters_of(utterances: pl.DataFrame) -> Clusters:
    """Find the clusters of a whole test set."""
    absent = [
        pl.lit(None, pl.String).alias(name) for name in TEXT_COLUMNS if name not in utterances
    ]
    rows = utterances.with_columns(absent)
    spellings = _spellings(rows)
    people = _people(rows["speaker"], spellings)
    clusters = rows.select("position", cluster=people, cluster_kind=pl.lit("speaker"))
    if people.has_nulls():
        guessed = _guessed(rows.select("position", *TEXT_COLUMNS).filter(people.is_null()))
        clusters = pl.concat([clusters.drop_nulls("cluster"), guessed]).sort("position")
    return Clusters(clusters, spellings)


def _spellings(rows: pl.DataFrame) -> dict[str, str]:
    """Map each person's counted label to its first spelling."""
    labels = rows["speaker"]
    if "turns" in rows:
        in_turns = rows["turns"].drop_nulls().explode().struct.field("speaker")
        labels = pl.concat([labels, in_turns])
    spellings: dict[str, str] = {}
    for label in labels.drop_nulls().unique(maintain_order=True):
        if not names_nobody(label):
            spellings.setdefault(counted_speaker(label), label)
    return spellings


def _people(labels: pl.Series, spellings: dict[str, str]) -> pl.Series:
    """Spell each person's label in one way, and leave out those that name nobody."""
    spelled = {
        label: None if names_nobody(label) else spellings.get(counted_speaker(label), label)
        for label in labels.drop_nulls().unique()
    }
    changed = {label: spelling for label, spelling in spelled.items() if label != spelling}
    return labels.replace(changed) if changed else labels


def _with_people(clusters: pl.DataFrame, people: pl.Series) -> pl.DataFrame:
    return clusters.with_columns(
        cluster=pl.coalesce(people, "cluster"),
        cluster_kind=pl.when(people.is_null()).then("cluster_kind").otherwise(pl.lit("speaker")),
    )


def _guessed(rows: pl.DataFrame) -> pl.DataFrame:
    """Guess in each language apart, or ids such as `fr_001` would make a language one group."""
    rows = rows.with_columns(
        language=pl.concat_str("language", "reference_language", separator="/", ignore_nulls=True)
    )
    rows = pl.concat(map(_with_guesses, rows.partition_by("language")))
    position = pl.col("position")
    # A group goes by its first row, since its name may be a person's or a folder's.
    group = pl.when(pl.col("group").is_not_null()).then(
        position.min().over("group").cast(pl.String)
    )
    # Blocks are cut in each language, in the order of these names.
    alone = pl.concat_str("language", position.cast(pl.String).str.zfill(9), separator=" ")
    return rows.select(
        "position",
        cluster=pl.coalesce("recording", group, alone),
        cluster_kind=pl.when(pl.col("recording").is_not_null())
        .then(pl.lit("recording"))
        .when(pl.col("group").is_not_null())
        .then(pl.lit("group"))
        .otherwise(pl.lit("utterance")),
    )


def _with_guesses(rows: pl.DataFrame) -> pl.DataFrame:
    """Give one language's rows a recording that is worth going by, or else a group, or neither."""
    rows = rows.with_columns(group=pl.lit(None, pl.String))
    is_loose = rows["recording"].is_null() | _are_clips(rows.drop_nulls("recording"))
    loose = rows.filter(is_loose)
    if loose.is_empty():
        return rows
    groups = groups_of(loose.select("id", "audio", "recording"))
    loose = loose.with_columns(
        recording=pl.lit(None, pl.String), group=pl.col("group") if groups is None else groups
    )
    return pl.concat([rows.filter(~is_loose), loose])


def _are_clips(rows: pl.DataFrame) -> bool:
    """Tell whether the recordings are many single sentences, which say nothing of who speaks."""
    if rows.height <= _BLOCKS:
        return False
    is_alone = pl.col("recording").is_unique()
    is_short = pl.col("reference").str.len_chars() < _LONGEST_CLIP
    return bool(rows.select((is_alone & is_short).mean() > 0.5).item())
