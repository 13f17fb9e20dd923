from typer_app.readers.tables.elements import parse_elements

__all__ = ["parse_elements"]
