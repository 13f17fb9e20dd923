"""Short digests of content. Stored ones must stay as they are, so these functions never change."""

import hashlib
import json

import polars as pl

from typer_app.parallel import in_parallel

_HASHED_ROWS = 10_000


def short_digest(*parts: object) -> str:
    """Digest some plain values into ten hexadecimal digits."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:10]


def fingerprint(frame: pl.DataFrame) -> str:
    """Digest a frame's cells in their order, whatever its columns are called."""
    cells = [
        pl.struct(name).struct.json_encode() if kind.is_nested() else pl.col(name).cast(pl.String)
        for name, kind in zip(map(str, range(frame.width)), frame.dtypes, strict=True)
    ]
    numbered = frame.rename({name: str(at) for at, name in enumerate(frame.columns)})
    row = pl.concat_str(
        *(cell.fill_null("\x00") for cell in cells), pl.lit("\x1e"), separator="\x1f"
    )
    text, hashed = row.str.join("").cast(pl.Binary), hashlib.sha256()
    for data in in_parallel(
        lambda part: part.select(text).item(), numbered.iter_slices(_HASHED_ROWS)
    ):
        hashed.update(data)
    return hashed.hexdigest()[:12]


def without_empty_columns(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(column.name for column in frame if column.null_count() < frame.height)
