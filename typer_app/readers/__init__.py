"""Files in, one table shape out."""

from typer_app.readers.formats import FORMATS
from typer_app.readers.pairing import Paired, read_run
from typer_app.readers.sources import read

__all__ = ["FORMATS", "Paired", "read", "read_run"]
