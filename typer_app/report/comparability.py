"""Say why two runs are not comparable, and what else differs between them."""

from typer_app.verdicts.comparability import Reason
from typer_app.verdicts.sentences import on_undeclared, on_undisclosed

__all__ = ["cause", "cause_and_remedy", "on_undeclared", "on_undisclosed", "remedy"]


def cause(reason: Reason) -> str:
    return reason.cause


def remedy(reason: Reason) -> str:
    return reason.remedy


def cause_and_remedy(reason: Reason) -> str:
    return str(reason)
