"""A store that answers each query once, however many locales the site is written in."""

from collections.abc import Callable
from copy import copy
from typing import Any

from typer_app.publish.masking import Mask, MaskedStore
from typer_app.store import Row, Store
from typer_app.store.connection import Parameters


class RememberingStore(MaskedStore):
    """Keeps masked rows for the next locale. Its copies for other threads share them."""

    def __init__(self, store: Store, mask: Mask) -> None:
        super().__init__(store, mask)
        self._answers: dict[tuple[str, str, str], list[Any]] = {}
        self._preparations: tuple[str, ...] = ()

    def prepare(self, sql: str) -> None:
        """Put off the work until a query needs it, which in a later locale none does."""
        self._preparations += (sql,)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        return self._answer(super().rows, sql, parameters)

    def values(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return self._answer(super().values, sql, parameters)

    def _answer(
        self, ask: Callable[[str, Parameters], list[Any]], sql: str, parameters: Parameters
    ) -> list[Any]:
        question = ask.__name__, sql, repr(parameters)
        if question not in self._answers:
            preparations, self._preparations = self._preparations, ()
            for preparation in preparations:
                self.execute(preparation)
            self._answers[question] = ask(sql, parameters)
        return [copy(row) for row in self._answers[question]]  # a caller may add to its rows
