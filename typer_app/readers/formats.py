"""Which format a file is in, and which reader reads it."""

from pathlib import Path

from typer_app.readers.files import File
from typer_app.readers.roles import SPELLINGS, source_from_table
from typer_app.readers.shape import ReadOptions, Side, Source
from typer_app.readers.tables import TABLE_FORMATS, load_table, table_format, wanted_headers

FORMATS = TABLE_FORMATS


def read_path(path: Path, side: Side, options: ReadOptions) -> list[Source]:
    file = File(path, options.encoding)
    name = (side == "run" and options.format) or table_format(file) or "csv"
    table = load_table(file, name, wanted_headers(SPELLINGS, options))
    return [source_from_table(table, side, options.columns)]
