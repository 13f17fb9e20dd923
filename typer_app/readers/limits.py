"""How large an input may be. Every limit is well above real use."""

from pathlib import Path

from typer_app.errors import ScorecardError

MB = 1024 * 1024

MAX_LINE_BYTES = 64 * MB
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_JSON_DEPTH = 50
MAX_UNPACKED_BYTES = 4096 * MB
# Transcripts compress about fivefold. A small file may unpack to the allowance at any ratio.
MAX_PACKING_RATIO = 100
UNPACKED_ALLOWANCE = 32 * MB


def size_limit(path: Path) -> int:
    """Give the most bytes that this file may unpack to."""
    return min(MAX_UNPACKED_BYTES, UNPACKED_ALLOWANCE + MAX_PACKING_RATIO * path.stat().st_size)


def check_size(path: Path, unpacked: int) -> None:
    """Refuse a file that is too large, or that unpacks to far more than its size."""
    if unpacked > MAX_UNPACKED_BYTES:
        cause = f"it holds more than {MAX_UNPACKED_BYTES // MB:,} MB"
        raise ScorecardError(cause, "Split it into several files.", path=path)
    if unpacked > UNPACKED_ALLOWANCE and unpacked > (limit := size_limit(path)):
        raise ScorecardError(
            f"it unpacks to more than {limit // MB:,} MB, the limit for a file of its size",
            "Unpack it yourself, or save it as CSV, and give that file.",
            path=path,
        )


def check_columns(path: Path | str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise ScorecardError(
            f"it has more than {MAX_COLUMNS:,} columns",
            "Give one row per utterance, with the same fields in each.",
            path=path,
        )
