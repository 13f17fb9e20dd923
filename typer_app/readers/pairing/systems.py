"""A table of several systems' output, split into a run for each."""

import re
from dataclasses import replace

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.headers import column_option
from typer_app.readers.pairing.notes import about_spellings
from typer_app.readers.rows import FILE, LINE, check_unique, first_row, noted, place_of, row_error
from typer_app.readers.schema import ATTRIBUTE_PREFIX, Paired, ReadOptions, Transcripts
from typer_app.readers.tables.header_names import NO_COLUMN
from typer_app.wording import listed, quoted

_NAMES = ("system", "version")
_OF_A_RUN = ("hypothesis", "hypothesis_turns", "alignment", "detected_language", "latency")
_SYSTEM_HEADER = re.compile(
    r"(?:asr|stt)?[ _.-]?(?:system|système|model|modèle|engine|vendor|provider|service|api|asr|stt"
    r"|recogni[sz]er|checkpoint|version|supplier|backend|fournisseur|moteur|sistema|modell?o?)"
    r"(?:[ _.-]?(?:id|name|version))?"
)
# Headers under which the same sentences are read or played again, as other audio.
_CONDITION_HEADER = re.compile(
    r"accent|dialect|gender|genre|\bsexe?\b|\bage\b|age_|region|région|country|city|speaker|reader"
    r"|voice|locut|person|participant|nois|bruit|snr|\bmic|device|channel|codec|room|environment"
    r"|condition|distance|speed|style|emotion|session|take|repetition|augment|split|site|group"
)
_FEWEST_UTTERANCES = 3


def split_runs(table: Transcripts, options: ReadOptions) -> list[Paired]:
    """Split a table into a run for each system and version that it names.

    Where the table holds the references, every run gets a row for each of them.
    """
    frame = table.frame
    names = [name for name in _NAMES if name in frame]
    if "system" not in names and options.wide:
        cause = "--wide names the columns of a table, and this is not one"
        raise ScorecardError(cause, "Ingest each system's files with --system.", path=table.name)
    if not names:
        if options.columns.get("system") != NO_COLUMN:
            _check_one_system(table)
        return [Paired(table)]
    for name in names:
        if row := first_row(frame, pl.col(name).is_null()):
            raise row_error(row, f"the row has no {name}", "Give it one, or remove the row.")
        table = noted(table, *about_spellings(frame[name]))
    if "reference" in frame and "id" not in frame:
        frame = _numbered(frame, names)
    parts = frame.partition_by(names, as_dict=True, include_key=False)
    if "reference" in frame:
        for part in parts.values():
            check_unique(part, "id")
        shared = _utterances(replace(table, frame=frame.drop(names)), len(parts))
        parts = {key: _on_all(shared, part) for key, part in parts.items()}
    runs = []
    for key, part in parts.items():
        labels = dict(zip(names, key, strict=True))
        source = replace(table, frame=part)
        runs.append(Paired(source, system=labels.get("system"), version=labels.get("version")))
    return runs


def _numbered(frame: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """Make up ids, such that a system's nth row with some reference is every other's nth."""
    speech = [name for name in ("reference", "recording", "start") if name in frame]
    nth = pl.int_range(pl.len()).over(*names, *speech)
    first = pl.int_range(pl.len())
    rows = frame.select(*speech, nth=nth, row=first)
    ids = rows.select(pl.col("row").min().over(*speech, "nth").rank("dense").cast(pl.String))
    return frame.with_columns(id=ids.to_series())


def _utterances(table: Transcripts, runs: int) -> pl.DataFrame:
    """Give a row for each id, with the columns on which the systems' rows agree."""
    frame = table.frame
    stated = pl.col("reference").str.strip_chars()
    usual = stated.drop_nulls().first().over("id")
    if row := first_row(frame, stated != usual):
        first = frame.filter(pl.col("id") == row["id"]).drop_nulls("reference").row(0, named=True)
        raise row_error(
            row,
            f"the reference of {quoted(row['id'])} is {quoted(row['reference'])}, but another "
            f"system's row has {quoted(first['reference'])} ({place_of(first)})",
            "Give every system the same references, or give them with --reference and add "
            "--column reference=-.",
        )
    if runs > 1 and not frame["id"].is_duplicated().any() and _repeat(frame, ["reference"]):
        raise ScorecardError(
            "its systems have the same references, but no id in common",
            "If the ids only number the rows, add --column id=-.",
            path=table.name,
        )
    facts = [
        name for name in frame.columns if name not in (*_OF_A_RUN, "id", "reference", FILE, LINE)
    ]
    # Numbered, because Polars takes a name such as `^a$` for a pattern.
    values = [frame[name].alias(str(at)) for at, name in enumerate(facts)]
    counts = (
        pl.DataFrame([frame["id"], *values]).group_by("id").agg(pl.all().drop_nulls().n_unique())
    )
    agreed = [name for at, name in enumerate(facts) if not (counts[str(at)] > 1).any()]
    latency = ATTRIBUTE_PREFIX + table.mapping.get("latency", "").strip().lower()
    kept = frame[["id", "reference", FILE, LINE, *(name for name in agreed if name != latency)]]
    return kept.group_by("id", maintain_order=True).agg(pl.all().drop_nulls().first())


def _on_all(shared: pl.DataFrame, part: pl.DataFrame) -> pl.DataFrame:
    """Give one system's rows on all the utterances, with nulls where it has none."""
    of_this_run = part[["id", *(name for name in part.columns if name not in shared.columns)]]
    return shared.join(of_this_run, on="id", how="left", maintain_order="left")


def _check_one_system(table: Transcripts) -> None:
    """Refuse a table in which some attribute seems to name several systems."""
    frame = table.frame
    attributes = [column for column in frame if column.name.startswith(ATTRIBUTE_PREFIX)]
    if not attributes:
        return
    ids_repeat = "id" in frame and _repeat(frame, ["id"])
    texts_repeat = "reference" in frame and _repeat(frame, ["reference"])
    speech = [
        name for name in ("reference", "speaker", "recording", "audio", "start") if name in frame
    ]
    headers = {column.name.removeprefix(ATTRIBUTE_PREFIX): column for column in attributes}
    for header in sorted(headers, key=lambda header: not _SYSTEM_HEADER.fullmatch(header)):
        is_named = _SYSTEM_HEADER.fullmatch(header) is not None
        systems = headers[header].alias("system")
        if not (ids_repeat or is_named or (texts_repeat and _tells_runs(frame, header, systems))):
            continue
        most = frame.height - 1 if is_named else frame.height // 2
        if not 1 < systems.n_unique() <= max(2, most):
            continue
        if ids_repeat:
            has_several = is_named or frame.select("id", systems).is_unique().all()
        elif "reference" in frame:
            has_several = _repeat(frame.select(*speech, systems).unique(), speech)
        elif track := [name for name in ("recording", "audio") if name in frame][:1]:
            has_several = _repeat(frame.select(*track, systems).unique(), track)
        else:
            has_several = "id" not in frame and systems.unique_counts().n_unique() == 1
        if has_several:
            role = "version" if "version" in header else "system"
            option = column_option(role, [header])
            if "id" in frame and not ids_repeat:
                option += " --column id=-"
            raise ScorecardError(
                f"it seems to hold the output of several systems, named in the column "
                f"{quoted(header)}: {listed(systems.drop_nulls().unique().sort().to_list(), 4)}",
                f"Leave out --{role}, and store a run for each with {option}. If it is all one "
                "system's, add --column system=-.",
                path=table.name,
            )


def _tells_runs(frame: pl.DataFrame, header: str, labels: pl.Series) -> bool:
    """Test whether the same speech comes once under each label of a column of unknown meaning."""
    if _CONDITION_HEADER.search(header) or frame["reference"].n_unique() < _FEWEST_UTTERANCES:
        return False
    audio = [name for name in ("audio", "duration", "start") if name in frame]
    speech = [name for name in ("reference", "speaker", "language", "recording") if name in frame]
    speech += audio
    # Short answers repeat anywhere, but then not equally often under every label.
    counts = frame.select(*speech, labels).group_by(pl.all()).len()
    is_even = (pl.len() > 1) & (pl.col("len").n_unique() == 1)
    even = counts.filter(is_even.over(speech))
    if 2 * even["len"].sum() <= frame.height or 2 * (even["len"] == 1).sum() <= even.height:
        return False
    if "id" not in frame or audio:
        return True
    # Ids that differ name different audio, unless they number the rows or hold the label.
    ids = pl.col("id").str.to_lowercase()
    holds_label = ids.str.contains(pl.lit(labels).str.to_lowercase(), literal=True)
    return bool(frame.select(ids.str.contains(r"^\D*\d+$").all() | holds_label.all()).item())


def _repeat(frame: pl.DataFrame, columns: list[str]) -> bool:
    """Tell whether most rows have the same values in these columns as some other row."""
    return 2 * frame.select(columns).is_duplicated().sum() > frame.height
