"""Files in, one table shape out."""

from typer_app.readers.formats import FORMATS
from typer_app.readers.gathering import read
from typer_app.readers.pairing.run import Paired, read_runs

__all__ = ["FORMATS", "Paired", "read", "read_runs"]
