"""Files in, one table shape out."""

from typer_app.readers.formats import FORMATS
from typer_app.readers.pairing.run import Paired, read_runs
from typer_app.readers.read import read

__all__ = ["FORMATS", "Paired", "read", "read_runs"]
