"""Fill a record from a row that may hold more than the record needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Record = TypeVar("_Record", bound="DataclassInstance")


def record_from(kind: type[_Record], row: Mapping[str, Any], /, **overrides: object) -> _Record:
    """Make a dataclass from those keys of `row` that are its fields, and from `overrides`."""
    shared = {field.name: row[field.name] for field in fields(kind) if field.name in row}
    return kind(**shared | overrides)
