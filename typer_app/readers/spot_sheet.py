from typer_app.readers.sheets import read_spot_sheet as read_sheet
from typer_app.readers.sheets import write_spot_sheet as write_empty_sheet

__all__ = ["read_sheet", "write_empty_sheet"]
