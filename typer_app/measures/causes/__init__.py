"""Give every error one cause. A cause describes the text, and changes no count."""

from typer_app.measures.causes.spans import find_spans

__all__ = ["find_spans"]
