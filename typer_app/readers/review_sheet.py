from typer_app.readers.sheets import ReviewRow as SheetRow
from typer_app.readers.sheets import read_review_sheet

__all__ = ["SheetRow", "read_review_sheet"]
