"""Files in, one table shape out."""

from typer_app.readers.formats import FORMATS
from typer_app.readers.pairing.run import read_runs
from typer_app.readers.read import read
from typer_app.readers.schema import Paired

__all__ = ["FORMATS", "Paired", "read", "read_runs"]
